"""Saves named NumPy arrays in one checksummed file, and memory-maps them.

An array file never changes. It holds the arrays' bytes, each aligned, then a JSON directory, the
directory's length, and a CRC-32 of all that. One file means one descriptor, and a reader that has
opened it survives its deletion. The checksum is computed while writing, and is part of the file,
so every link or copy has it.
"""

import json
import mmap
import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from zlib_ng.zlib_ng import crc32

from catalog.support.arrays import Array

_ALIGNMENT = 64
_CHECKSUM_SIZE = 4
_READ_BUFFER_BYTES = 2**18


def save_arrays(path: Path, arrays: Iterable[tuple[str, Array]]) -> None:
    """Write an array file, holding only one array in memory at a time.

    Consecutive arrays with the same name are concatenated, with the dtype of the first.
    """
    directory: dict[str, list[Any]] = {}
    checksum = 0
    with path.open("xb") as file:

        def write(data: bytes | memoryview) -> None:
            nonlocal checksum
            checksum = crc32(data, checksum)
            file.write(data)

        for name, array in arrays:
            if name not in directory:
                write(bytes(-file.tell() % _ALIGNMENT))
                directory[name] = [array.dtype.str, 0, file.tell()]
            assert name == next(reversed(directory))
            directory[name][1] += len(array)
            write(np.ascontiguousarray(array, directory[name][0]).data)
            del array
        listing = json.dumps(directory).encode()
        write(listing + len(listing).to_bytes(8))
        file.write(checksum.to_bytes(_CHECKSUM_SIZE))


def load_arrays(path: Path) -> dict[str, Array]:
    """Memory-map an array file, without verifying its checksum.

    Raises `OSError` or `ValueError` if the file is missing or truncated.
    """
    with path.open("rb") as file:
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    end = -8 - _CHECKSUM_SIZE
    directory = json.loads(data[end - int.from_bytes(data[end : end + 8]) : end])
    return {name: np.frombuffer(data, *entry) for name, entry in directory.items()}


def stored_checksum(path: Path) -> int:
    """The checksum that `save_arrays` wrote."""
    with path.open("rb") as file:
        file.seek(-_CHECKSUM_SIZE, os.SEEK_END)
        return int.from_bytes(file.read())


def actual_checksum(path: Path) -> int:
    """The checksum recomputed from the file's content. A bad disk raises `OSError`."""
    checksum, left = 0, path.stat().st_size - _CHECKSUM_SIZE
    buffer = memoryview(bytearray(_READ_BUFFER_BYTES))
    with path.open("rb") as file:
        while left > 0 and (size := file.readinto(buffer[:left])):
            checksum, left = crc32(buffer[:size], checksum), left - size
    return checksum


def link_or_copy(source: Path, folder: Path) -> None:
    """Hard-link an immutable file into a folder, or copy it if the file system cannot link."""
    try:
        os.link(source, folder / source.name)
    except OSError:
        shutil.copyfile(source, folder / source.name)
