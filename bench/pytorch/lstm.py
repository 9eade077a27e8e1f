"""An LSTM over a trie."""

import torch
from torch import Tensor

from ops import gather, lstm_cell
from packing import Trie
from weights import Weights


def run_lstm(weights: Weights, name: str, inputs: Tensor, trie: Trie, start: Tensor | None = None) -> Tensor:
    """The hidden state of each node. `start` is the first hidden state and the first cell, or else they are zeros."""
    of_inputs = weights.linear(inputs, f"{name}.input", weights[f"{name}.bias"])
    size, recurrent = of_inputs.shape[1] // 4, f"{name}.recurrent"
    hidden = cell = start
    states = []
    for rows, previous in zip(trie.inputs, trie.previous, strict=True):
        gates = gather(of_inputs, rows)
        if hidden is None:
            hidden, cell = lstm_cell(gates[:, : 3 * size], size, None)
        else:
            # The product is taken on whichever side of the gather has fewer rows.
            if len(previous) > len(hidden):
                gates = gather(weights.linear(hidden, recurrent), previous).add_(gates)
            else:
                gates = weights.linear(gather(hidden, previous), recurrent, gates)
            hidden, cell = lstm_cell(gates, size, gather(cell, previous))
        states.append(hidden)
    return torch.cat(states)
