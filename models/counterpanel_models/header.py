"""Reads a GGUF header without loading the model.

The gguf package builds an array for every vocabulary entry, which takes seconds; this skips them.
"""

import math
import mmap
import struct
from dataclasses import dataclass
from pathlib import Path

from counterpanel_models.errors import InputError

_SCALARS = {0: "B", 1: "b", 2: "H", 3: "h", 4: "I", 5: "i", 6: "f", 7: "?", 10: "Q", 11: "q", 12: "d"}
_STRING, _ARRAY = 8, 9
_LONGEST_KEPT_ARRAY = 1024
_LENGTH = struct.Struct("<Q")


@dataclass(frozen=True)
class Header:
    metadata: dict[str, object]
    """A long array is replaced by its length."""
    parameters: int
    file_bytes: int


class _Truncated(Exception):
    pass


class _Reader:
    def __init__(self, data: mmap.mmap) -> None:
        self.data = data
        self.offset = 4

    def skip(self, size: int) -> int:
        start = self.offset
        self.offset += size
        if self.offset > len(self.data):
            raise _Truncated
        return start

    def scalar(self, code: str) -> object:
        return struct.unpack_from("<" + code, self.data, self.skip(struct.calcsize(code)))[0]

    def integer(self, code: str) -> int:
        size = struct.calcsize(code)
        start = self.skip(size)
        return int.from_bytes(self.data[start : start + size], "little")

    def string(self) -> str:
        start = self.skip(self.integer("Q"))
        return self.data[start : self.offset].decode(errors="replace")

    def value(self, kind: int) -> object:
        if kind == _STRING:
            return self.string()
        if kind != _ARRAY:
            return self.scalar(_SCALARS[kind])
        element, count = self.integer("I"), self.integer("Q")
        if element == _ARRAY:
            raise ValueError("nested array")
        if count <= _LONGEST_KEPT_ARRAY:
            return [self.value(element) for _ in range(count)]
        if element != _STRING:
            self.skip(count * struct.calcsize(_SCALARS[element]))
            return count
        for _ in range(count):
            self.skip(_LENGTH.unpack_from(self.data, self.skip(8))[0])
        return count


def read_header(path: Path) -> Header:
    try:
        with path.open("rb") as file:
            magic = file.read(4)
            if not magic:
                raise InputError(f"The model file {path} is empty. Download it again.")
            if magic != b"GGUF":
                raise InputError(f"{path} is not a GGUF file. Choose a model in GGUF format.")
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
                return _parse(_Reader(data))
    except FileNotFoundError:
        raise InputError(f"The model file {path} does not exist. Check the path.") from None
    except OSError as error:
        raise InputError(f"The model file {path} cannot be read: {error.strerror}.") from None
    except _Truncated:
        raise InputError(f"The model file {path} is truncated. Download it again.") from None
    except (KeyError, ValueError):
        raise InputError(f"The model file {path} has a damaged header. Download it again.") from None


def _parse(reader: _Reader) -> Header:
    if reader.integer("I") not in (2, 3):
        raise ValueError("unknown version")
    tensors, keys = reader.integer("Q"), reader.integer("Q")
    metadata = {reader.string(): reader.value(reader.integer("I")) for _ in range(keys)}
    parameters = 0
    last_offset, last_kind, last_elements = 0, 0, 0
    for _ in range(tensors):
        reader.string()
        dimensions = reader.integer("I")
        if dimensions > 4:
            raise ValueError("too many dimensions")
        elements = math.prod(reader.integer("Q") for _ in range(dimensions))
        kind, offset = reader.integer("I"), reader.integer("Q")
        parameters += elements
        if offset >= last_offset:
            last_offset, last_kind, last_elements = offset, kind, elements
    alignment = metadata.get("general.alignment", 32)
    if not isinstance(alignment, int) or alignment < 1:
        raise ValueError("bad alignment")
    if tensors:
        reader.skip(-reader.offset % alignment + last_offset + _tensor_bytes(last_kind, last_elements))
    return Header(metadata, parameters, len(reader.data))


def _tensor_bytes(kind: int, elements: int) -> int:
    from gguf.constants import GGML_QUANT_SIZES

    sizes = {int(known): size for known, size in GGML_QUANT_SIZES.items()}
    # A quantisation newer than the gguf package still takes a bit a weight.
    block, block_bytes = sizes.get(kind, (8, 1))
    return elements // block * block_bytes
