import pytest
from markup import parse

from spacy_anaphora.models.split.entity_pairs import coordinated_pairs, variant_pairs
from spacy_anaphora.text.words import text_order


def mentions_of(markup):
    document = parse(markup)
    owners = {(m.start, m.end): entity.id for entity in document.entities for m in entity.mentions}
    spans = sorted(owners, key=text_order)
    return [word.form for word in document.words], spans, [owners[span] for span in spans]


def test_coordinated_pairs_are_found_where_they_first_are():
    text = "[a Ann] saw [b Bo] . Neither [a she] nor [c Cy] came , but [c he] and [a she] rang ."
    assert coordinated_pairs(*mentions_of(text)) == {frozenset("ac"): 7}


@pytest.mark.parametrize(
    ("markup", "heads", "pairs"),
    [
        ("[a [b a niece] in [c Canada]] wrote", [1, 1, 3], ["ab"]),
        ("[a dear old [b Uncle Bo]] wrote", [3, 3], ["ab"]),
        ("[a [b Tom 's] sister] wrote", [2, 0], []),
        ("[a [b her] son] wrote", [1, 0], []),
        ("[a [b Ford] workers] said [a they] left [b it]", [1, 0, 3, 5], []),
        ("[a [b Ida] Marsh] wrote . [b Ida] and [a she] left", [1, 0, 4, 6], ["ab"]),
        ("[a Ann , who met [b Tom]] , saw [b him] as [a she] left", [0, 4, 7, 9], []),
    ],
)
def test_variants_of_one_phrase(markup, heads, pairs):
    assert variant_pairs(*mentions_of(markup), heads) == set(map(frozenset, pairs))
