"""Reduced precision against the plain path, on toy weights."""

import os
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import safetensors.torch
import spacy
import torch
import transformers
from markup import clusters, plurals, results, toy_documents
from thinc.api import Adam

from spacy_anaphora.annotation.stamps import STAGES
from spacy_anaphora.encoder import onednn, precision, pretrained
from spacy_anaphora.encoder.adapted import WordEncoder
from spacy_anaphora.models import linear
from spacy_anaphora.text import reading
from spacy_anaphora.training.data.readers import make_example

TEXTS = [document.text for document in toy_documents()]
MIXED = [*TEXTS, "", "Thanks", " ".join(TEXTS * 6), TEXTS[0]]
needs_int8 = pytest.mark.skipif(not precision.processor_features(), reason="int8 needs AVX2")
INT8 = pytest.param("int8", marks=needs_int8)


@pytest.fixture(scope="module", params=["bf16", INT8])
def reduced(request):
    return request.param


@pytest.fixture(scope="module")
def nlp(make_toy, reduced):
    return make_toy(*STAGES, precision=reduced)


def encoder_of(nlp):
    return nlp.pipeline[-1][1].network.encoder


def texts_of(strings):
    blank = spacy.blank("en")
    return [reading.read(blank(string)).text for string in strings]


def error(vectors, plain):
    return float((torch.cat(vectors) - torch.cat(plain)).norm() / torch.cat(plain).norm())


@pytest.mark.parametrize("family", ["bert", "roberta"])
def test_vectors_are_near_the_plain_ones(toy_encoder, tmp_path, reduced, family):
    """From a checkpoint with a task head, whose names have a prefix, and with strong adapters."""
    settings = transformers.AutoConfig.from_pretrained(toy_encoder).to_dict()
    del settings["model_type"]
    settings |= {"initializer_range": 0.1, "pad_token_id": 0}
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(family, **settings)
    transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(toy_encoder).save_pretrained(tmp_path)
    encoder = WordEncoder(
        pretrained.Pretrained(str(tmp_path)), rank=4, layers=1, window=120, context=16
    ).eval()
    texts = texts_of(MIXED)
    unadapted = encoder.encode(texts, reduced)
    for adapter in encoder.parameters():
        torch.nn.init.normal_(adapter, std=0.2)
    encoder.forget()
    vectors, plain = encoder.encode(texts, reduced), encoder.encode(texts, "fp32")
    assert 0 < error(vectors, plain) < 0.03
    assert error(unadapted, plain) > 0.2


@pytest.mark.parametrize("least_weights", [1, linear._LEAST_ONEDNN_WEIGHTS])
def test_results_are_those_of_the_plain_path(nlp, make_toy, monkeypatch, least_weights):
    plain = list(make_toy(precision="fp32").pipe([*TEXTS, "Ann"]))
    # With 1, the toy heads use the kernels that are meant for large products.
    monkeypatch.setattr(linear, "_LEAST_ONEDNN_WEIGHTS", least_weights)
    for doc, expected in zip(nlp.pipe([*TEXTS, "Ann"]), plain, strict=True):
        assert (clusters(doc), plurals(doc)) == (clusters(expected), plurals(expected))
        scores = [d.spans["mentions"].attrs["scores"] for d in (doc, expected)]
        assert scores[0] == pytest.approx(scores[1], abs=0.05)


def test_no_text_depends_on_its_neighbours(nlp, reduced):
    encoder, texts = encoder_of(nlp), texts_of(MIXED)
    for text, vectors in zip(texts, encoder.encode(texts, reduced), strict=True):
        assert vectors.equal(encoder.encode([text], reduced)[0])
    assert [results(doc) for doc in nlp.pipe(MIXED)] == [results(nlp(text)) for text in MIXED]


def test_a_batch_is_encoded_once_and_together(nlp, monkeypatch):
    calls, encode = [], WordEncoder.encode
    monkeypatch.setattr(WordEncoder, "encode", lambda *a: calls.append(len(a[1])) or encode(*a))
    list(nlp.pipe(TEXTS, batch_size=3))
    assert calls == [len(TEXTS[i : i + 3]) for i in range(0, len(TEXTS), 3)]


def test_a_bad_doc_does_not_spoil_its_batch(make_toy, monkeypatch):
    nlp, failed = make_toy(), []
    nlp.set_error_handler(lambda name, pipe, docs, error: failed.extend(doc.text for doc in docs))
    monkeypatch.setattr(reading, "MAX_TOKENS", 4)
    assert [doc.text for doc in nlp.pipe(["Bo left.", TEXTS[0], "Hi"])] == ["Bo left.", "Hi"]
    assert failed == [TEXTS[0]]


