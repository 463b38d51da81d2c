"""The array types and helpers that the solver and the games share."""

from collections.abc import Hashable, Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

# Weights are int64 while they fit and Python integers after, so the dtype is left open.
Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]

WIDE = 16  # long integers in a row; from here on it pays to look for rows that repeat

# glibc keeps only as much freed memory as twice the largest block freed so far. Without this
# block, each batch of trials faults its pages in anew, which nearly doubles the time.
np.empty(2**21, np.uint8)


def whole_dtype(bound: int) -> Any:
    """A dtype for whole numbers up to `bound`. NumPy's int64 would overflow silently."""
    return np.int64 if bound < 2**63 else object


def repeated_rows(rows: Array) -> tuple[Array, Array]:
    """As `distinct_rows` for long integers, where rows are alike only if one copies the other.

    So it compares where the numbers are stored, and never reads them.
    """
    stored = np.frombuffer(rows.tobytes(), f"V{rows[0].nbytes}")
    return alike(stored.tolist())


def alike(keys: Iterable[Hashable]) -> tuple[Array, Array]:
    """Where each different key first stands, and which of those each key is."""
    numbers: dict[Hashable, int] = {}
    which = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
    return np.unique(which, return_index=True)[1], which


def ranks(rows: Array) -> Array:
    """For each entry, how many different entries of its row are smaller."""
    rough = rows
    if rows.dtype == object:  # long integers are slow to compare, so floats do most of the sorting
        try:
            rough = rows.astype(float)
        except OverflowError:
            rough = (rows >> (int(abs(rows).max()).bit_length() - 1000)).astype(float)
    lines = np.arange(len(rows))[:, None]
    order = np.ascontiguousarray(rough).argsort(axis=1)
    ordered = rough[lines, order]
    rises = ordered[:, 1:] != ordered[:, :-1]
    if rows.dtype == object:
        ordered = rows[lines, order]
        hidden = np.zeros_like(rises)
        np.not_equal(ordered[:, 1:], ordered[:, :-1], out=hidden, where=~rises)
        for line in np.flatnonzero(hidden.any(axis=1)):
            again = ordered[line].argsort(kind="stable")
            order[line], exact = order[line, again], ordered[line, again]
            rises[line] = exact[1:] != exact[:-1]
    found = np.zeros(rows.shape, np.int64)
    found[lines, order[:, 1:]] = rises.cumsum(axis=1)
    return found


def distinct_rows(rows: Array) -> tuple[Array, Array]:
    """Where each different row first stands, and which of those each row is."""
    count, width = rows.shape
    if count <= 1 or width == 0:
        return np.zeros(min(count, 1), np.intp), np.zeros(count, np.intp)
    if rows.dtype == bool and width == 1:  # most goals: met or not
        column = rows[:, 0]
        low, high = column.argmin(), column.argmax()
        if low == high:
            return np.zeros(1, np.intp), np.zeros(count, np.intp)
        return np.array([low, high]), column.astype(np.intp)
    columns = np.ascontiguousarray(rows.T)
    lows, highs = columns.min(axis=1).tolist(), columns.max(axis=1).tolist()
    room, strides = 1, []
    for low, high in zip(lows, highs, strict=True):
        strides.append(room)
        room *= high - low + 1
        if room >= 2**62:
            rows = np.ascontiguousarray(rows)
            keys = rows.view(f"V{width * rows.itemsize}").ravel()
            break
    else:
        keys = np.zeros(count, np.int64)
        for column, low, high, stride in zip(columns, lows, highs, strides, strict=True):
            if high > low:
                keys += np.subtract(column, low, dtype=np.int64) * stride
    if room > 8 * count:
        _, first, which = np.unique(keys, return_index=True, return_inverse=True)
        return first, which
    # Few possible keys: a table of them is quicker than sorting.
    place = np.full(room, count)
    np.minimum.at(place, keys, np.arange(count))
    used = place < count
    return place[used], (used.cumsum() - 1)[keys]
