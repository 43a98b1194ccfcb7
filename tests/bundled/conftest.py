import pytest
import spacy


@pytest.fixture(scope="package")
def nlp():
    """The bundled weights, whose encoder downloads on first use."""
    pipeline = spacy.blank("en")
    pipeline.add_pipe("split_antecedent")
    try:
        pipeline("Ann left.")
    except OSError as error:
        if "Could not download" not in str(error):
            raise
        pytest.skip(str(error))
    return pipeline
