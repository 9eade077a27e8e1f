"""The child-sum TreeLSTM (Tai et al., 2015), with one step for all of a batch's nodes of one height."""

import torch
from torch import Tensor, nn

from decoder import DECODER_SIZE, Decoder
from tree_batches import TreeBatch
from vocabulary import PADDING, Vocabularies

EMBEDDING_SIZE = 300
HIDDEN_SIZE = 150


class TreeLSTM(nn.Module):
    def __init__(self, vocabularies: Vocabularies, sparse: bool) -> None:
        super().__init__()
        self.subtokens = nn.Embedding(len(vocabularies.subtokens), EMBEDDING_SIZE, padding_idx=PADDING, sparse=sparse)
        self.types = nn.Embedding(len(vocabularies.types), EMBEDDING_SIZE, sparse=sparse)
        self.dropout = nn.Dropout(0.25)
        # The input, output and update gates, then the forget gate.
        self.input_to_gates = nn.Linear(EMBEDDING_SIZE, 4 * HIDDEN_SIZE)
        self.children_to_gates = nn.Linear(HIDDEN_SIZE, 3 * HIDDEN_SIZE, bias=False)
        self.child_to_forget = nn.Linear(HIDDEN_SIZE, HIDDEN_SIZE, bias=False)
        self.bridge = nn.Linear(HIDDEN_SIZE, DECODER_SIZE)
        self.decoder = Decoder(len(vocabularies.targets), HIDDEN_SIZE, sparse)

    def forward(self, batch: TreeBatch) -> Tensor:
        hidden = self.encode(batch)
        memory = hidden.index_select(0, batch.rows.clamp(min=0).flatten()).unflatten(0, batch.rows.shape)
        start = torch.tanh(self.bridge(hidden.index_select(0, batch.rows[:, 0])))
        return self.decoder(start, memory, batch.rows >= 0, batch.labels)

    def encode(self, batch: TreeBatch) -> Tensor:
        inputs = self.dropout(self.types(batch.types) + self.subtokens(batch.subtokens).sum(dim=1))
        leaves, *projections = self.input_to_gates(inputs).split([level.size for level in batch.levels])
        hidden, cells = apply_gates(leaves[:, : 3 * HIDDEN_SIZE], 0.0)

        for level, projection in zip(batch.levels[1:], projections, strict=True):
            gates, forget = projection.split([3 * HIDDEN_SIZE, HIDDEN_SIZE], dim=1)
            child_hidden = hidden.index_select(0, level.children)
            child_cells = cells.index_select(0, level.children)
            forget = torch.sigmoid(forget.index_select(0, level.parents) + self.child_to_forget(child_hidden))

            zeros = torch.zeros(level.size, HIDDEN_SIZE)
            summed = zeros.index_add(0, level.parents, child_hidden)
            kept = zeros.index_add(0, level.parents, forget * child_cells)
            level_hidden, level_cells = apply_gates(gates + self.children_to_gates(summed), kept)
            hidden = torch.cat([hidden, level_hidden])
            cells = torch.cat([cells, level_cells])
        return hidden


def apply_gates(gates: Tensor, kept: Tensor | float) -> tuple[Tensor, Tensor]:
    """The hidden states and cells of some nodes, given what the forget gates kept of their children's cells."""
    input_gate, output_gate, update = gates.chunk(3, dim=1)
    cells = torch.sigmoid(input_gate) * torch.tanh(update) + kept
    return torch.sigmoid(output_gate) * torch.tanh(cells), cells
