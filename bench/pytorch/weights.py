"""A model's weights under treemill's names, with each process's gradients, in memory that forks share or on a card."""

import mmap
import re
from math import prod

import torch
from torch import Tensor, as_tensor
from torch.nn.functional import layer_norm

from ops import segment_sum
from packing import Bags, Ints

CPU = torch.device("cpu")
TABLE_NAME = re.compile(r"(decoder\.)?(subtokens|types|words|places|positions)(\.\d+)?")


def shared_zeros(*shape: int, dtype: torch.dtype = torch.float32, device: torch.device = CPU) -> Tensor:
    if device != CPU:
        # A card has only one process.
        return torch.zeros(shape, dtype=dtype, device=device)
    return torch.frombuffer(mmap.mmap(-1, prod(shape) * dtype.itemsize), dtype=dtype).view(shape)


class DenseBlock:
    """Many weights in one vector, which Adam updates in one call."""

    def __init__(self, weights: dict[str, Tensor], processes: int, device: torch.device, decays: bool) -> None:
        self.shapes = {name: weight.shape for name, weight in weights.items()}
        self.decays = decays
        flat = torch.cat([weight.flatten() for weight in weights.values()])
        self.values = shared_zeros(len(flat), device=device).copy_(flat)
        self.gradients = shared_zeros(processes, len(flat), device=device)

    def unflatten(self, flat: Tensor) -> dict[str, Tensor]:
        pieces = flat.split([prod(shape) for shape in self.shapes.values()])
        return {name: piece.view(shape) for (name, shape), piece in zip(self.shapes.items(), pieces, strict=True)}


class Table:
    """Embeddings, of which a step reads and updates only some rows."""

    def __init__(self, weight: Tensor, processes: int, device: torch.device) -> None:
        self.values = shared_zeros(*weight.shape, device=device).copy_(weight)
        self.gradients = shared_zeros(processes, *weight.shape, device=device)
        self.is_used = shared_zeros(len(weight), dtype=torch.bool, device=device)


class SharedWeights:
    def __init__(self, weights: dict[str, Tensor], processes: int, device: torch.device) -> None:
        self.device, self.is_cuda = device, device.type == "cuda"
        self.count = sum(weight.numel() for weight in weights.values())
        self.tables = {
            name: Table(own, processes, device) for name, own in weights.items() if TABLE_NAME.fullmatch(name)
        }
        dense = {name: own for name, own in weights.items() if name not in self.tables}
        self.blocks = [
            DenseBlock({name: own for name, own in dense.items() if len(own) > 1}, processes, device, decays=True),
            DenseBlock({name: own[0] for name, own in dense.items() if len(own) == 1}, processes, device, decays=False),
        ]


class Weights:
    """One process's view. Hooks add a gradient straight to its shared sum, where autograd would make a copy first."""

    def __init__(self, shared: SharedWeights, process: int) -> None:
        self.tables, self.process = shared.tables, process
        self.device, self.is_cuda = shared.device, shared.is_cuda
        self.dense: dict[str, Tensor] = {}
        for block in shared.blocks:
            gradients = block.unflatten(block.gradients[process])
            for name, values in block.unflatten(block.values).items():
                # `data` has a version counter of its own, so a write to one weight does not outdate the others.
                self.dense[name] = values.data.requires_grad_()
                self.dense[name].grad = gradients[name].data
        self.unread = {*self.dense, *self.tables}

    def __getitem__(self, name: str) -> Tensor:
        self.unread.discard(name)
        return self.dense[name]

    def linear(self, x: Tensor, name: str, plus: Tensor | None = None, transposed: bool = False) -> Tensor:
        if self.is_cuda:
            # There the copy costs less than a call of Python.
            weight = self[name].T if transposed else self[name]
            return x @ weight if plus is None else torch.addmm(plus, x, weight)
        weight, gradient, inputs = self[name].detach(), self[name].grad, x.detach()
        if transposed:
            weight, gradient = weight.T, gradient.T
        y = x @ weight if plus is None else torch.addmm(plus, x, weight)

        def add_gradient(d_y: Tensor) -> None:
            gradient.addmm_(inputs.T, d_y)

        y.register_hook(add_gradient)
        return y

    def norm(self, x: Tensor, name: str) -> Tensor:
        return layer_norm(x, x.shape[1:], self[f"{name}.gain"], self[f"{name}.bias"])

    def lookup(self, name: str, ids: Ints) -> Tensor:
        self.unread.discard(name)
        table, rows = self.tables[name], as_tensor(ids)
        table.is_used.index_fill_(0, rows, value=True)
        embedded = table.values.index_select(0, rows).requires_grad_()

        def add_gradient(d_embedded: Tensor) -> None:
            table.gradients[self.process].index_add_(0, rows, d_embedded)

        embedded.register_hook(add_gradient)
        return embedded

    def embed_bags(self, name: str, bags: Bags) -> Tensor:
        return segment_sum(self.lookup(name, bags.ids), bags.owners, bags.count)
