"""Code2Seq (Alon et al., 2019), with every sample padded to the same number of contexts."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence

from decoder import DECODER_SIZE, Decoder
from path_batches import PathBatch
from vocabulary import PADDING, Vocabularies

EMBEDDING_SIZE = 128
PATH_SIZE = 128


class Code2Seq(nn.Module):
    def __init__(self, vocabularies: Vocabularies, sparse: bool) -> None:
        super().__init__()
        self.subtokens = nn.Embedding(len(vocabularies.subtokens), EMBEDDING_SIZE, padding_idx=PADDING, sparse=sparse)
        self.types = nn.Embedding(len(vocabularies.types), EMBEDDING_SIZE, padding_idx=PADDING, sparse=sparse)
        self.lstm = nn.LSTM(EMBEDDING_SIZE, PATH_SIZE, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(0.25)
        self.combine = nn.Linear(2 * EMBEDDING_SIZE + 2 * PATH_SIZE, DECODER_SIZE, bias=False)
        self.decoder = Decoder(len(vocabularies.targets), DECODER_SIZE, sparse)

    def forward(self, batch: PathBatch) -> Tensor:
        starts = self.subtokens(batch.starts).sum(dim=2)
        ends = self.subtokens(batch.ends).sum(dim=2)
        paths = self.encode_paths(batch.paths.flatten(0, 1)).unflatten(0, batch.paths.shape[:2])
        contexts = torch.tanh(self.combine(self.dropout(torch.cat([starts, paths, ends], dim=2))))

        is_real = batch.paths[:, :, 0] != PADDING
        mean = (contexts * is_real.unsqueeze(2)).sum(dim=1) / is_real.sum(dim=1, keepdim=True).clamp(min=1)
        return self.decoder(mean, contexts, is_real, batch.labels)

    def encode_paths(self, paths: Tensor) -> Tensor:
        # Packing stops each direction at the path's own end. It refuses a length of 0.
        lengths = (paths != PADDING).sum(dim=1).clamp(min=1)
        packed = pack_padded_sequence(self.types(paths), lengths, batch_first=True, enforce_sorted=False)
        _, (last, _) = self.lstm(packed)
        return torch.cat([last[0], last[1]], dim=1)
