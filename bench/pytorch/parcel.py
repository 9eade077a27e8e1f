"""Takes a packed batch to a card in one transfer, where each of its dozens of arrays would need one."""

import pickle
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Generic, TypeAlias, cast

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from network import Batch

# In bytes. The attention kernels read a mask in vectors, and do not check where it starts.
ALIGNMENT = 64
DTYPES = {"int64": torch.int64, "float32": torch.float32}
# An array's type, and its shape, strides and offset in elements.
Place: TypeAlias = tuple[str, tuple[int, ...], tuple[int, ...], int]


@dataclass(frozen=True)
class Parcel(Generic[Batch]):
    # The pickled batch, with a `Place` for each array.
    outline: bytes
    arrays: NDArray[np.uint8] | Tensor

    def pin_memory(self) -> "Parcel[Batch]":
        """`DataLoader` calls this, in a thread of its own."""
        return replace(self, arrays=torch.as_tensor(self.arrays).pin_memory())

    def unwrap(self, device: torch.device) -> Batch:
        """The batch, with a tensor on the device for each array."""
        sent = torch.as_tensor(self.arrays).to(device, non_blocking=True)
        return cast("Batch", Unwrapper(self.outline, sent).load())


class Wrapper(pickle.Pickler):
    def __init__(self, outline: BytesIO) -> None:
        super().__init__(outline)
        self.arrays = bytearray()

    def persistent_id(self, value: object) -> Place | None:
        if not isinstance(value, np.ndarray):
            return None
        array, offset = value.copy(order="C"), len(self.arrays)
        self.arrays += array.tobytes() + bytes(-array.nbytes % ALIGNMENT)
        strides = tuple(stride // array.itemsize for stride in array.strides)
        return array.dtype.name, array.shape, strides, offset // array.itemsize


class Unwrapper(pickle.Unpickler):
    def __init__(self, outline: bytes, arrays: Tensor) -> None:
        super().__init__(BytesIO(outline))
        self.views = {name: arrays.view(dtype) for name, dtype in DTYPES.items()}

    def persistent_load(self, place: Place) -> Tensor:
        dtype, shape, strides, offset = place
        return self.views[dtype].as_strided(shape, strides, offset)


def wrap(batch: Batch) -> Parcel[Batch]:
    outline = BytesIO()
    wrapper = Wrapper(outline)
    wrapper.dump(batch)
    return Parcel(outline.getvalue(), np.frombuffer(wrapper.arrays, np.uint8))
