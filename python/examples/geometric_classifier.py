"""Trains a classifier on program graphs with PyTorch Geometric.

treemill mine rows.jsonl -o out/graphs --split row --storage graph
python geometric_classifier.py out/graphs
"""

import sys

import torch
from torch import Tensor, nn
from torch_geometric.data import Data
from torch_geometric.loader import DataLoader
from torch_geometric.nn import GINEConv, global_max_pool

import treemill
from treemill.geometric import GraphDataset


class GraphClassifier(nn.Module):
    def __init__(self, vocabularies: treemill.Vocabularies, edge_kinds: int, width: int = 32) -> None:
        super().__init__()
        self.subtokens = nn.EmbeddingBag(len(vocabularies.subtokens), width, padding_idx=treemill.PAD)
        self.types = nn.Embedding(len(vocabularies.types), width)
        self.edges = nn.Embedding(edge_kinds, width)
        self.layers = nn.ModuleList(
            GINEConv(nn.Sequential(nn.Linear(width, width), nn.LayerNorm(width))) for _ in range(2)
        )
        self.output = nn.Linear(width, len(vocabularies.classes))

    def forward(self, graphs: Data) -> Tensor:
        nodes, edges = self.subtokens(graphs.tokens) + self.types(graphs.node_type), self.edges(graphs.edge_type)
        for layer in self.layers:
            nodes = nodes + layer(nodes, graphs.edge_index, edges).relu()
        logits: Tensor = self.output(global_max_pool(nodes, graphs.batch))
        return logits


def main(folder: str, epochs: int = 8) -> float:
    torch.manual_seed(0)
    dataset = treemill.open_dataset(folder, storage="graph")
    vocabularies = treemill.build_vocabularies(dataset)
    train, val = GraphDataset(dataset["train"], vocabularies), GraphDataset(dataset["val"], vocabularies)

    model, loss = GraphClassifier(vocabularies, len(train.edge_kinds)), nn.CrossEntropyLoss()
    optimizer = torch.optim.AdamW(model.parameters(), lr=0.02)
    for epoch in range(1, epochs + 1):
        for graphs in DataLoader(train, 32, shuffle=True):
            optimizer.zero_grad()
            loss(model(graphs), graphs.y).backward()
            optimizer.step()
        with torch.no_grad():
            correct = sum(int((model(graphs).argmax(dim=1) == graphs.y).sum()) for graphs in DataLoader(val, 32))
        accuracy = correct / len(val)
        print(f"epoch {epoch}: accuracy {accuracy:.1%}")
    return accuracy


if __name__ == "__main__":
    main(sys.argv[1])
