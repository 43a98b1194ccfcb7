from metrics.documents import document

from spacy_anaphora.metrics import with_expletives


def test_expletives_come_from_the_tree_and_the_chains_stay():
    key = document({"a": [1], "b": [2]}, text="There It it it there IT")
    for word, deprel in zip(
        key.words, ["expl", "expl", "obj", "obj", "advmod", "obj"], strict=True
    ):
        word.deprel = deprel
    key.words[5].upos = "NOUN"
    marked = with_expletives(key)
    assert [(x.mention.start, x.kind) for x in marked.non_referring] == [
        (0, "expletive"),
        (1, "expletive"),
        (3, "expletive"),
    ]
    assert marked.entities == key.entities
    assert key.non_referring == []


def test_no_tree_or_own_marks_change_nothing():
    assert with_expletives(document({}, text="It rains")).non_referring == []
    marked = document({}, text="It rains cats", non_referring={2: "idiom"})
    marked.words[0].deprel = "expl"
    assert with_expletives(marked) == marked


def test_an_unmarked_it_in_a_partial_key_may_refer():
    key = document({}, text="It seems she liked it")
    key.words[0].deprel, key.words[4].deprel, key.partial = "expl", "obj", True
    assert [item.mention.start for item in with_expletives(key).non_referring] == [0]
