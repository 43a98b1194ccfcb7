"""Train the name head, under an encoder and a ranker that stay fixed."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from ...annotation.stamps import NAME_HEAD
from ...models.layers import marginal_loss
from ...models.names.features import is_worded, word_rows, words_of
from ...models.names.module import NameTagger
from ...models.network import Network
from .name_labels import ANY, Labeller, Nouns
from .ranked import Ranked

BLOCK = {"@architectures": "spacy_anaphora.NameTagger.v1", "hidden": 48}
_EPOCHS, _BATCH_ROWS = 4, 256
_LEARNING_RATE, _DECAY = 0.003, 0.1
# With fewer labelled words than this, the rules of capitals do better.
_LEAST_ROWS = 5000


class Labelled(NamedTuple):
    # The vectors of the words that the rows point to.
    words: Tensor
    rows: Tensor
    # [rows, 3]: the tags that each may have.
    allowed: Tensor


def add_name_head(network: Network, documents: Sequence[Ranked]) -> None:
    """If the documents have trees and tags. The head that the weights had is replaced."""
    nouns = Nouns(document.key for document in documents)
    if not nouns.common:
        return
    labelled = labelled_words(documents, nouns)
    if len(labelled.rows) >= _LEAST_ROWS:
        torch.manual_seed(0)
        network.add_head(NAME_HEAD, BLOCK, {})
        fit(network.head(NAME_HEAD), labelled)


def fit(head: NameTagger, labelled: Labelled) -> None:
    size = len(labelled.rows)
    batches = [own for _ in range(_EPOCHS) for own in torch.randperm(size).split(_BATCH_ROWS)]
    optimizer = torch.optim.AdamW(head.parameters(), _LEARNING_RATE, weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(batches))
    head.train()
    for batch in batches:
        scores = head(labelled.words, labelled.rows[batch])
        marginal_loss(scores, labelled.allowed[batch].to(scores.device)).mean().backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    head.eval()


def labelled_words(documents: Sequence[Ranked], nouns: Nouns) -> Labelled:
    parts, offset = [], 0
    for document in documents:
        text, at = document.passage.reading.text, document.key_words
        labeller = Labeller(document.key, nouns)
        mentions = [mention for mention in document.decisions if is_worded(text, mention)]
        labels = []
        for mention in mentions:
            start, end = at[mention.bounds[0]], at[mention.bounds[1] - 1] + 1
            tags = labeller.tags(start, end, mention.entity_type)
            labels += [tags[at[i] - start] if tags else ANY for i in words_of(mention)]
        allowed = torch.tensor(
            [[tag in own for tag in range(3)] for own in labels], dtype=torch.bool
        )
        is_known = ~allowed.view(-1, 3).all(1)
        rows = torch.from_numpy(word_rows([text], [mentions]))[is_known]
        used, places = rows[:, :2].unique(return_inverse=True)
        rows[:, :2] = places + offset
        parts.append((document.passage.words[used].half(), rows, allowed.view(-1, 3)[is_known]))
        offset += len(used)
    return Labelled(*map(torch.cat, zip(*parts, strict=True)))
