"""The contract of the three pipes, on toy weights."""

import pickle
import subprocess
import sys

import pytest
import spacy
from markup import clusters, parse, plurals, results, toy_documents
from spacy import displacy
from spacy.tokens import Doc, Span

from spacy_anaphora import to_doc
from spacy_anaphora.annotation.stamps import STAGES
from spacy_anaphora.encoder.adapted import WordEncoder
from spacy_anaphora.models.ranker.module import ClusterRanker
from spacy_anaphora.text import reading

TEXT = "Bo called Liz and he hugged her. They sang."
TEXTS = [document.text for document in toy_documents()]


@pytest.fixture(scope="module")
def nlp(make_toy):
    return make_toy(*STAGES)


@pytest.fixture
def encoder_calls(monkeypatch):
    calls, forward = [], WordEncoder.forward
    monkeypatch.setattr(WordEncoder, "forward", lambda *a: calls.append(a[1]) or forward(*a))
    return calls


def test_the_toy_corpus_is_learnt(nlp):
    assert clusters(nlp(TEXT)) == [["Bo", "he"], ["Liz", "her"], ["They"]]
    assert plurals(nlp(TEXT)) == [("They", ["Bo", "Liz"])]
    assert results(nlp(TEXTS[0]))["non_referring"] == [(7, 8, "expletive")]
    doc = nlp(TEXTS[1])
    assert {"its", "its den"} <= {span.text for span in doc.spans["mention_candidates"]}
    assert plurals(nlp(TEXTS[3])) == []


@pytest.mark.parametrize("names", [STAGES[2:], STAGES[1:], STAGES[::2]])
def test_fewer_pipes_give_the_same_result(nlp, make_toy, names):
    fewer = make_toy(*names)
    assert [results(fewer(text)) for text in TEXTS] == [results(nlp(text)) for text in TEXTS]


def test_a_second_run_gives_the_same_result(nlp, make_toy):
    assert results(nlp(nlp(TEXT))) == results(make_toy()(nlp(TEXT))) == results(nlp(TEXT))


def test_a_second_run_recomputes(nlp, make_toy):
    doc = make_toy("cluster_ranker", threshold=1.0)(nlp(TEXT))
    assert not [key for key in doc.spans if key.startswith("coref_")]
    assert plurals(doc) == []


def test_a_lone_pipe_recomputes_what_it_ran_itself(make_toy):
    alone = make_toy()
    doc = alone(TEXT)
    del doc.spans["coref_clusters_1"]
    assert results(alone(doc)) == results(alone(TEXT))


def test_a_run_after_retokenising_mends_the_results(nlp, make_toy):
    doc = nlp(TEXT)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:3])
    fresh = Doc(doc.vocab, words=[t.text for t in doc], spaces=[bool(t.whitespace_) for t in doc])
    assert results(make_toy()(doc)) == results(nlp(fresh))


def test_pipes_share_one_pass_of_the_encoder_and_keep_nothing(nlp, encoder_calls):
    list(nlp.pipe(TEXTS))
    assert len(encoder_calls) == len(TEXTS)
    assert not nlp.get_pipe("cluster_ranker").network.encoder.memo


def test_a_saved_pipeline_holds_its_encoder_once(nlp, tmp_path, encoder_calls):
    nlp.to_disk(tmp_path / "saved")
    assert len(list(tmp_path.glob("saved/*/encoder"))) == 1
    (tmp_path / "saved").rename(tmp_path / "moved")
    gone = {
        f"components.{name}.{key}": "/gone" for name in STAGES for key in ("weights", "encoder")
    }
    loaded = results(spacy.load(tmp_path / "moved", config=gone)(TEXT))
    assert len(encoder_calls) == 1
    assert loaded == results(nlp(TEXT))


