import pytest
import safetensors.torch
import spacy
import torch
from markup import parse, results, toy_documents
from spacy.cli.debug_config import debug_config
from spacy.cli.evaluate import evaluate
from spacy.cli.train import train as spacy_train
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.initialize import init_nlp
from thinc.api import Adam

from spacy_anaphora import to_doc
from spacy_anaphora.annotation.stamps import STAGES
from spacy_anaphora.encoder.adapted import WordEncoder
from spacy_anaphora.models.modules import trained_tensors
from spacy_anaphora.pipeline import gold
from spacy_anaphora.records import NonReferring
from spacy_anaphora.training import train as training
from spacy_anaphora.training.calibration.fitting import fit_line
from spacy_anaphora.training.data.pieces import cut_document
from spacy_anaphora.training.data.readers import make_example
from spacy_anaphora.training.evaluation.baselines import baselines
from spacy_anaphora.training.evaluation.confidence import expected_calibration_error


@pytest.fixture
def config(project):
    return project / "configs" / "toy.cfg"


def fit(nlp, examples, steps, **options):
    optimizer = Adam(0.005)
    return [nlp.update(examples, sgd=optimizer, **options) for _ in range(steps)]


def snapshot(nlp):
    tensors = trained_tensors(training.shared_network(nlp).modules)
    return {name: value.detach().clone() for name, value in tensors.items()}


def changed(before, after):
    names = (name for name in before if not torch.equal(before[name], after[name]))
    return {name.removeprefix("heads.").split(".")[0] for name in names}


def test_spacy_train_and_spacy_evaluate(config, toy_overrides, toy_corpus, tmp_path):
    spacy_train(config, tmp_path, overrides={**toy_overrides, "training.max_steps": 90})
    scores = evaluate(str(tmp_path / "model-best"), toy_corpus, silent=True)
    for name in ("candidates_r", "conll_f", "non_referring_f", "split_lenient_f"):
        assert scores[name] > 0.9, name


@pytest.mark.parametrize(
    ("names", "frozen", "expected"),
    [
        (STAGES, [], {"encoder", *STAGES}),
        (STAGES[2:], [], {"encoder", *STAGES}),
        (STAGES[:1], [], {"encoder", STAGES[0]}),
        (STAGES, STAGES[:2], {STAGES[2]}),
        (STAGES, STAGES[1:], {STAGES[0]}),
    ],
)
def test_only_what_no_frozen_pipe_uses_learns(make_toy, names, frozen, expected):
    nlp = make_toy(*names)
    before = snapshot(nlp)
    fit(nlp, [make_example(nlp, document) for document in toy_documents()], 2, exclude=frozen)
    assert changed(before, snapshot(nlp)) == expected


def test_the_pretrained_config_trains_only_the_split_scorer(
    project, toy_config, toy_overrides, tmp_path
):
    overrides = {**toy_overrides, "paths.weights": toy_config["weights"], "training.max_steps": 3}
    overrides["training.batcher.size"] = 20
    training.train(project / "configs" / "pretrained.cfg", tmp_path, overrides)
    before, after = (
        safetensors.torch.load_file(f"{folder}/network.safetensors")
        for folder in (toy_config["weights"], tmp_path)
    )
    assert changed(before, after) == {"split_antecedent"}


@pytest.mark.parametrize("option", ["history", "oracle_clusters"])
def test_the_ranker_learns_without(config, toy_overrides, option):
    overrides = {**toy_overrides, f"components.cluster_ranker.model.{option}": False}
    nlp = init_nlp(spacy.util.load_config(config, overrides=overrides))
    losses = fit(nlp, [make_example(nlp, document) for document in toy_documents()], 25)
    assert losses[-1]["cluster_ranker"] < losses[0]["cluster_ranker"] / 2


def test_training_when_gold_and_predicted_tokens_differ(make_toy):
    nlp = make_toy(*STAGES)
    reference = to_doc(parse("[a Mary-Jo] met [b Al] . [c=a+b They] waved ."), nlp.vocab)
    examples = [Example(nlp.make_doc(reference.text), reference)]
    examples.append(Example(Doc(nlp.vocab), Doc(nlp.vocab)))
    assert len(examples[0].predicted) != len(reference)
    fit(nlp, examples, 30)
    scores = nlp.evaluate(examples)
    assert (scores["mention_f"], scores["split_strict_f"]) == (1, 1)


