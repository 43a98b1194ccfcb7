"""The head's parts, each fitted to its labels."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ...follow_ups.features import Choice
from ...follow_ups.head import padded
from ...follow_ups.scorers import WIDTH, Chooser, Placer

_BATCH, _RATE, _DECAY = 48, 6e-3, 0.7
_CHOOSER_EPOCHS, _PLACER_EPOCHS = 6, 15
_GATE_WEIGHT, _NEED_WEIGHT, _PRIOR_WEIGHT = 0.5, 0.3, 4.0
_ALLOWED = Choice._fields.index("allowed")
_cross_entropy = nn.functional.binary_cross_entropy_with_logits


def principal_components(vectors: np.ndarray) -> tuple[Tensor, Tensor]:
    """The mean, and a projection that evens out the components' spreads by half."""
    words = torch.from_numpy(vectors)
    spreads, axes = torch.linalg.eigh(words.T.cov())
    spreads, axes = spreads[-WIDTH:].clamp(min=1e-6), axes[:, -WIDTH:]
    scaled = axes * spreads**-0.25 / spreads.sqrt().mean().sqrt()
    return words.mean(dim=0), nn.functional.pad(scaled, (0, WIDTH - scaled.shape[1]))


def fit_choosers(
    choosers: Sequence[Any], labelled: Sequence[Any], weights: Sequence[float]
) -> None:
    """`labelled` holds the `choices` of `Labelled`."""

    def loss(chooser: Chooser, batch: Sequence[Tensor]) -> Tensor:
        *choice, targets, shares, rest = batch
        logits, needs, gates = chooser(*choice)
        needed = _cross_entropy(needs, shares * choice[_ALLOWED], reduction="none").sum(dim=1)
        chosen = -(targets * logits.log_softmax(dim=1)).sum(dim=1)
        gated = _cross_entropy(gates, rest[:, 0], reduction="none")
        return ((chosen + _NEED_WEIGHT * needed + _GATE_WEIGHT * gated) * rest[:, 1]).mean()

    examples = [
        (*choice, target, shares, np.array([stands_alone, weight], np.float32))
        for (choice, target, shares, stands_alone), weight in zip(labelled, weights, strict=True)
    ]
    batches = _batches(examples, lambda own: len(own[-2]))
    for seed, chooser in enumerate(choosers):
        _fit(chooser, batches, loss, _CHOOSER_EPOCHS, Random(seed))


def fit_placer(placer: Placer, labelled: Sequence[Any]) -> None:
    """`labelled` holds the `places` of `Labelled`."""

    def loss(placer: Placer, batch: Sequence[Tensor]) -> Tensor:
        *places, right = batch
        scores = placer(*places).flatten(1).log_softmax(dim=1)
        return -scores.masked_fill(~right.flatten(1), -torch.inf).logsumexp(dim=1).mean()

    batches = _batches([(*places, right) for places, right in labelled], lambda own: len(own[0]))
    _fit(placer, batches, loss, _PLACER_EPOCHS, Random(0))


def fit_calibration(
    unchanged: Tensor, evidence: Sequence[Sequence[float]], are_right: Sequence[bool]
) -> Tensor:
    """A logistic regression that is drawn a little towards the `unchanged` weights."""
    rows, right = torch.tensor(evidence).view(-1, len(unchanged)), torch.tensor(are_right).float()
    fitted = unchanged.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([fitted], line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        logits = rows @ fitted
        total = _cross_entropy(logits, right, reduction="sum")
        total = total + _PRIOR_WEIGHT * (fitted - unchanged).square().sum()
        total.backward()
        return total

    optimizer.step(loss)
    return fitted.detach()


def _batches(examples: Sequence[Any], size: Callable[[Any], int]) -> list[list[Tensor]]:
    """Of examples that are about as large, so that little is padding."""
    chance = Random(0)
    ordered = sorted(examples, key=lambda own: size(own) * chance.uniform(0.7, 1.3))
    return [padded(ordered[i : i + _BATCH]) for i in range(0, len(ordered), _BATCH)]


def _fit(
    module: nn.Module, batches: list[Any], loss: Callable, epochs: int, chance: Random
) -> None:
    optimizer = torch.optim.AdamW(module.parameters(), _RATE, weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, epochs * len(batches))
    module.train()
    for _ in range(epochs):
        for batch in chance.sample(batches, len(batches)):
            optimizer.zero_grad()
            loss(module, batch).backward()
            optimizer.step()
            schedule.step()
    module.eval()
