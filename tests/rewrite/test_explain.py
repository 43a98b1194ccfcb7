import pytest

from spacy_anaphora import explain, resolve_edits
from spacy_anaphora.output.rewrite.replacements import Reason


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("Ann rang. She left.", "no_entity"),
        ("{x It} rains.", "non_referring"),
        ("{a The cat} washed {a itself}.", "reflexive"),
        ('{a Tom} rang. "{a He} is late."', "quotation"),
        ("{a She} paused.", "no_phrase"),
        ("{a The job} runs.\n| Redis | {a It} keeps data |", "other_row"),
        ("{a Tom} is late, isn't {a he}?", "fixed_use"),
        ("{a Tom} rang. {a He}'s finished.", "two_readings"),
        ("{a The team} won. {a They} sing and dance.", "grammar"),
    ],
)
def test_reasons(marked, source, reason):
    [found] = explain(marked(source))
    assert (found.edit, found.reason) == (None, reason)


def test_options_give_reasons_and_choose_the_pronouns(marked):
    doc = marked("{a Tom} met {b me}. {a He} sat. {a He} left.")
    doc.spans["coref_clusters_1"].attrs["scores"] = [1, 0.2, 1]
    found = explain(doc, protect=[doc[7:8]], first_second_person=True)
    assert [one.reason for one in found] == ["no_phrase", "low_confidence", "protected"]
    assert [one.span.text for one in explain(doc)] == ["He", "He"]


def test_a_replaced_pronoun_has_its_edit_and_entity(marked):
    doc = marked("{a The team} won. Are {a they} glad?")
    [found] = explain(doc)
    assert (found.span.text, found.entity.name, found.reason) == ("they", "the team", None)
    assert found.edit == resolve_edits(doc)[1]


def test_every_reason_is_documented(project):
    page = (project / "docs" / "rewriting.md").read_text(encoding="utf-8")
    assert [reason for reason in Reason if f"| `{reason}` |" not in page] == []