def test_a_new_kind_of_non_referring_expression_is_learnt_and_saved(make_toy, tmp_path):
    nlp = make_toy()
    document = parse("[a Ann] is [- a cook] .")
    document.non_referring = [NonReferring(document.non_referring[0].mention, "predicate")]
    fit(nlp, [make_example(nlp, document)], 40)
    nlp.to_disk(tmp_path)
    assert results(spacy.load(tmp_path)(document.text))["non_referring"] == [(2, 4, "predicate")]


def test_unmarked_spans_of_a_partial_document_are_no_negatives(make_toy):
    def loss(partial):
        nlp = make_toy(STAGES[0])
        document = parse("[a Ann] met Tom . They left . It rained .")
        document.partial = partial
        return fit(nlp, [make_example(nlp, document)], 1)[0][STAGES[0]]

    assert loss(partial=True) == 0 < loss(partial=False)


def test_docs_without_annotation_teach_nothing(make_toy):
    nlp = make_toy()
    before = snapshot(nlp)
    with pytest.warns(UserWarning, match="cannot learn"):
        fit(nlp, [Example.from_dict(nlp.make_doc("Ann met Tom."), {"cats": {"news": 1}})], 1)
    assert not changed(before, snapshot(nlp))


def test_the_baselines_take_recent_singular_entities():
    document = parse("[a Al] saw [b Bo] , [c the cats] and [d Di] . [e They] ran . [e They] hid .")
    guesses = {name: guess.groups for name, (guess,) in baselines([document])}
    assert [(g.entity, g.members) for g in guesses["recent_2"]] == [("e", ("d", "b"))]
    assert [g.members for g in guesses["recent_5"]] == [("d", "b", "a")]
    assert {"a", "b", "d"} >= set(guesses["random"][0].members)


def test_a_cut_document_keeps_its_mentions_and_masks_divided_groups():
    first, second = cut_document(parse("[a Ann] met [b Tom] . [c=a+b They] left [d town] ."), 5)
    assert (first.text, second.text) == ("Ann met Tom. ", "They left town.")
    assert [entity.id for entity in second.entities] == ["c", "d"]
    assert [group.kind for group in second.groups] == ["unsure"]


def test_overconfidence_is_measured_and_corrected():
    outcomes = [(0.99, i % 4 > 0) for i in range(400)] + [(0.01, i % 4 == 0) for i in range(400)]
    assert expected_calibration_error(outcomes) == pytest.approx(0.24)
    slope, offset = fit_line(outcomes)
    assert (slope * torch.tensor(0.99).logit() + offset).sigmoid() == pytest.approx(0.75, abs=0.01)


def test_every_config_passes_spacy_debug_config(project, toy_corpus):
    for path in (project / "configs").glob("*.cfg"):
        paths = spacy.util.load_config(path)["paths"]
        debug_config(
            path, overrides={f"paths.{n}": toy_corpus for n in ("train", "dev") if n in paths}
        )


def test_a_step_reads_the_gold_and_runs_the_encoder_once(make_toy, monkeypatch):
    nlp, calls = make_toy(*STAGES), []
    for owner, name in ((gold, "read_gold"), (WordEncoder, "encode_for_training")):
        own = getattr(owner, name)
        monkeypatch.setattr(
            owner, name, lambda *a, f=own, n=name, **k: calls.append(n) or f(*a, **k)
        )
    before = snapshot(nlp)
    (losses,) = fit(nlp, [make_example(nlp, toy_documents()[0])], 1)
    assert calls == ["read_gold", "encode_for_training"]
    assert all(losses[stage] > 0 for stage in STAGES)
    assert changed(before, snapshot(nlp)) == {"encoder", *STAGES}


def test_what_a_pipe_trains_follows_the_live_pipeline(make_toy):
    def trained(nlp):
        before = snapshot(nlp)
        fit(nlp, [make_example(nlp, document) for document in toy_documents()], 1)
        return changed(before, snapshot(nlp))

    nlp, sourced = make_toy(*STAGES), spacy.blank("en")
    with nlp.select_pipes(enable=STAGES[2]):
        assert trained(nlp) == {STAGES[2]}
    nlp.remove_pipe(STAGES[2])
    nlp.remove_pipe(STAGES[0])
    assert trained(nlp) == {"encoder", *STAGES[:2]}
    sourced.add_pipe(STAGES[2], source=make_toy(*STAGES))
    assert trained(sourced) == {"encoder", *STAGES}


def test_update_refuses_a_loss_that_is_not_finite(make_toy):
    nlp = make_toy()
    with torch.no_grad():
        training.shared_network(nlp).head(STAGES[0]).width_bias[1] = torch.nan
    with pytest.raises(ValueError, match="not finite"):
        fit(nlp, [make_example(nlp, toy_documents()[0])], 1)
