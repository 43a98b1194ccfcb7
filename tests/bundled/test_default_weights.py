"""What the bundled model must get right on easy text."""

import csv
import json

import pytest
from markup import clusters, plurals, results

from spacy_anaphora import doc_from_transcript, doc_from_turns
from spacy_anaphora.cli import main
from spacy_anaphora.corpus import read_corpus
from spacy_anaphora.defaults import BUNDLED_WEIGHTS
from spacy_anaphora.training.data.readers import make_example

STORY = (
    "Nora didn't trust the old bridge. \"It isn't safe,\" she told her brother. "
    "He laughed, and they crossed it together."
)


def chains(doc):
    return [texts for texts in clusters(doc) if len(texts) > 1]


def test_split_antecedents(nlp):
    doc = nlp("John met Mary at the station. They took a taxi.")
    assert plurals(doc) == [("They", ["John", "Mary"])]
    assert ["a taxi"] in clusters(doc)


def test_a_plural_antecedent_makes_no_group(nlp):
    doc = nlp("Ann showed Tom her puppies. They were barking.")
    assert ["her puppies", "They"] in clusters(doc)
    assert plurals(doc) == []


def test_coordination(nlp):
    doc = nlp("Tom and Ann bought a boat. They sailed it to Cork.")
    assert plurals(doc) == [("Tom and Ann", ["Tom", "Ann"])]
    (plural,) = doc._.plural_entities
    assert (plural.kind, plural.entity.mentions[1].text) == ("coordination", "They")


@pytest.mark.parametrize("text", ["It rained all day.", "It is unclear whether the ferry runs."])
def test_expletives(nlp, text):
    doc = nlp(text)
    assert [(span.text, span.label_) for span in doc.spans["non_referring"]] == [
        ("It", "expletive")
    ]
    assert doc[0]._.entity is None


def test_a_clause_that_nothing_points_back_to_is_no_mention(nlp, fast):
    for pipeline in (nlp, fast):
        doc = pipeline("Ann met Tom. He smiled, and they left.")
        assert [span.text for span in doc.spans["mentions"]] == ["Ann", "Tom", "He", "they"]


def test_a_mention_on_the_last_token(nlp):
    assert chains(nlp("The owl saw a vole and caught it")) == [["a vole", "it"]]


def test_one_speakers_i_is_the_others_you(nlp):
    doc = nlp(doc_from_transcript(nlp, "A: I sent you the map.\nB: I never got it from you."))
    assert chains(doc) == [["I", "you"], ["you", "I"], ["the map", "it"]]
    assert not {"A", "B"} & {span.text for span in doc.spans["mentions"]}


@pytest.mark.parametrize(
    "text",
    [
        STORY.replace(" ", "  "),
        STORY.replace(" the ", "\nthe\n"),
        STORY.replace(" her ", "\r\nher\u00a0"),
        STORY.replace(' "', " “").replace('" ', "” ").replace("'", "’"),
    ],
)
def test_odd_spacing_and_typography_change_no_entity(nlp, text):
    found = [[" ".join(mention.split()) for mention in texts] for texts in clusters(nlp(text))]
    assert found == clusters(nlp(STORY))
    assert ["Nora", "she", "her"] in found


def test_accents_and_emoji_keep_their_offsets(nlp):
    text = "Zoë 🎉 thanked José. She liked his café."
    doc = nlp(text)
    assert chains(doc) == [["Zoë", "She"], ["José", "his"]]
    assert all(text[s.start_char : s.end_char] == s.text for s in doc.spans["mentions"])


def test_two_processes_after_the_parent_has_run(nlp):
    texts = [STORY, "", "John met Mary. They left."]
    expected = [results(nlp(text)) for text in texts]
    assert [results(doc) for doc in nlp.pipe(texts, n_process=2, batch_size=1)] == expected


def test_the_command_line(nlp, capsys):
    assert main(["resolve", "--text", "John met Mary. They left.", "--format", "text"]) == 0
    assert capsys.readouterr().out.strip() == "John met Mary. John and Mary left."


@pytest.mark.parametrize(
    "limit",
    [90e6, pytest.param(70e6, marks=pytest.mark.xfail(strict=True, reason="They take 84 MB."))],
)
def test_the_bundled_weights_are_small(limit):
    assert sum(path.stat().st_size for path in BUNDLED_WEIGHTS.glob("*/*")) < limit


def test_a_floor_on_the_smoke_fixtures(nlp, project):
    keys = read_corpus(project / "assets/smoke/corpora/gum/dep/train")
    scores = nlp.evaluate([make_example(nlp, key) for key in keys])
    assert scores["conll_f"] > 0.85
    assert scores["split_strict_f"] == 1


def test_in_a_meeting_each_i_is_its_speaker(nlp):
    turns = [
        ("Ann", "Tom, can you start?"),
        ("Tom", "I finished the schema."),
        ("Ann", "Good. Max, have you heard from Acme?"),
        ("Max", "I called their CFO. He wants a discount, and I told him I'd ask you."),
        ("Ann", "I can't approve it."),
    ]
    doc = nlp(doc_from_turns(nlp, turns))
    pairs = {
        (turn.label_, t._.entity.id)
        for turn in doc.spans["speakers"]
        for t in turn
        if t.text == "I"
    }
    assert len(pairs) == len(dict(pairs)) == len({entity for _, entity in pairs}) == 3
    assert next(token for token in doc if token.text == "CFO")._.entity.speaker is None


def test_entities_have_their_types(nlp):
    doc = nlp("Ann flew to Lisbon on Monday. She found it lovely.")
    assert [doc[i]._.entity.label for i in (0, 3, 5)] == ["person", "place", "time"]


def test_a_texts_scores_do_not_depend_on_its_batch(fast, project):
    lines = (project / "assets/plurals/passages-dev.jsonl").read_text(encoding="utf-8").splitlines()
    texts = [json.loads(line)["text"] for line in lines[:40]]
    assert [results(doc) for doc in fast.pipe(texts)] == [results(fast(text)) for text in texts]


@pytest.mark.parametrize("model", ["nlp", "fast", "large"])
def test_speakers_take_turns(model, request):
    doc = request.getfixturevalue(model)(
        '"I have lost my key," said Nora.\n\n"Where did you leave it?" asked Tom.\n\n'
        '"In the shed, I think."\n\n"Then I will fetch it."'
    )
    assert [q.speaker.name for q in doc._.quotations] == ["Nora", "Tom", "Nora", "Tom"]
    names = [token._.entity.name for token in doc if token.text in ("I", "you")]
    assert names == ["Nora", "Nora", "Nora", "Tom"]


def test_quotations_and_characters_are_in_the_outputs(nlp, capsys):
    command = ["resolve", "--text", '"The ferry is late," said Nora.', "--format"]
    assert main([*command, "jsonl"]) == 0
    data = json.loads(capsys.readouterr().out)
    ((character,), (quotation,)) = data["characters"], data["quotations"]
    assert (character["name"], character["entity"]) == ("Nora", quotation["speaker"])
    assert main([*command, "csv"]) == 0
    rows = csv.DictReader(capsys.readouterr().out.splitlines())
    (row,) = (row for row in rows if row["character"] == "true")
    assert [own["text"] for own in json.loads(row["quotations"])] == ['"The ferry is late,"']
