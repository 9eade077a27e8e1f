"""Reads one shuffled epoch of a dataset through a DataLoader with one worker, and prints one line of JSON."""

import json
import resource
import sys
import time

import torch
from torch.utils.data import DataLoader

import treemill
from treemill.torch import PathDataset, TreeDataset, collate_paths, collate_trees

BATCH_SIZE = 64


def main(folder: str, storage: str) -> None:
    torch.manual_seed(0)
    samples = treemill.open_dataset(folder, storage=storage)["data"]
    start = time.process_time()
    vocabularies = treemill.build_vocabularies(samples)
    vocabulary_seconds = time.process_time() - start

    if "graph" in storage:
        from torch_geometric.loader import DataLoader as GraphLoader

        from treemill.geometric import GraphDataset

        graphs = GraphLoader(GraphDataset(samples, vocabularies), BATCH_SIZE, shuffle=True, num_workers=1)
        sizes = (batch.num_nodes for batch in graphs)
    else:
        is_paths = storage.startswith("code2")
        dataset = PathDataset(samples, vocabularies) if is_paths else TreeDataset(samples, vocabularies)
        collate = collate_paths if is_paths else collate_trees
        loader = DataLoader(dataset, BATCH_SIZE, shuffle=True, num_workers=1, collate_fn=collate)
        sizes = (int(batch["mask"].sum()) for batch in loader)
    size = sum(sizes)

    worker = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = {
        "samples": len(samples),
        "meanSize": size / len(samples),
        "vocabularySeconds": vocabulary_seconds,
        "workerSeconds": worker.ru_utime + worker.ru_stime,
        "workerMegabytes": worker.ru_maxrss * 1024 / 1e6,
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
