"""Fused AdamW, lazy in the embedding tables. Each process sums and updates its own share of every weight."""

from dataclasses import dataclass

import torch
from torch import Tensor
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
    decays: bool
    # Of a table's rows.
    is_used: Tensor | None


class Adam:
    def __init__(self, saved: SavedModel, weights: SharedWeights, process: int, processes: int) -> None:
        def share_of(values: Tensor, gradients: Tensor, decays: bool, is_used: Tensor | None = None) -> Share:
            own = slice(len(values) * process // processes, len(values) * (process + 1) // processes)
            if is_used is not None:
                # The commonest words come first, so halves would not be used alike.
                own = slice(process, None, processes)
                is_used = is_used[own]
            first, second = torch.zeros(2, *values[own].shape)
            return Share(values[own], gradients[:, own], first, second, decays, is_used)

        self.config = saved.config
        self.shares = [share_of(block.values, block.gradients, block.decays) for block in weights.blocks]
        self.shares += [share_of(own.values, own.gradients, True, own.is_used) for own in weights.tables.values()]
        self.sums: list[tuple[Tensor, Ints | None]] = []
        self.steps = 0

    def sum_gradients(self) -> float:
        """Returns the square of the norm of this process's share."""
        self.sums = [take_sum(share) for share in self.shares]
        return sum(float(gradient.view(-1) @ gradient.view(-1)) for gradient, _ in self.sums)

    def update(self, norm: float) -> None:
        """`norm` is that of all shares."""
        self.steps += 1
        config = self.config
        excess = torch.tensor(max(1.0, norm / (config["clipNorm"] or float("inf"))))
        for share, (gradient, rows) in zip(self.shares, self.sums, strict=True):
            whole = [share.values, share.first, share.second]
            values, first, second = used = whole if rows is None else [gather_rows(part, rows) for part in whole]
            adam(
                params=[values],
                grads=[gradient],
                exp_avgs=[first],
                exp_avg_sqs=[second],
                max_exp_avg_sqs=[],
                state_steps=[torch.tensor(self.steps - 1.0)],
                fused=True,
                grad_scale=excess,
                decoupled_weight_decay=True,
                amsgrad=False,
                beta1=0.9,
                beta2=0.999,
                lr=config["learningRate"] * min(1, self.steps / max(1, config["warmupSteps"])),
                weight_decay=config["weightDecay"] if share.decays else 0,
                eps=1e-8,
                maximize=False,
            )
            if rows is None:
                share.gradients.zero_()
            else:
                for part, updated in zip(whole, used, strict=True):
                    part.numpy()[rows] = updated.numpy()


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
