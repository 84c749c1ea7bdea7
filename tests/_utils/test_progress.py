import io
import threading
from functools import partial

import numpy as np
import pytest

import graphdr as gd
from graphdr._utils import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(("screen", "is_shown"), [(Terminal, True), (io.StringIO, False)])
def test_the_solver_shows_progress_on_a_terminal_alone(screen, is_shown, monkeypatch):
    monkeypatch.setattr("sys.stderr", stderr := screen())
    monkeypatch.setattr(progress, "_bar", partial(progress._bar, delay=0))
    threads = set(threading.enumerate())
    gd.eigenbasis(gd.Graph.from_edges(np.random.default_rng(0).integers(1000, size=(9000, 2))), 4)
    assert ("Eigenvectors, pass 2" in stderr.getvalue()) == is_shown
    assert set(threading.enumerate()) <= threads
