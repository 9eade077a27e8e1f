"""The child-sum TreeLSTM (Tai et al., 2015): each distinct leaf once, and then the inner nodes, the deepest first."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from decoder import Labels, RecurrentNetwork
from ops import gather, lstm_cell, segment_sum, split_groups, tanh
from packing import Bags, Ints, Layout, distinct, group_by_size, ints, positions_of
from trees import TREES_FILE, Node, read_tree


@dataclass(frozen=True)
class TreeBatch:
    """An input is a distinct pair of a token and a type. Inner nodes are numbered level by level."""

    layout: Layout
    tokens: Bags
    types: Bags
    token_of_input: Ints
    type_of_input: Ints
    level_sizes: list[int]
    inner_inputs: Ints
    # For each inner node but the roots, its parent's place in its level, and its parent's input.
    inner_parents: Ints
    inner_parent_inputs: Ints
    leaf_inputs: Ints
    leaf_parents: Ints
    leaf_parent_inputs: Ints
    # For each padded node, a leaf's input, or the number of inputs plus an inner node's number.
    states: Ints
    labels: Labels


class TreeLSTM(RecurrentNetwork[TreeBatch]):
    file_name = TREES_FILE

    def pack(self, lines: list[str]) -> TreeBatch:
        samples = sorted(map(self.select, lines), key=lambda sample: -len(sample[1]))
        layout = group_by_size([len(tree) for _, tree in samples], self.most_padding)
        pairs, inputs = distinct([(node["token"], node["typeLabel"]) for _, tree in samples for node in tree])
        tokens, token_of_input = distinct([token for token, _ in pairs])
        types, type_of_input = distinct([name for _, name in pairs])

        parents, depths = parents_and_depths([tree for _, tree in samples])
        is_inner = np.bincount(parents[parents >= 0], minlength=len(parents)) > 0
        inner, leaves = np.flatnonzero(is_inner), np.flatnonzero(~is_inner)
        inner = inner[np.argsort(-depths[inner], kind="stable")]
        numbers = np.zeros_like(parents)
        numbers[inner] = np.arange(len(inner))
        level_sizes, inner_parents = np.bincount(depths[inner])[::-1], parents[inner[: -len(samples)]]
        return TreeBatch(
            layout=layout,
            tokens=self.pack_tokens(tokens),
            types=self.pack_types(types),
            token_of_input=token_of_input,
            type_of_input=type_of_input,
            level_sizes=level_sizes.tolist(),
            inner_inputs=inputs[inner],
            inner_parents=positions_of(level_sizes)[numbers[inner_parents]],
            inner_parent_inputs=inputs[inner_parents],
            leaf_inputs=inputs[leaves],
            leaf_parents=numbers[parents[leaves]],
            leaf_parent_inputs=inputs[parents[leaves]],
            states=np.where(is_inner, len(pairs) + numbers, inputs)[layout.to_padded],
            labels=self.pack_labels([label for label, _ in samples], layout),
        )

    def select(self, line: str) -> tuple[str, list[Node]]:
        label, tree = read_tree(line)
        # A lone node becomes its own child, so that every root is an inner node.
        if len(tree) == 1:
            return label, [{**tree[0], "children": [1]}, tree[0]]
        return label, tree[: self.config["maxNodes"]]

    def loss(self, batch: TreeBatch) -> Tensor:
        tokens = gather(self.weights.embed_bags("subtokens", batch.tokens), batch.token_of_input)
        types = gather(self.weights.embed_bags("types", batch.types), batch.type_of_input)
        states = self.run_child_sum(self.dropout(tokens + types), batch)
        shown = tanh(self.weights.norm(torch.cat(states), "tree.norm"))
        memory = split_groups(gather(shown, batch.states), batch.layout)
        return self.label_loss(batch.labels, shown[-len(states[-1]) :], memory, batch.layout)

    def run_child_sum(self, inputs: Tensor, batch: TreeBatch) -> list[Tensor]:
        """The hidden state of each input as a leaf, and then those of each level."""
        weights, size, sizes = self.weights, self.config["hiddenSize"], batch.level_sizes
        own_gates, own_forget = weights.linear(inputs, "tree.input", weights["tree.bias"]).split([3 * size, size], 1)
        own_gates, own_forget = own_gates.contiguous(), own_forget.contiguous()
        hidden, cell = lstm_cell(own_gates, size, None)

        def sum_by_level(of_leaves: Tensor) -> list[Tensor]:
            return list(segment_sum(of_leaves, batch.leaf_parents, sum(sizes)).split(sizes))

        forget = gather(weights.linear(hidden, "tree.forget"), batch.leaf_inputs)
        forget += gather(own_forget, batch.leaf_parent_inputs)
        hidden_of_leaves = sum_by_level(gather(hidden, batch.leaf_inputs))
        kept_of_leaves = sum_by_level(forget.sigmoid_() * gather(cell, batch.leaf_inputs))
        gates = gather(own_gates, batch.inner_inputs).split(sizes)
        forget_of_parents = gather(own_forget, batch.inner_parent_inputs).split(sizes[:-1])
        parents_by_level = torch.as_tensor(batch.inner_parents).split(sizes[:-1])

        states = [hidden]
        for level in range(len(sizes)):
            summed, kept = hidden_of_leaves[level], kept_of_leaves[level]
            if level > 0:
                parents = parents_by_level[level - 1]
                forget = weights.linear(hidden, "tree.forget", forget_of_parents[level - 1]).sigmoid_()
                summed, kept = summed.index_add(0, parents, hidden), kept.index_add(0, parents, forget * cell)
            hidden, cell = lstm_cell(weights.linear(summed, "tree.children", gates[level]), size, kept)
            states.append(hidden)
        return states


def parents_and_depths(trees: list[list[Node]]) -> tuple[Ints, Ints]:
    """Nodes count through all trees, and a root's parent is -1. A tree may have been cut short."""
    total = sum(map(len, trees))
    parents, depths, first = [-1] * total, [0] * total, 0
    for tree in trees:
        size = len(tree)
        for parent, node in enumerate(tree, first):
            for child in node["children"]:
                if child < size:
                    parents[first + child], depths[first + child] = parent, depths[parent] + 1
        first += size
    return ints(parents), ints(depths)
