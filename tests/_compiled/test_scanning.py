import numpy as np

from graphdr._compiled import scanning
from graphdr._compiled.compiling import jit


@jit
def scan(values, chosen, start, floor):
    return (
        scanning.peak(values),
        scanning.peak_among(values, chosen),
        scanning.marks(values, start, floor),
        scanning.first_at_least(values, floor),
    )


def test_scans_agree_with_numpy_at_every_length():
    rng = np.random.default_rng(0)
    for n in range(1, 200):
        values = np.append(rng.choice([-np.inf, *range(40)], n), np.inf)[:-1]  # reading on would show
        chosen, floor = rng.integers(n, size=n), float(rng.integers(30, 42))
        for start in range(0, n, scanning.WORD):
            peak, among, marks, first = scan(values, chosen, start, floor)
            assert (peak, among, first) == (values.max(), values[chosen].max(), np.argmax(values >= floor))
            marked = np.flatnonzero(values[start : start + scanning.WORD] >= floor)
            assert marks % 2**64 == sum(1 << bit for bit in marked.tolist())
