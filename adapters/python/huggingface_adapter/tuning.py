"""Fine-tuning by transformers' Trainer, a step at a time.

treemill sends each batch with its learning rate, and between steps it asks for answers or for a save. So the order, the
schedule, validation and the choice of the best epoch are those of its other models. The Trainer's data loader is the
loop that reads those requests.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

import torch
import transformers
from safetensors.torch import load_file, save_file

from huggingface_adapter.loading import Json, NotFiniteError, RefusalError, Untyped
from huggingface_adapter.network import Network

# treemill ends the run.
ENDLESS = 10**9


class Tuner(transformers.Trainer):
    def __init__(self, network: Network, options: Json, scratch: str, uses_cpu: bool) -> None:
        if options["bfloat16"] and not (uses_cpu or transformers.utils.is_torch_bf16_gpu_available()):
            raise RefusalError("This GPU has no bfloat16. Leave that key out.")
        arguments = transformers.TrainingArguments(
            output_dir=scratch,
            max_steps=ENDLESS,
            gradient_accumulation_steps=options["batchParts"],
            weight_decay=options["weightDecay"],
            max_grad_norm=options["clipNorm"] or 0,
            bf16=options["bfloat16"],
            use_cpu=uses_cpu,
            lr_scheduler_type="constant",
            save_strategy="no",
            logging_strategy="no",
            report_to="none",
            disable_tqdm=True,
        )
        # The Trainer turns the cache off in the config, which is saved, and a model is slow to write without it.
        arguments.use_cache = True
        super().__init__(model=network.model, args=arguments)
        # So the Trainer divides each part's loss by the number of parts.
        self.model_accepts_loss_kwargs = False
        self.network = network
        self.options = options
        self.loss = 0.0
        self.parts: Iterator[Json] = iter(())
        self.create_optimizer()

    def get_train_dataloader(self) -> Iterator[Json]:
        return self.parts

    def parts_of(self, step: Json) -> Iterator[Json]:
        """Once they have been taken and the next is asked for, the step is done, and `loss` is its mean."""
        # Dropout then depends on the step alone, so a checkpoint needs no random state.
        torch.manual_seed(step["seed"])
        for group in self.optimizer.param_groups:
            group["lr"] = step["learningRate"]
        self.loss = 0.0
        # Parts of like length need little padding.
        samples = sorted(step["samples"], key=lambda sample: len(str(sample["input"])))
        size, count = len(samples), self.options["batchParts"]
        for part in range(count):
            yield {"samples": samples[size * part // count : size * (part + 1) // count], "size": size}

    def compute_loss(self, model: Untyped, inputs: Json, *_: Untyped, **__: Untyped) -> Untyped:
        if not inputs["samples"]:
            return torch.zeros((), device=self.args.device, requires_grad=True)
        # The model casts its own forward pass, but vectors come from a part of it.
        with self.accelerator.autocast():
            loss = self.losses_of(inputs["samples"]).sum() / inputs["size"]
        self.loss += loss.item()
        return loss * self.options["batchParts"]

    def losses_of(self, samples: list[Json]) -> Untyped:
        network, device = self.network, self.args.device
        inputs, targets = [own["input"] for own in samples], [own["target"] for own in samples]
        task = network.encoder.settings.task
        if task == "generation":
            return -network.log_probabilities(inputs, targets)
        if task == "classification":
            classes = torch.tensor([network.model.config.label2id[name] for name in targets], device=device)
            weights = torch.tensor([own["weight"] for own in samples], device=device)
            return weights * torch.nn.functional.cross_entropy(network.class_logits(inputs), classes, reduction="none")
        one, other = (torch.nn.functional.normalize(network.vectors(side), dim=-1) for side in (inputs, targets))
        groups = torch.tensor([own["group"] for own in samples], device=device)
        return contrastive_losses((one @ other.T).float() / self.options["temperature"], groups)

    def save_weights(self, folder: Path, notes: Json) -> None:
        """As `save_pretrained` does, with the notes in the header of the weights."""
        self.check_finite()
        self.network.model.save_pretrained(folder, max_shard_size="1000GB")
        self.network.encoder.tokenizer.save_pretrained(folder)
        weights, plain = folder / "model.safetensors", folder / "plain.safetensors"
        weights.replace(plain)
        save_file(load_file(plain), weights, {"format": "pt", "notes": json.dumps(notes)})
        plain.unlink()

    def tensors(self) -> Json:
        """Each once, though a model may tie some together."""
        return {**dict(self.network.model.named_parameters()), **dict(self.network.model.named_buffers())}

    def save_checkpoint(self, file: str, notes: Json) -> None:
        self.check_finite()
        tensors = {f"weights/{name}": own.detach().contiguous() for name, own in self.tensors().items()}
        for index, moments in self.optimizer.state_dict()["state"].items():
            tensors.update({f"{index}/{name}": own.contiguous() for name, own in moments.items()})
        save_file(tensors, file, {"notes": json.dumps(notes)})

    def load_checkpoint(self, file: str) -> None:
        own = self.tensors()
        moments: dict[int, Json] = {}
        for key, saved in load_file(file).items():
            owner, name = key.split("/", 1)
            if owner == "weights":
                own[name].data.copy_(saved)
            else:
                moments.setdefault(int(owner), {})[name] = saved.clone()
        self.optimizer.load_state_dict({**self.optimizer.state_dict(), "state": moments})

    def check_finite(self) -> None:
        if not all(own.isfinite().all() for own in self.network.model.parameters()):
            raise NotFiniteError


def contrastive_losses(scores: Untyped, groups: Untyped) -> Untyped:
    """InfoNCE both ways: each text must pick its match among those of the batch. Others of its group do not count."""
    matches = torch.arange(len(groups), device=scores.device)
    is_also_right = (groups[:, None] == groups) & (matches[:, None] != matches)
    scores = scores.masked_fill(is_also_right, -torch.inf)
    one, other = (torch.nn.functional.cross_entropy(own, matches, reduction="none") for own in (scores, scores.T))
    return (one + other) / 2
