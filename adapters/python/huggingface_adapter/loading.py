"""Opens a model's parts, and words the failures for the user."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError

# JSON, and the objects of libraries whose types are not checked here.
Json = dict[str, Any]
Untyped = Any

HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*")


class RefusalError(Exception):
    """Its message is for the user, and needs no traceback."""


class NotFiniteError(Exception):
    """The model's numbers have overflowed."""


@dataclass(frozen=True)
class Source:
    """A name on the hub, or a folder."""

    name: str
    # Never None, with which transformers would ask on our stream of requests.
    trusts_code: bool

    def load(self, loader: Untyped, **options: Untyped) -> Untyped:
        # Otherwise transformers explains how names on the hub are spelled.
        if not (HUB_NAME.fullmatch(self.name) or Path(self.name).is_dir()):
            raise RefusalError(f"There is no folder {self.name}, and that is no name on the hub.")
        try:
            return loader.from_pretrained(self.name, trust_remote_code=self.trusts_code, **options)
        except (OSError, ValueError, ImportError, SafetensorError) as error:
            if "trust_remote_code" in str(error):
                advice = "Read that code, and then pass --trust-remote-code."
                raise RefusalError(f"{self.name} needs to run Python code that comes with it. {advice}") from error
            # Some messages go on to list every architecture.
            raise RefusalError(f"{self.name} cannot be loaded: {str(error).strip().splitlines()[0]}") from error

    def config(self, **options: Untyped) -> Untyped:
        return self.load(transformers.AutoConfig, **options)

    def tokenizer(self) -> Untyped:
        try:
            tokenizer = self.load(transformers.AutoTokenizer)
        except TypeError:
            # CodeT5 lists these in a form that transformers 5 rejects. They stay in its vocabulary.
            tokenizer = self.load(transformers.AutoTokenizer, additional_special_tokens=[])
        # Without its files, transformers makes up a tokenizer to which every word is unknown.
        if len(tokenizer) <= len(tokenizer.all_special_ids) + 1:
            raise RefusalError(f"{self.name} has no tokenizer. Save one beside the model, with save_pretrained.")
        if tokenizer.pad_token is None:
            tokenizer.pad_token = tokenizer.eos_token
        return tokenizer

    def model(self, head: str, **options: Untyped) -> tuple[Untyped, list[str]]:
        """With the weights that it lacks, which transformers fills with random numbers."""
        model, report = self.load(getattr(transformers, head), output_loading_info=True, **options)
        return model, sorted(key for key in report["missing_keys"] if "pooler" not in key)


def is_decoder(config: Untyped) -> bool:
    """BERT has a class for causal modelling too, so an encoder is told by its class for masks."""
    if config.is_encoder_decoder:
        return False
    if any("CausalLM" in name or "LMHead" in name for name in config.architectures or []):
        return True
    kind = type(config)
    return kind in transformers.MODEL_FOR_CAUSAL_LM_MAPPING and kind not in transformers.MODEL_FOR_MASKED_LM_MAPPING


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


def describe_device(device: Untyped) -> str:
    name = torch.cuda.get_device_name(device) if device.type == "cuda" else device.type.upper()
    return f"PyTorch {torch.__version__} ({name})"
