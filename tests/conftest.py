import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """The folder that holds corpora/ and scorer-cases/."""
    folder = os.environ.get("SPACY_ANAPHORA_TEST_DATA")
    if not folder or not Path(folder, "corpora").is_dir():
        pytest.skip("set SPACY_ANAPHORA_TEST_DATA to a folder with corpora/ and scorer-cases/")
    return Path(folder).resolve()
