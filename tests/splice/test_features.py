from spacy_anaphora.splice.features import describe
from spacy_anaphora.splice.matrix import column_name, encode, named_column
from spacy_anaphora.splice.trees import PlacedTree

SENTENCE = """(S (NP-SBJ (NP (PRP$ Her) (NN honey) (NN jar)) (PP (IN from) (NP (NNP Kew))))
    (VP (VBD fed) (NP (NNS cats) (CC and) (JJ big) (NNS dogs))
      (ADVP (RB here)) (NP-TMP (DT that) (NN day))))"""


def features_by_text(tree, **options):
    words = [leaf.word for leaf in tree.leaves]
    placed = PlacedTree(tree, range(len(words)), range(1, len(words) + 1))
    return {
        " ".join(words[example.mention.start : example.mention.end]): example.features
        for example in describe([placed], **options)
    }


def test_candidates(tree):
    assert {text: f["phrase.kind"] for text, f in features_by_text(tree(SENTENCE)).items()} == {
        "Her honey jar from Kew": "phrase",
        "Her honey jar": "phrase",
        "Her": "possessive",
        "honey": "modifier",
        "Kew": "phrase",
        "cats and big dogs": "phrase",
        "cats": "conjunct",
        "big dogs": "conjunct",
        "here": "word",
        "that day": "phrase",
    }


def test_phrase_parent_children_and_overlaps(tree):
    found = features_by_text(tree(SENTENCE))
    whole = {
        "phrase.head_word": "jar",
        "phrase.role": "subject",
        "phrase.function_tag": "SBJ",
        "phrase.definiteness": "possessed",
        "children.preposition": "from",
        "overlap.level": 0,
        "overlap.inner_count": 3,
        "overlap.largest_inner_length": 3,
    }
    assert whole.items() <= found["Her honey jar from Kew"].items()
    base = {"parent.shares_head": 1, "overlap.level": 1, "overlap.smallest_outer_ends_after": 2}
    assert base.items() <= found["Her honey jar"].items()
    assert found["Kew"]["phrase.role"] == "prepositional"
    assert found["that day"]["phrase.adverbial_tag"] == "TMP"


def test_hiding_function_tags_is_the_same_as_lacking_them(tree):
    bare = tree(SENTENCE.replace("-SBJ", "").replace("-TMP", ""))
    assert features_by_text(tree(SENTENCE), function_tags=False) == features_by_text(bare)


def test_matrix_holds_quantities_and_known_categories():
    columns = {}
    known = encode([{"n": 3, "tag": "NN"}, {"tag": "VB"}], columns, grow=True)
    assert known.toarray().tolist() == [[3, 1, 0], [0, 0, 1]]
    assert encode([{"n": 2, "tag": "JJ"}], columns, grow=False).toarray().tolist() == [[2, 0, 0]]


def test_column_names_survive_awkward_words():
    for column in [("n", None), ("word", ""), ("word", "[a=b<%5B]")]:
        assert named_column(column_name(column)) == column
        assert not set(column_name(column)) & set("[]<")
