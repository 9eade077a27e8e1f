"""Trains a classifier on path contexts, with attention over them as in code2vec.

treemill mine rows.jsonl -o out/paths --split row
python pytorch_loop.py out/paths
"""

import sys

import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader

import treemill
from treemill.torch import PathDataset, collate_paths


class PathClassifier(nn.Module):
    def __init__(self, vocabularies: treemill.Vocabularies, width: int = 32) -> None:
        super().__init__()
        self.subtokens = nn.EmbeddingBag(len(vocabularies.subtokens), width, padding_idx=treemill.PAD)
        self.types = nn.EmbeddingBag(len(vocabularies.types), width, padding_idx=treemill.PAD)
        self.context = nn.Linear(3 * width, width)
        self.attention = nn.Linear(width, 1)
        self.output = nn.Linear(width, len(vocabularies.classes))

    def forward(self, batch: dict[str, Tensor]) -> Tensor:
        start, path, end = (batch[key].flatten(0, 1) for key in ("start", "path", "end"))
        parts = torch.cat([self.subtokens(start), self.types(path), self.subtokens(end)], dim=1)
        contexts = self.context(parts).tanh().unflatten(0, batch["mask"].shape)
        weights = self.attention(contexts).masked_fill(~batch["mask"][..., None], -torch.inf).softmax(dim=1)
        logits: Tensor = self.output((weights * contexts).sum(dim=1))
        return logits


def main(folder: str, epochs: int = 8) -> float:
    torch.manual_seed(0)
    dataset = treemill.open_dataset(folder, storage="code2seq")
    vocabularies = treemill.build_vocabularies(dataset)
    train = DataLoader(PathDataset(dataset["train"], vocabularies), 32, shuffle=True, collate_fn=collate_paths)
    val = DataLoader(PathDataset(dataset["val"], vocabularies), 32, collate_fn=collate_paths)

    model, loss = PathClassifier(vocabularies), nn.CrossEntropyLoss()
    optimizer = torch.optim.AdamW(model.parameters(), lr=0.02)
    for epoch in range(1, epochs + 1):
        for batch in train:
            optimizer.zero_grad()
            loss(model(batch), batch["label"]).backward()
            optimizer.step()
        with torch.no_grad():
            correct = sum(int((model(batch).argmax(dim=1) == batch["label"]).sum()) for batch in val)
        accuracy = correct / len(dataset["val"])
        print(f"epoch {epoch}: accuracy {accuracy:.1%}")
    return accuracy


if __name__ == "__main__":
    main(sys.argv[1])
