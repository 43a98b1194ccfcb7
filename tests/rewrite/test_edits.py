import pytest

from spacy_anaphora.output.rewrite import Edit, resolve_edits, resolve_text


@pytest.fixture(scope="module")
def doc(marked):
    return marked("{a The team} met {b Al}. {a They} are fond of {b him}, and {b he}’s glad. Good.")


def test_edits_give_both_offsets(doc):
    new = resolve_text(doc)
    edits = resolve_edits(doc)
    assert [(edit.old_text, edit.new_text, edit.entity_id) for edit in edits] == [
        ("They", "The team", 1),
        ("are", "is", 1),
        ("him", "Al", 2),
        ("he’s", "Al is", 2),
    ]
    for edit in edits:
        assert doc.text[edit.old_start : edit.old_end] == edit.old_text
        assert new[edit.new_start : edit.new_end] == edit.new_text


@pytest.mark.parametrize(
    ("hit", "original"),
    [
        ("met", "met"),
        ("fond", "fond"),
        ("Good.", "Good."),
        ("team is fond", "They are fond"),
        (". The", ". They"),
        (" fond of ", " fond of "),
        ("of Al,", "of him,"),
        ("is glad", "he’s glad"),
    ],
)
def test_a_hit_maps_back(doc, hit, original):
    start = resolve_text(doc).index(hit)
    old_start, old_end = Edit.map_back(resolve_edits(doc), start, start + len(hit))
    assert doc.text[old_start:old_end] == original


def test_no_edits_map_to_the_same_offsets():
    assert Edit.map_back([], 3, 9) == (3, 9)


@pytest.mark.parametrize("offsets", [(-1, 4), (5, 4)])
def test_bad_offsets_are_refused(offsets):
    with pytest.raises(ValueError, match="start <= end"):
        Edit.map_back([], *offsets)
