"""A BiLSTM over each sentence, with highway connections between its layers (Lee et al. 2018)."""

import torch
from torch import Tensor, nn

from ..layers import rows
from .recurrence import recur


class SentenceLSTM(nn.Module):
    def __init__(self, inputs: int, size: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.dropout = dropout
        widths = [inputs, *[2 * size] * (layers - 1)]
        self.forwards = nn.ModuleList(_lstm(width, size) for width in widths)
        self.backwards = nn.ModuleList(_lstm(width, size) for width in widths)
        self.gates = nn.ModuleList(nn.Linear(2 * size, 2 * size) for _ in widths[1:])

    def forward(self, words: Tensor, lengths: list[int]) -> Tensor:
        """[words, inputs] and the length of each sentence -> [words, 2 * size]."""
        layout = _Layout(lengths, words.device)
        for layer, (forward, backward) in enumerate(
            zip(self.forwards, self.backwards, strict=True)
        ):
            output = layout.run(words, forward, backward)
            if layer:
                output = torch.lerp(words, output, self.gates[layer - 1](output).sigmoid())
            words = output
            if self.training and layer < len(self.gates):
                words = words * self.sentence_mask(words, lengths)
        return words

    def sentence_mask(self, words: Tensor, lengths: list[int]) -> Tensor:
        """Dropout that is the same for all the words of a sentence."""
        masks = nn.functional.dropout(words.new_ones(len(lengths), words.shape[1]), self.dropout)
        return masks.repeat_interleave(torch.tensor(lengths, device=words.device), 0)


class _Layout:
    """For each direction, the words step by step, with the longest sentence first in each."""

    def __init__(self, lengths: list[int], device: torch.device) -> None:
        sizes = torch.tensor(lengths, device=device)
        ends = sizes.cumsum(0)
        sizes, order = sizes.sort(descending=True, stable=True)
        running = torch.arange(max(lengths), device=device)[:, None] < sizes
        steps, sentences = running.nonzero().T
        self._sizes = running.sum(1).tolist()
        ends = ends[order][sentences]
        self._orders = ends - sizes[sentences] + steps, ends - 1 - steps

    def run(self, words: Tensor, *directions: nn.Module) -> Tensor:
        """The `directions` are LSTMs, which only lend their weights."""
        inputs: list[Tensor] = []
        weights: list[Tensor] = []
        for lstm, order in zip(directions, self._orders, strict=True):
            of_input, of_state, *biases = lstm.parameters()
            inputs.append(nn.functional.linear(rows(words, order), of_input, torch.add(*biases)))
            weights.append(of_state)
        outputs = recur(torch.stack(inputs), torch.stack(weights), self._sizes)
        pairs = zip(outputs, self._orders, strict=True)
        return torch.cat([rows(own, order.argsort()) for own, order in pairs], 1)


def _lstm(inputs: int, size: int) -> nn.LSTM:
    lstm = nn.LSTM(inputs, size)
    with torch.no_grad():
        lstm.get_parameter("weight_ih_l0").normal_(0, inputs**-0.5)
        for gate in lstm.get_parameter("weight_hh_l0").chunk(4):
            nn.init.orthogonal_(gate, 0.5)
    return lstm
