"""What the bundled fast model must get right on easy text."""

import pytest
import spacy
from markup import clusters, plurals, results
from spacy.cli.train import train

TEXTS = [
    "John met Mary at the station. They took a taxi.",
    "It rained all day.",
    "Nora lost her map. She found it under the seat.",
]


def test_all_three_components(fast):
    group, weather, links = fast.pipe(TEXTS)
    assert plurals(group) == [("They", ["John", "Mary"])]
    assert ["a taxi"] in clusters(group)
    assert [span.text for span in weather.spans["non_referring"]] == ["It"]
    assert ["Nora", "her", "She"] in clusters(links)


@pytest.mark.parametrize("text", TEXTS)
def test_the_tuned_path_agrees_with_the_plain_one(fast, plain_fast, text):
    tuned, plain = fast(text), plain_fast(text)
    assert (clusters(tuned), plurals(tuned)) == (clusters(plain), plurals(plain))


def test_a_saved_pipeline_gives_the_same_results(fast, tmp_path):
    fast.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert list(map(results, loaded.pipe(TEXTS))) == [results(fast(text)) for text in TEXTS]


def test_fine_tuning_on_a_few_sentences_forgets_no_pronoun(fast, project, tmp_path):
    page = (project / "docs/fine-tuning.md").read_text(encoding="utf-8")
    (ships := tmp_path / "ships.jsonl").write_text(page.split('jsonl"\n')[1].split("```")[0])
    overrides = {"paths.train": str(ships), "paths.dev": str(ships), "paths.weights": "fast"}
    overrides |= {"training.max_steps": 12, "training.eval_frequency": 11}
    train(project / "configs/fine_tune.cfg", tmp_path / "tuned", overrides=overrides)
    tuned = spacy.load(tmp_path / "tuned/model-best")
    assert tuned("Ann met Tom. She smiled.")._.resolved_text == "Ann met Tom. Ann smiled."
    assert tuned("Eve sold the Osprey. She sank in May.")[5]._.entity.name == "Osprey"


def test_a_tag_gives_the_speaker(fast):
    doc = fast('"I have lost my key," said Nora.\n\n"Where did you leave it?" asked Tom.')
    assert [quotation.speaker.name for quotation in doc._.quotations] == ["Nora", "Tom"]