def test_a_saved_pipeline_can_be_saved_over_itself(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    spacy.load(tmp_path).to_disk(tmp_path)
    assert results(spacy.load(tmp_path)(TEXT)) == results(nlp(TEXT))


@pytest.mark.parametrize("name", STAGES)
def test_each_pipe_works_when_sourced_alone(nlp, make_toy, tmp_path, name):
    alone = spacy.blank("en")
    alone.add_pipe(name, source=nlp)
    alone.to_disk(tmp_path)
    expected = make_toy(name)(TEXT).to_json()["spans"]
    assert (
        expected == alone(TEXT).to_json()["spans"] == spacy.load(tmp_path)(TEXT).to_json()["spans"]
    )


def test_a_threshold_can_be_set_at_load(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    strict = spacy.load(tmp_path, config={"components.split_antecedent.threshold": 1.0})
    assert plurals(strict(TEXT)) == []


def test_bytes_and_pickle(nlp, make_toy):
    from_bytes = make_toy(*STAGES, weights=None, encoder=None).from_bytes(nlp.to_bytes())
    assert results(from_bytes(TEXT)) == results(nlp(TEXT))
    assert results(pickle.loads(pickle.dumps(nlp))(TEXT)) == results(nlp(TEXT))


def test_a_batch_gives_each_doc_its_own_result(nlp):
    texts = [TEXT, "", " ".join(TEXTS * 20), " \n", "Thanks", TEXT]
    assert [results(doc) for doc in nlp.pipe(texts)] == [results(nlp(text)) for text in texts]


@pytest.mark.parametrize("text", ["", " \n", "\u200b"])
def test_nothing_to_find(nlp, text):
    doc = nlp(text)
    assert results(doc) == {"entities": [], "plurals": [], "non_referring": []}
    assert doc._.resolved_text == text


def test_two_processes_after_the_parent_has_run(nlp):
    expected = [results(nlp(text)) for text in TEXTS]
    assert [results(doc) for doc in nlp.pipe(TEXTS, n_process=2, batch_size=1)] == expected


@pytest.mark.parametrize("text", ["the fox " * 2500, "Ann met " + "x" * 100_000 + " Tom"])
def test_every_word_of_an_endless_sentence_is_read(nlp, encoder_calls, text):
    doc = nlp(text)
    assert [len(read) for read in encoder_calls] == [len(doc)]


def test_the_users_tokens_and_sentences_are_kept(nlp):
    words, starts = ["Ann met", "Tom", "They", "left"], [True, False, True, False]
    doc = nlp(Doc(nlp.vocab, words=words, sent_starts=list(starts)))
    assert [(token.text, token.is_sent_start) for token in doc] == list(
        zip(words, starts, strict=True)
    )
    assert not nlp(TEXT).has_annotation("SENT_START")


def test_given_mentions_are_clustered_and_kept(nlp):
    doc = nlp.make_doc(TEXT)
    doc.spans["mentions"] = [doc[0:1], doc[1:2], doc[4:5]]
    for _ in range(2):
        doc = nlp(doc)
        assert [span.text for span in doc.spans["mentions"]] == ["Bo", "called", "he"]
        assert sorted(text for texts in clusters(doc) for text in texts) == ["Bo", "called", "he"]
        assert not doc.spans["mentions"].attrs


def test_given_clusters_are_kept_and_singletons_added(make_toy):
    nlp = make_toy()
    doc = nlp.make_doc(TEXT)
    doc.spans["coref_clusters_1"] = [doc[0:1], doc[6:7]]
    for _ in range(2):
        doc = nlp(doc)
        assert clusters(doc)[0] == ["Bo", "her"]
        assert [span.text for span in doc.spans["mentions"]] == ["Bo", "Liz", "he", "her", "They"]


@pytest.mark.parametrize(("pronoun", "groups"), [("They", 1), ("She", 0)])
def test_a_coordination_is_a_group_unless_it_is_one_person(make_toy, pronoun, groups):
    nlp = make_toy()
    given = to_doc(
        parse(f"[c [a A poet] and [b a painter]] came . [c {pronoun}] sang ."), nlp.vocab
    )
    del given.spans["plural_entities"]
    assert plurals(nlp(given)) == [("A poet and a painter", ["A poet", "a painter"])] * groups


def test_a_speakers_label_is_never_a_mention(make_toy):
    nlp = make_toy("mention_detector", threshold=0.0)
    doc = nlp.make_doc("Ann: Tom left. Bo Lee: He sang.")
    doc.spans["speakers"] = [Span(doc, 2, 5, "Ann"), Span(doc, 5, 11, "Bo Lee")]
    covered = {token.text for span in nlp(doc).spans["mention_candidates"] for token in span}
    assert covered == {"Tom", "left", "He", "sang", "."}


def test_spacy_tools_accept_the_results(nlp):
    doc = nlp(TEXT)
    assert "Liz" in displacy.render(doc, style="span", options={"spans_key": "mentions"})
    assert doc[:3].as_doc().text == "Bo called Liz "


def test_a_doc_past_the_limit_is_refused_before_any_work(nlp, monkeypatch, encoder_calls):
    monkeypatch.setattr(reading, "MAX_TOKENS", 5)
    with pytest.raises(ValueError, match="the limit is 5"):
        nlp(TEXT)
    assert not encoder_calls


def test_a_pipeline_with_its_own_transformer_is_not_disturbed(nlp, toy_config, toy_encoder):
    both = spacy.blank("en")
    both.add_pipe("transformer", config={"model": {"name": toy_encoder}})
    both.initialize()
    before = both(TEXT)._.trf_data.tensors[0]
    both.add_pipe("split_antecedent", config=toy_config)
    doc = both(TEXT)
    assert (doc._.trf_data.tensors[0] == before).all()
    assert results(doc) == results(nlp(TEXT))


def test_another_language_gets_one_warning():
    german = spacy.blank("de")
    with pytest.warns(UserWarning, match="only English") as caught:
        for name in STAGES:
            german.add_pipe(name)
    assert len(caught) == 1


def test_importing_is_silent_and_light():
    code = "import logging, sys, spacy_anaphora; assert not logging.root.handlers; "
    code += "assert 'spacy' not in sys.modules"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert done.stdout + done.stderr == b""


@pytest.mark.parametrize(
    "carry",
    [
        lambda docs: Doc.from_docs(docs),
        lambda docs: Doc(docs[0].vocab).from_json(docs[0].to_json()),
    ],
)
@pytest.mark.parametrize("names", [STAGES, STAGES[2:]])
def test_results_that_lost_their_attrs_are_refused_and_found_again(make_toy, carry, names):
    nlp = make_toy(*names)
    doc = carry([nlp(TEXT), nlp(TEXTS[1])])
    with pytest.raises(ValueError, match="Run the anaphora pipes"):
        clusters(doc)
    assert results(nlp(doc)) == results(nlp(doc.text))


def test_given_mentions_outlive_a_trip_through_json(nlp):
    doc = nlp.make_doc(TEXT)
    doc.spans["mentions"] = [doc[0:1], doc[4:5]]
    assert clusters(nlp(Doc(nlp.vocab).from_json(nlp(doc).to_json()))) == [["Bo", "he"]]


def test_another_pipelines_clusters_are_not_kept(make_toy):
    strict, usual = make_toy("cluster_ranker", threshold=1.0), make_toy()
    assert clusters(strict(TEXT)) != clusters(usual(TEXT))
    assert results(usual(strict(TEXT))) == results(usual(TEXT))


def test_a_component_between_the_pipes_is_heeded(nlp):
    with nlp.select_pipes(disable="split_antecedent"):
        doc = nlp(TEXT)
    del doc.spans["coref_clusters_1"]
    assert ["Bo"] in clusters(nlp.get_pipe("split_antecedent")(doc))


def test_predict_changes_no_doc_and_set_annotations_runs_no_model(make_toy, encoder_calls):
    nlp = make_toy()
    pipe, docs = nlp.get_pipe("split_antecedent"), [nlp.make_doc(text) for text in TEXTS]
    before = [doc.to_bytes() for doc in docs]
    found = pipe.model.predict(docs)
    assert pickle.loads(pickle.dumps(pipe.predict(docs))) == found
    assert [doc.to_bytes() for doc in docs] == before
    encoder_calls.clear()
    pipe.set_annotations(docs, found)
    assert not encoder_calls
    assert [results(doc) for doc in docs] == [results(nlp(text)) for text in TEXTS]


def test_the_ranker_reads_short_texts_in_one_pass(nlp, monkeypatch):
    calls, project = [], ClusterRanker.project
    monkeypatch.setattr(ClusterRanker, "project", lambda *a: calls.append(a) or project(*a))
    list(nlp.pipe(TEXTS))
    assert len(calls) == 1


def test_emptying_the_memo_changes_no_result(nlp):
    doc = nlp.make_doc(TEXT)
    for _, pipe in nlp.pipeline:
        doc = pipe(doc)
        pipe.network.encoder.memo.clear()
    assert results(doc) == results(nlp(TEXT))


def test_bytes_hold_the_encoder_after_removing_or_sourcing(make_toy):
    removed, source, sourced = make_toy(*STAGES), make_toy(*STAGES), spacy.blank("en")
    removed.remove_pipe("mention_detector")
    removed.remove_pipe("cluster_ranker")
    sourced.add_pipe("split_antecedent", source=source)
    for nlp in (removed, sourced):
        fresh = make_toy(weights=None, encoder=None).from_bytes(nlp.to_bytes())
        assert results(fresh(TEXT)) == results(source(TEXT))


def test_sourcing_leaves_the_source_its_own_settings(make_toy, toy_config):
    source = make_toy("cluster_ranker", threshold=1.0)
    source.add_pipe("split_antecedent", config=toy_config)
    before, sourced = results(source(TEXT)), spacy.blank("en")
    sourced.add_pipe("split_antecedent", source=source)
    assert results(source(TEXT)) == before
    assert results(sourced(source(TEXT))) == results(make_toy()(TEXT)) != before


def test_workers_of_a_fork_server_need_few_descriptors_and_use_one_thread(toy_config, tmp_path):
    pytest.importorskip("resource")
    script = tmp_path / "run.py"
    script.write_text(f"""
import multiprocessing, resource, spacy, torch

@spacy.Language.component("threads")
def threads(doc):
    doc.user_data["threads"] = torch.get_num_threads()
    return doc

torch.set_num_threads(2)
if __name__ == "__main__":
    multiprocessing.set_start_method("forkserver")
    nlp = spacy.blank("en")
    nlp.add_pipe("split_antecedent", config={toy_config!r})
    nlp.add_pipe("threads")
    expected = nlp({TEXT!r})._.resolved_text
    resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
    for doc in nlp.pipe([{TEXT!r}] * 2, n_process=2, batch_size=1):
        assert (doc._.resolved_text, doc.user_data["threads"]) == (expected, 1)
""")
    subprocess.run([sys.executable, script], check=True)


def test_weights_that_were_never_taught_types_give_no_label(nlp):
    assert {entity.label for entity in nlp(TEXT)._.discourse_entities} == {None}