def test_pickles_forks_and_threads(make_toy, reduced):
    nlp, threads = make_toy(precision=reduced), torch.get_num_threads()
    with ThreadPoolExecutor(3) as pool:
        from_threads = [results(doc) for doc in pool.map(nlp, TEXTS)]
    expected = [results(nlp(text)) for text in TEXTS]
    assert from_threads == expected
    assert [results(doc) for doc in nlp.pipe(TEXTS, n_process=2, batch_size=2)] == expected
    assert [results(doc) for doc in pickle.loads(pickle.dumps(nlp)).pipe(TEXTS)] == expected
    assert torch.get_num_threads() == threads


def test_training_never_leaves_stale_weights(make_toy, reduced, tmp_path, monkeypatch):
    monkeypatch.setattr(linear, "_LEAST_ONEDNN_WEIGHTS", 1)
    nlp = make_toy(precision=reduced)
    examples = [make_example(nlp, document) for document in toy_documents()]
    before = results(nlp(TEXTS[0]))
    nlp.update(examples, sgd=False)
    # A result between the gradient and the step converts the old weights again.
    assert results(nlp(TEXTS[0])) == before
    nlp.get_pipe("split_antecedent").finish_update(Adam(0.05))
    after = results(nlp(TEXTS[0]))
    nlp.to_disk(tmp_path)
    assert before != after == results(spacy.load(tmp_path)(TEXTS[0]))


def test_the_exact_encoder_outlives_its_folder(make_toy, toy_encoder, reduced, tmp_path):
    folder = shutil.copytree(toy_encoder, tmp_path / "encoder")
    nlp = make_toy(precision=reduced, encoder=str(folder))
    nlp(TEXTS[0])
    shutil.rmtree(folder)
    nlp.to_disk(tmp_path / "saved")
    saved = safetensors.torch.load_file(next(tmp_path.glob("saved/*/encoder/model.safetensors")))
    original = dict(pretrained.Pretrained(toy_encoder).load_model().named_parameters())
    torch.testing.assert_close(saved, original, atol=0, rtol=0)
    texts = texts_of(TEXTS)
    plain = encoder_of(make_toy()).encode(texts, "fp32")
    assert error(encoder_of(nlp).encode(texts, "fp32"), plain) == 0


def test_the_heads_int8_products_are_near_the_plain_ones(make_toy, monkeypatch):
    plain = list(make_toy(precision="fp32").pipe(TEXTS))
    monkeypatch.setattr(linear, "_LEAST_ONEDNN_WEIGHTS", 1)
    for doc, expected in zip(make_toy(precision="bf16").pipe(TEXTS), plain, strict=True):
        assert (clusters(doc), plurals(doc)) == (clusters(expected), plurals(expected))


def test_an_encoder_with_its_own_forward_stays_plain(toy_encoder, reduced):
    class Doubled(WordEncoder):
        def forward(self, text):
            return 2 * super().forward(text)

    encoder = Doubled(
        pretrained.Pretrained(toy_encoder), rank=2, layers=1, window=64, context=8
    ).eval()
    [text] = texts_of(TEXTS[:1])
    assert encoder.encode([text], reduced)[0].equal(encoder(text))


def test_bad_precisions(make_toy, monkeypatch):
    with pytest.raises(ValueError, match="one of auto, fp32, bf16, int8; got 'fp8'"):
        make_toy(precision="fp8")
    monkeypatch.setattr(precision, "processor_features", frozenset)
    assert precision.choose_precision("auto", torch.device("cpu"), 768) == "fp32"
    with pytest.raises(ValueError, match="AVX2"):
        make_toy(precision="int8")("Ann left.")


@needs_int8
def test_int8_does_not_saturate_without_vnni():
    code = """
import torch
from spacy_anaphora.encoder.reduced_linear import Int8Linear
rows = torch.ones(32, 64)
assert (Int8Linear(torch.ones(64, 64), torch.zeros(64))(rows) - 64).abs().max() < 0.01
"""
    variables = {**os.environ, "ONEDNN_MAX_CPU_ISA": "AVX2"}
    done = subprocess.run([sys.executable, "-c", code], env=variables, capture_output=True)
    assert done.returncode == 0, done.stderr


def gone(*arguments):
    raise RuntimeError("onednn::qlinear_pointwise() expected at most 12 arguments")


@needs_int8
@pytest.mark.parametrize("changed", [gone, lambda levels, *rest: torch.zeros(len(levels), 32)])
def test_auto_survives_a_torch_that_has_changed_its_operators(monkeypatch, changed):
    monkeypatch.setattr(torch.ops.onednn, "qlinear_pointwise", changed)
    onednn.processor_features.cache_clear()
    try:
        assert precision.choose_precision("auto", torch.device("cpu"), 768) == "fp32"
    finally:
        onednn.processor_features.cache_clear()


@pytest.mark.parametrize(("has_bfloat16", "chosen"), [(True, "bf16"), (False, "fp32")])
def test_auto_on_a_gpu(monkeypatch, has_bfloat16, chosen):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **options: has_bfloat16)
    assert precision.choose_precision("auto", torch.device("cuda"), 768) == chosen
