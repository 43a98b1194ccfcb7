"""The large model's files. Its encoder is too big a download for a test."""

import hashlib

from spacy_anaphora.annotation.stamps import SPEAKER_HEAD, STAGES
from spacy_anaphora.models.description import read_description
from spacy_anaphora.models.storage import TENSORS
from spacy_anaphora.pipeline.weights import find_weights


def test_it_is_bundled_whole():
    folder = find_weights("large")
    description = read_description(folder)
    assert description.blocks.keys() >= {*STAGES, SPEAKER_HEAD}
    assert description.blocks["encoder"]["name"] == "FacebookAI/roberta-large"
    digest = hashlib.sha256((folder / TENSORS).read_bytes()).hexdigest()
    assert digest == description.checksums["tensors"]
