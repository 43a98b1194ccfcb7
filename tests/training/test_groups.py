"""The step that trains what finds groups, and the scenes that it reads."""

import pytest
import safetensors.torch
import spacy
import torch

from spacy_anaphora import doc_from_turns
from spacy_anaphora.annotation.stamps import RANKER, SPLIT, STAGES
from spacy_anaphora.corpus import read_corpus, write_corpus
from spacy_anaphora.encoder.cache import CACHE_VARIABLE
from spacy_anaphora.training.__main__ import main
from spacy_anaphora.training.data.plurals import write_passages
from spacy_anaphora.training.data.prepare import held_out_sources
from spacy_anaphora.training.data.readers import typed_doc
from spacy_anaphora.training.data.scenes import read_scenes
from spacy_anaphora.training.groups import train
from spacy_anaphora.training.trial import Resolver, Trial

SCENES = """\
# door turns
Ann: [Tom|Tom] and I are off. [We|Ann+Tom]'ll see [you two|Raj+Lena].
Raj: [You|*] can't park there, [they|~council] say.
Lena: I know.

# walk prose
[Ann|Ann] met [Tom|Tom].
"[We|Ann+Tom] must go," [she|Ann] said.
"""


def test_scenes_become_passages(tmp_path):
    (tmp_path / "scenes.txt").write_text(SCENES)
    write_passages(read_scenes(tmp_path / "scenes.txt"), tmp_path / "scenes.jsonl")
    door, walk = read_corpus(tmp_path / "scenes.jsonl")
    assert door.text.startswith("Tom and I are off. We'll see you two.\nYou can't")
    assert [sentence.speaker for sentence in door.sentences] == ["Ann", "Raj", "Lena"]
    assert [(g.kind, g.members, g.speakers) for g in door.groups + walk.groups] == [
        ("coordination", ("Ann", "Tom"), ()),
        ("split", ("Lena",), ("Raj",)),
        ("split", ("Ann", "Tom"), ()),
    ]


def test_the_projects_scenes_are_valid(project, tmp_path):
    write_passages(read_scenes(project / "assets/scenes/scenes.txt"), tmp_path / "scenes.jsonl")
    scenes = read_corpus(tmp_path / "scenes.jsonl")
    assert len(scenes) > 100
    assert not [scene.name for scene in scenes if "|" in scene.text]


def test_no_teacher_reads_the_sources_of_dev_and_test(project):
    own = held_out_sources(project / "assets/groups")
    assert own and own <= held_out_sources(project / "assets")


def test_a_folder_without_data_is_refused(toy_config, tmp_path, capsys):
    arguments = [toy_config["weights"], str(tmp_path), str(tmp_path / "weights")]
    assert main(["groups", *arguments, f"--encoder={toy_config['encoder']}"]) == 1
    assert "Run `convert` first" in capsys.readouterr().err


@pytest.fixture(scope="module")
def trained(toy_config, toy_corpus, tmp_path_factory):
    """The toy's weights, after scenes in which "we" is the two who spoke last."""
    folder = tmp_path_factory.mktemp("groups")
    for name in ("train", "dev"):
        write_corpus(read_corpus(toy_corpus), folder / f"{name}.spacy")
    scene = "# s{} turns\nCy: It rains.\nBo: It rains.\nAnn: [We|Ann+Bo] left.\n\n"
    (folder / "scenes.txt").write_text("".join(map(scene.format, range(200))))
    write_passages(read_scenes(folder / "scenes.txt"), folder / "scenes.jsonl")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(CACHE_VARIABLE, str(folder / "cache"))
        patch.setattr(train, "REHEARSAL", folder / "dev.spacy")
        # The toy has never seen a "we", so it is given each as a mention.
        patch.setattr("spacy_anaphora.training.groups.lessons.typed_doc", _with_we)
        train.train_groups(toy_config["weights"], folder, folder / "weights", toy_config["encoder"])
    return folder


def _with_we(nlp, key):
    return _given(typed_doc(nlp, key))


def _given(doc):
    if spans := [doc[token.i : token.i + 1] for token in doc if token.text == "We"]:
        doc.spans["mentions"] = spans
    return doc


@pytest.mark.parametrize("pipes", [[SPLIT], STAGES])
def test_it_learns_whom_we_stands_for(trained, toy_config, pipes):
    nlp = spacy.blank("en")
    for name in pipes:
        nlp.add_pipe(name, config=toy_config | {"weights": str(trained / "weights")})
    turns = [("Di", "It rains."), ("Ed", "It rains."), ("Flo", "We left.")]
    (plural,) = nlp(_given(doc_from_turns(nlp, turns)))._.plural_entities
    assert {member.speaker for member in plural.members} == {"Ed", "Flo"}


def test_it_changes_only_what_finds_groups(trained, toy_config):
    old = safetensors.torch.load_file(f"{toy_config['weights']}/network.safetensors")
    new = safetensors.torch.load_file(trained / "weights/network.safetensors")
    changed = {name for name in old if not torch.equal(old[name].half(), new[name])}
    assert f"heads.{SPLIT}.member.weight" in changed
    others = {name for name in changed if not name.startswith(f"heads.{SPLIT}.")}
    assert others <= {f"heads.{RANKER}.classes.3.weight"}


def test_it_forgets_no_group_that_the_weights_knew(trained, toy_config):
    resolver = Resolver(str(trained / "weights"), toy_config["encoder"])
    scores = Trial(resolver, trained / "dev.spacy").rank().resolve_plurals().scores()
    assert scores["split"]["strict"]["f1"] == 1


def test_a_second_run_encodes_nothing(trained, toy_config, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, str(trained / "cache"))
    monkeypatch.setattr(Resolver, "encode", None)
    resolver = train.CachingResolver(toy_config["weights"], toy_config["encoder"])
    (trial,) = train.plural_trials(resolver, trained)
    assert len(trial.vectors) == len(trial.docs) > 0
