import pickle

import pytest
from torch_geometric.loader import DataLoader

import treemill
from treemill.geometric import GraphDataset


def opened(folder, storage, holdout="train", **options):
    dataset = treemill.open_dataset(folder, storage=storage, language="java")
    vocabularies = treemill.build_vocabularies(dataset, min_count=1)
    return GraphDataset(dataset[holdout], vocabularies, **options), vocabularies


def edges_of(data, kinds):
    return {kind: data.edge_index[:, data.edge_type == at].tolist() for at, kind in enumerate(kinds)}


@pytest.mark.parametrize("storage", ["graph", "parquet graph"])
@pytest.mark.parametrize("name", ["plain", "packed"])
def test_a_graph_has_its_edges_both_ways(name, storage, request):
    graphs, vocabularies = opened(request.getfixturevalue(name), storage)
    for data, sample in zip(graphs, graphs.samples, strict=True):
        stored = sample["graph"]["edges"]
        assert data.validate()
        assert vocabularies.types.decode(data.node_type) == sample["graph"]["types"]
        assert edges_of(data, graphs.edge_kinds) == stored | {f"{kind} reversed": stored[kind][::-1] for kind in stored}
        assert vocabularies.classes[data.y] == sample["label"]


def test_a_tree_has_the_child_edges_of_its_graph(plain):
    trees, _ = opened(plain, "json AST", reverse_edges=False)
    graphs, _ = opened(plain, "graph")
    assert trees.edge_kinds == ["child"]
    assert trees[0].edge_index.tolist() == edges_of(graphs[0], graphs.edge_kinds)["child"]


def test_a_statement_keeps_its_words(packed):
    graphs, vocabularies = opened(packed, "graph")
    statements = [" ".join(vocabularies.subtokens.decode(ids)) for ids in graphs[0].tokens]
    assert "int METHOD_NAME ( int item count )" in statements


def test_workers_give_batches_that_come_apart_again(plain):
    graphs, _ = opened(plain, "parquet graph")
    shuffled = pickle.loads(pickle.dumps(graphs.shuffle()))
    batches = list(DataLoader(shuffled, batch_size=2, num_workers=2))
    assert batches[0].label_subtokens.shape == (2, 7)
    parts = [data for batch in batches for data in batch.to_data_list()]
    assert sorted(int(data.position) for data in parts) == list(range(len(graphs)))
    for data in parts:
        assert data.edge_index.equal(graphs[int(data.position)].edge_index)


def test_every_holdout_has_the_classes_of_training(plain):
    assert opened(plain, "graph", "test")[0].num_classes == 5
