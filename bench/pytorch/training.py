"""One step of training."""

import torch
from torch import nn

LEARNING_RATE = 0.001
MAX_GRADIENT_NORM = 5.0


class Trainer:
    def __init__(self, model: nn.Module) -> None:
        self.model = model
        self.sparse = [part.weight for part in model.modules() if isinstance(part, nn.Embedding) and part.sparse]
        self.dense = [weight for weight in model.parameters() if not any(weight is other for other in self.sparse)]
        self.optimizers = [torch.optim.Adam(self.dense, lr=LEARNING_RATE)]
        if self.sparse:
            self.optimizers.append(torch.optim.SparseAdam(self.sparse, lr=LEARNING_RATE))

    def step(self, batch: object) -> float:
        self.model.zero_grad()
        loss = self.model(batch)
        loss.backward()
        self.clip_gradients()
        for optimizer in self.optimizers:
            optimizer.step()
        return float(loss.item())

    def clip_gradients(self) -> None:
        if not self.sparse:
            nn.utils.clip_grad_norm_(self.dense, MAX_GRADIENT_NORM)
            return
        # clip_grad_norm_ cannot take the norm of a sparse gradient, so its two halves are called apart.
        for weight in self.sparse:
            weight.grad = weight.grad.coalesce()
        gradients = [weight.grad for weight in self.dense] + [weight.grad.values() for weight in self.sparse]
        nn.utils.clip_grads_with_norm_(self.dense + self.sparse, MAX_GRADIENT_NORM, nn.utils.get_total_norm(gradients))
