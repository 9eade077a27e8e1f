"""Fused AdamW, lazy in the embedding tables. Each process sums and updates its own share of every weight."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from multiprocessing.synchronize import Barrier

import torch
from torch import Tensor
from torch.nn.utils import get_total_norm
from torch.optim.adam import adam

from packing import Ints
from saved_model import SavedModel
from weights import SharedWeights


@dataclass(frozen=True)
class Share:
    values: Tensor
    # [process, ...]
    gradients: Tensor
    first: Tensor
    second: Tensor
    # A copy of the count of steps, which the fused kernel reads on its own device.
    steps: Tensor
    decays: bool
    # Of a table's rows.
    is_used: Tensor | None


class Adam(ABC):
    def __init__(self, saved: SavedModel, weights: SharedWeights, process: int, processes: int) -> None:
        def share_of(values: Tensor, gradients: Tensor, decays: bool, is_used: Tensor | None = None) -> Share:
            own = slice(len(values) * process // processes, len(values) * (process + 1) // processes)
            if is_used is not None:
                # The commonest words come first, so halves would not be used alike.
                own = slice(process, None, processes)
                is_used = is_used[own]
            first, second = values.new_zeros(2, *values[own].shape)
            return Share(values[own], gradients[:, own], first, second, values.new_zeros(()), decays, is_used)

        self.config = saved.config
        self.shares = [share_of(block.values, block.gradients, block.decays) for block in weights.blocks]
        self.shares += [share_of(own.values, own.gradients, True, own.is_used) for own in weights.tables.values()]
        self.clip_norm: float = self.config["clipNorm"] or float("inf")
        self.steps = 0

    @abstractmethod
    def step(self) -> None:
        """Updates the weights and clears their gradients."""

    def update(self, shares: list[Share], excess: Tensor) -> None:
        """The shares decay alike, and have the gradients of one process, which are divided by `excess`."""
        config = self.config
        adam(
            params=[share.values for share in shares],
            grads=[share.gradients[0] for share in shares],
            exp_avgs=[share.first for share in shares],
            exp_avg_sqs=[share.second for share in shares],
            max_exp_avg_sqs=[],
            state_steps=[share.steps for share in shares],
            fused=True,
            grad_scale=excess,
            decoupled_weight_decay=True,
            amsgrad=False,
            beta1=0.9,
            beta2=0.999,
            lr=config["learningRate"] * min(1, self.steps / max(1, config["warmupSteps"])),
            weight_decay=config["weightDecay"] if shares[0].decays else 0,
            eps=1e-8,
            maximize=False,
        )


class CpuAdam(Adam):
    def __init__(
        self, saved: SavedModel, weights: SharedWeights, process: int, barrier: Barrier, squares: Tensor
    ) -> None:
        """`squares` is shared, and has a place for the square of the norm of each process's share."""
        super().__init__(saved, weights, process, len(squares))
        self.process, self.barrier, self.squares = process, barrier, squares

    def step(self) -> None:
        self.steps += 1
        self.barrier.wait()
        sums = [take_sum(share) for share in self.shares]
        self.squares[self.process] = sum(float(gradient.view(-1) @ gradient.view(-1)) for gradient, _ in sums)
        self.barrier.wait()
        excess = torch.tensor(max(1.0, float(self.squares.sum().sqrt()) / self.clip_norm))
        for share, (gradient, rows) in zip(self.shares, sums, strict=True):
            whole = [share.values, share.first, share.second]
            values, first, second = used = whole if rows is None else [gather_rows(part, rows) for part in whole]
            self.update([replace(share, values=values, gradients=gradient[None], first=first, second=second)], excess)
            if rows is None:
                share.gradients.zero_()
            else:
                for part, updated in zip(whole, used, strict=True):
                    part.numpy()[rows] = updated.numpy()


class CudaAdam(Adam):
    """To list the used rows would wait for the card. So it updates whole tables, and puts the other rows back."""

    def __init__(self, saved: SavedModel, weights: SharedWeights) -> None:
        super().__init__(saved, weights, process=0, processes=1)
        self.gradients = [share.gradients for share in self.shares]
        self.marks: list[Tensor] = []
        self.lazy: list[Tensor] = []
        for share in self.shares:
            if share.is_used is not None:
                self.marks += [share.is_used[:, None]] * 3
                self.lazy += [share.values, share.first, share.second]
        self.before = [torch.empty_like(part) for part in self.lazy]

    def step(self) -> None:
        self.steps += 1
        excess = (get_total_norm(self.gradients) / self.clip_norm).clamp_(min=1)
        torch._foreach_copy_(self.before, self.lazy)
        for decays in (True, False):
            self.update([share for share in self.shares if share.decays == decays], excess)
        for is_used, part, before in zip(self.marks, self.lazy, self.before, strict=True):
            torch.where(is_used, part, before, out=part)
        torch._foreach_zero_(self.gradients)
        for is_used in self.marks[::3]:
            is_used.zero_()


def gather_rows(table: Tensor, rows: Ints) -> Tensor:
    # `index_select` would first copy the whole of a strided table.
    return torch.from_numpy(table.numpy()[rows])


def take_sum(share: Share) -> tuple[Tensor, Ints | None]:
    """The sum of all processes' gradients, and for a table the rows that it is of, which are cleared."""
    if share.is_used is None:
        rows, (total, *others) = None, share.gradients
    else:
        rows = share.is_used.numpy().nonzero()[0]
        total, *others = [gather_rows(gradient, rows) for gradient in share.gradients]
        share.gradients.numpy()[:, rows] = 0
        share.is_used.zero_()
    for other in others:
        total += other
    return total, rows
