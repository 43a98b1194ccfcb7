"""Wordpieces a second of a bare encoder, in this package's arithmetic and in other engines.

pip install ctranslate2 onnx onnxruntime && python benchmarks/engines.py [ENCODER]
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ctranslate2
import numpy as np
import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic
from transformers import AutoModel, AutoTokenizer

from spacy_anaphora.encoder.onednn import processor_features
from spacy_anaphora.encoder.reduced_transformer import SAMPLE, ReducedTransformer

PIECES = 448
PASSES = 8
# Other text than int8's own sample, which would flatter it.
TEXT = Path(__file__).parents[1].joinpath("LICENSE").read_text(encoding="utf-8")


class LastLayer(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        hidden = self.model.embeddings(ids)
        for layer in self.model.encoder.layer:
            hidden = layer(hidden, None)
        return hidden[0]


def onnx_paths(plain: LastLayer, ids: torch.Tensor) -> dict[str, Callable[[], torch.Tensor]]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    with TemporaryDirectory() as folder:
        files = {name: f"{folder}/{name}.onnx" for name in ("fp32", "int8")}
        torch.onnx.export(plain, (ids,), files["fp32"], input_names=["ids"], dynamo=False)
        # Without VNNI, weights of 8 bits overflow.
        seven_bits = "vnni" not in processor_features()
        quantize_dynamic(
            files["fp32"], files["int8"], ["MatMul"], per_channel=True, reduce_range=seven_bits
        )
        sessions = {n: onnxruntime.InferenceSession(file, options) for n, file in files.items()}

    def run(session: Any) -> torch.Tensor:
        return torch.from_numpy(session.run(None, {"ids": ids.numpy()})[0])

    return {f"ONNX Runtime, {name}": partial(run, session) for name, session in sessions.items()}


def ctranslate2_path(name: str, window: list[int]) -> Callable[[], torch.Tensor]:
    with TemporaryDirectory() as folder:
        ctranslate2.converters.TransformersConverter(name).convert(folder, None, "int8", force=True)
        encoder = ctranslate2.Encoder(folder, intra_threads=torch.get_num_threads())
    return lambda: torch.tensor(np.array(encoder.forward_batch([window]).last_hidden_state)[0])


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("encoder", nargs="?", default="FacebookAI/roberta-base")
    name = parser.parse_args().encoder
    model, tokenizer = AutoModel.from_pretrained(name), AutoTokenizer.from_pretrained(name)
    window = tokenizer(" ".join(TEXT.split() * 3), truncation=True, max_length=PIECES).input_ids
    plain, ids = LastLayer(model).eval(), torch.tensor([window])

    def ours(precision: str) -> Callable[[], torch.Tensor]:
        config, sample = model.config.to_dict(), tokenizer(SAMPLE).input_ids
        reduced = ReducedTransformer(config, model.state_dict().__getitem__, precision, sample)
        return lambda: next(reduced([window]))[1][: len(window)]

    paths = {"torch, fp32": partial(plain, ids), "torch, int8": ours("int8")}
    paths |= {"torch, bf16": ours("bf16")} if "bf16" in processor_features() else {}
    paths["CTranslate2, int8"] = ctranslate2_path(name, window)
    exact = plain(ids)
    for label, run in (paths | onnx_paths(plain, ids)).items():
        error = (run() - exact).norm() / exact.norm()
        began = time.perf_counter()
        for _ in range(PASSES):
            run()
        speed = PASSES * len(window) / (time.perf_counter() - began)
        print(f"{label}: {speed:,.0f} wordpieces a second, relative error {error:.1%}")


if __name__ == "__main__":
    main()
