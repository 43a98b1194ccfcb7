from pathlib import Path

import pytest

from spacy_anaphora.formats import format_documents, read_corpus


@pytest.fixture
def data():
    return Path(__file__).parent / "data"


@pytest.fixture
def read(tmp_path):
    """Read a corpus that is given as text or bytes."""

    def read(content):
        path = tmp_path / "input"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_corpus(path)

    return read


@pytest.fixture
def through(read):
    """Write documents in a format, and read them again."""
    return lambda documents, format: read("".join(format_documents(documents, format)))


@pytest.fixture
def outline():
    """A document's words, entities and groups, whatever their ids and order."""

    def outline(document):
        entities = {entity.id: sorted(entity.mentions) for entity in document.entities}
        groups = [
            (group.anaphor, entities[group.entity], sorted(entities[m] for m in group.members))
            for group in document.groups
        ]
        forms = [word.form for word in document.words]
        return {"forms": forms, "entities": sorted(entities.values()), "groups": sorted(groups)}

    return outline


@pytest.fixture
def load_in_udapi():
    """The entities that udapi finds in a file."""
    udapi = pytest.importorskip("udapi")
    return lambda path: udapi.Document(str(path)).coref_entities
