"""The attention decoder that both models share."""

import torch
from torch import Tensor, nn

from labels import Labels
from vocabulary import PADDING

EMBEDDING_SIZE = 128
DECODER_SIZE = 320


class Decoder(nn.Module):
    def __init__(self, words: int, memory_size: int, sparse: bool = False) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, EMBEDDING_SIZE, padding_idx=PADDING, sparse=sparse)
        self.lstm = nn.LSTM(EMBEDDING_SIZE, DECODER_SIZE, batch_first=True)
        self.dropout = nn.Dropout(0.5)
        self.query = nn.Linear(DECODER_SIZE, memory_size, bias=False)
        self.combine = nn.Linear(memory_size + DECODER_SIZE, DECODER_SIZE, bias=False)
        self.output = nn.Linear(DECODER_SIZE, words, bias=False)

    def forward(self, start: Tensor, memory: Tensor, is_real: Tensor, labels: Labels) -> Tensor:
        """The loss a sample, with teacher forcing. `memory` is [sample, item, size] and `is_real` [sample, item]."""
        state = start.unsqueeze(0)
        hidden, _ = self.lstm(self.embedding(labels.inputs), (state, state))
        hidden = self.dropout(hidden)

        scores = self.query(hidden) @ memory.transpose(1, 2)
        # Not minus infinity, which would give NaN for a sample without contexts.
        scores = scores.masked_fill(~is_real.unsqueeze(1), -1e9)
        context = scores.softmax(dim=2) @ memory

        has_target = labels.targets != PADDING
        combined = torch.tanh(self.combine(torch.cat([context, hidden], dim=2)[has_target]))
        loss = nn.functional.cross_entropy(self.output(combined), labels.targets[has_target], reduction="sum")
        return loss / len(start)
