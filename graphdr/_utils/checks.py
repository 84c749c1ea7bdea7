"""Checks on the numbers that users pass in."""

import math
import numbers
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

LARGEST = 1e100  # squares of such numbers, summed over any run, stay finite


def whole(name: str, value: Any, low: int, high: float = math.inf) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or not low <= int(value) <= high:
        span = f"of at least {low}" if high == math.inf else f"from {low} to {high:,}"
        raise ValueError(f"{name}={value!r} must be a whole number {span}.")
    return int(value)


def non_negative(name: str, value: Any) -> float:
    if not isinstance(value, numbers.Real) or not 0 <= float(value) <= LARGEST:
        raise ValueError(f"{name}={value!r} must be a number from 0 to {LARGEST:g}.")
    return float(value)


def positive(name: str, value: Any) -> float:
    if not isinstance(value, numbers.Real) or not 1 / LARGEST <= float(value) <= LARGEST:
        raise ValueError(f"{name}={value!r} must be a positive number, at most {LARGEST:g}.")
    return float(value)


def number(name: str, value: Any) -> float:
    """Return `value` as a finite float. Text is refused, even if it spells a number."""
    try:
        if math.fabs(value) <= LARGEST:
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise ValueError(f"{name} is {value!r}; it must be a finite number, at most {LARGEST:g} in size.")


def in_order(values: Any) -> Any:
    """Return an array or a list of values that are paired with others by position."""
    if isinstance(values, Mapping | set | frozenset):
        raise ValueError("Items and rewards are paired by position, so pass lists, not a dict or a set.")
    return (
        values
        if hasattr(values, "shape") or isinstance(values, list) or not isinstance(values, Iterable)
        else list(values)
    )


def finite(name: str, values: Any, dimensions: int) -> np.ndarray:
    """Return `values` as a float64 array, or name the first row that holds anything but a finite number."""
    array = np.asarray(values)
    if array.ndim != dimensions:
        raise ValueError(f"{name} has shape {array.shape}; it must have {dimensions} dimension(s).")
    if (
        array.dtype.kind not in "biuf"
        or not -LARGEST <= float(array.min(initial=0)) <= float(array.max(initial=0)) <= LARGEST
    ):
        for position, value in np.ndenumerate(np.asarray(values, dtype=object)):
            number(f"A value in row {position[0]} of {name}", value)
    return np.ascontiguousarray(array, dtype=np.float64)
