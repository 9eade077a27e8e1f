"""Operations on packed rows. Those written out by hand are faster on a CPU than PyTorch's own.

A card spends its time waiting for calls, so there they give way to PyTorch's fused kernels.
"""

import numpy as np
import torch
from torch import Tensor, as_tensor
from torch.autograd.function import Function, FunctionCtx
from torch.nn.functional import scaled_dot_product_attention

from packing import Floats, Ints, Layout

aten = torch.ops.aten
# Its sigmoid is exactly 1.
OPEN_GATE = 100.0


def gather(x: Tensor, rows: Ints) -> Tensor:
    return x.index_select(0, as_tensor(rows))


def segment_sum(x: Tensor, owners: Ints, count: int) -> Tensor:
    return x.new_zeros(count, x.shape[1]).index_add_(0, as_tensor(owners), x)


def segment_mean(x: Tensor, owners: Ints, divisors: Floats) -> Tensor:
    return segment_sum(x, owners, len(divisors)) / as_tensor(divisors)


def dropout(x: Tensor, rate: float, random: np.random.Generator) -> Tensor:
    """On a CPU NumPy draws the mask, since PyTorch's generator takes several times as long."""
    if rate == 0:
        return x
    if x.is_cuda:
        return torch.dropout(x, rate, train=True)
    draws = random.bit_generator.random_raw(x.numel() // 4 + 1).view(np.uint16)[: x.numel()]
    mask = (draws >= int(rate * 2**16)).astype(np.float32)
    return x * as_tensor(mask).view_as(x).mul_(1 / (1 - rate))


def tanh_by_sigmoid(x: Tensor) -> Tensor:
    """PyTorch's sigmoid takes a third of the time of its tanh."""
    return (x * 2).sigmoid_().mul_(2).sub_(1)


class Tanh(Function):
    @staticmethod
    def forward(context: FunctionCtx, x: Tensor) -> Tensor:
        y = tanh_by_sigmoid(x)
        context.save_for_backward(y)
        return y

    @staticmethod
    def backward(context: FunctionCtx, d_y: Tensor) -> Tensor:
        return aten.tanh_backward(d_y, *context.saved_tensors)


def tanh(x: Tensor) -> Tensor:
    return x.tanh() if x.is_cuda else Tanh.apply(x)


class LstmCell(Function):
    """The gates are input, output, update and forget. Without the last, `carried` is added to the cell as it is."""

    @staticmethod
    def forward(context: FunctionCtx, gates: Tensor, size: int, carried: Tensor | None) -> tuple[Tensor, Tensor]:
        # One sigmoid serves all gates, as in `tanh_by_sigmoid`.
        factors = gates.new_ones(gates.shape[1])
        factors[2 * size : 3 * size] = 2
        active = (gates * factors).sigmoid_()
        admit, output, update, *forget = active.split(size, 1)
        cell = admit * update.mul_(2).sub_(1)
        if forget:
            cell.addcmul_(forget[0], carried)
        elif carried is not None:
            cell.add_(carried)
        shown = tanh_by_sigmoid(cell)
        context.save_for_backward(active, shown, carried)
        return output * shown, cell

    @staticmethod
    def backward(context: FunctionCtx, d_hidden: Tensor, d_cell: Tensor) -> tuple[Tensor, None, Tensor | None]:
        active, shown, carried = context.saved_tensors
        d_gates = torch.empty_like(active)
        admit, output, update, *forget = active.split(shown.shape[1], 1)
        d_admit, d_output, d_update, *d_forget = d_gates.split(shown.shape[1], 1)
        d_cell = aten.tanh_backward(d_hidden * output, shown).add_(d_cell)
        aten.sigmoid_backward.grad_input(d_cell * update, admit, grad_input=d_admit)
        aten.sigmoid_backward.grad_input(d_hidden * shown, output, grad_input=d_output)
        aten.tanh_backward.grad_input(d_cell * admit, update, grad_input=d_update)
        if forget:
            aten.sigmoid_backward.grad_input(d_cell * carried, forget[0], grad_input=d_forget[0])
            d_cell.mul_(forget[0])
        return d_gates, None, None if carried is None else d_cell


def lstm_cell(gates: Tensor, size: int, carried: Tensor | None) -> tuple[Tensor, Tensor]:
    """The hidden state and the cell, as `LstmCell` describes."""
    if gates.is_cuda:
        admit, output, update, *forget = gates.split(size, 1)
        # The kernel of `nn.LSTMCell`, which adds two sets of gates and has them in another order.
        gates = torch.cat([admit, forget[0] if forget else torch.full_like(admit, OPEN_GATE), update, output], 1)
        before = torch.zeros_like(admit) if carried is None else carried
        hidden, cell, _ = aten._thnn_fused_lstm_cell.default(gates, torch.zeros_like(gates), before)
    else:
        hidden, cell = LstmCell.apply(gates, size, carried)
    return hidden, cell


def split_groups(padded: Tensor, layout: Layout) -> list[Tensor]:
    """Each group is [sample, row, column]."""
    sizes = [samples * width for samples, width in layout.shapes]
    # Even for one group, `split` would copy its gradient and `cat` its values.
    groups = padded.split(sizes) if len(sizes) > 1 else [padded]
    return [group.unflatten(0, shape) for group, shape in zip(groups, layout.shapes, strict=True)]


def pad(x: Tensor, layout: Layout) -> list[Tensor]:
    return split_groups(gather(x, layout.to_padded), layout)


def unpad(groups: list[Tensor], layout: Layout) -> Tensor:
    rows = [group.flatten(0, 1) for group in groups]
    return gather(torch.cat(rows) if len(rows) > 1 else rows[0], layout.to_packed)


def attend(
    queries: list[Tensor], keys: list[Tensor], values: list[Tensor], memory: Layout | None, heads: int, scale: float
) -> list[Tensor]:
    """Over padded groups. Without the keys' layout it is causal, which hides their padding too."""
    masks = [as_tensor(mask) for mask in memory.masks] if memory else [None] * len(queries)
    results = []
    for *parts, mask in zip(queries, keys, values, masks, strict=True):
        by_head = [part.unflatten(2, (heads, -1)).transpose(1, 2) for part in parts]
        attended = scaled_dot_product_attention(*by_head, mask, is_causal=mask is None, scale=scale)
        results.append(attended.transpose(1, 2).flatten(2))
    return results
