import pytest

from spacy_anaphora.formats import format_documents, read_corpus, write_corpus


def mention_count(documents):
    return sum(len(entity.mentions) for document in documents for entity in document.entities)


def test_gum_reads_as_udapi_reads_it(shared, tmp_path, load_in_udapi):
    documents = read_corpus(shared / "corpora/gum/dep/dev")
    assert (len(documents), sum(len(d.words) for d in documents)) == (30, 28_119)
    write_corpus(documents, tmp_path / "dev.conllu")
    entities = load_in_udapi(tmp_path / "dev.conllu")
    assert sum(len(entity.mentions) for entity in entities) == mention_count(documents)
    assert sum(bool(e.split_ante) for e in entities) == sum(len(d.groups) for d in documents) == 15


@pytest.mark.parametrize(
    ("pattern", "formats"),
    [
        ("corpora/gum/dep/dev/*_conversation_*", ["conllu", "conllua", "jsonl"]),
        ("corpora/codi-crac/light_dev*", ["conllua", "jsonl"]),
        ("corpora/gum/ontogum/dev/*_bio_*", ["conll2012", "conllu", "jsonlines"]),
        ("corpora/litbank/105_*", ["conll2012", "conllu", "jsonlines"]),
        ("scorer-cases/identity/*", ["conll2012", "jsonl"]),
        ("scorer-cases/plural/*", ["conllua", "conllu"]),
    ],
)
def test_round_trips(shared, read, outline, pattern, formats):
    documents = [document for path in shared.glob(pattern) for document in read_corpus(path)]
    assert mention_count(documents)
    for format in formats:
        again = read("".join(format_documents(documents, format)))
        assert list(map(outline, again)) == list(map(outline, documents))
