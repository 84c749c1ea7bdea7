"""Progress bars, which appear only on a terminal and only once the work has taken a while."""

from collections.abc import Iterable
from functools import partial
from typing import Any, TypeVar

from tqdm import tqdm

T = TypeVar("T")


class _Bar(tqdm):  # type: ignore[type-arg]
    monitor_interval = 0  # or even a hidden bar would leave a thread in the caller's program


_bar = partial(_Bar, disable=None, leave=False, delay=1)


def tracked(steps: Iterable[T], label: str) -> Iterable[T]:
    return _bar(steps, label)


def counter(label: str, total: int) -> Any:
    """Return a bar to use in a `with` block, for work that reports each step through `update`."""
    return _bar(desc=label, total=total)
