"""Off-policy evaluation beside Open Bandit Pipeline (obp), and on ten million rows.

obp needs PyTorch and an older pandas, so it runs under the Python that OBP_PYTHON names. Without that,
its columns stay empty. docs/performance.md says how to install it.
"""

import contextlib
import io
import itertools
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

import graphdr as gd
from benchmarks.measuring import fastest, isolated, peak_mb
from graphdr.cli import main
from graphdr.evaluation.estimators import ESTIMATORS
from graphdr.evaluation.log import as_log
from graphdr.evaluation.rewards import RewardModel

ITEMS, POSITIONS = 34, 3  # as in the Open Bandit Dataset's campaign for men


class ByPosition:
    """A fixed policy with other probabilities at each position."""

    def __init__(self, n: int) -> None:
        self.ids = list(range(n))
        self.chances = np.random.default_rng(0).dirichlet(np.ones(n), POSITIONS).T

    def probabilities(self, candidates: list[int], position: int) -> np.ndarray:
        return self.chances[candidates, position - 1]


def obp(*tasks: list[Any]) -> list[Any]:
    """Run functions of obp_peer.py; each result is None if there is no environment for it."""
    if not (python := os.environ.get("OBP_PYTHON")):
        return [None] * len(tasks)
    command = [python, "-I", Path(__file__).with_name("obp_peer.py"), json.dumps(tasks, default=str)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def agreement() -> Iterator[dict[str, Any]]:
    """Each library reads the Open Bandit sample itself. obp is handed our reward model's predictions."""
    data = Path(os.environ.get("GRAPHDR_DATA", "data"), "obd")
    data = data if data.is_dir() else obp(["folder"])[0]
    if data is None:
        raise FileNotFoundError(
            "The Open Bandit sample comes with obp; set OBP_PYTHON (docs/performance.md)."
        )
    ours, tasks = [], []
    with tempfile.TemporaryDirectory() as folder:
        for logging, campaign in itertools.product(("random", "bts"), ("men", "women")):
            path = next(Path(data, logging, campaign).glob(f"{campaign}.csv*"))
            log = as_log(path)
            policy, model = ByPosition(len(log.ids)), RewardModel(log)
            predicted = model.levels[:, None] + model.effects[np.argsort(log.ids)].T[model.folds]
            tasks.append(["values", logging, campaign, Path(folder, f"{logging}-{campaign}.npz")])
            np.savez(tasks[-1][-1], chances=policy.chances, model=predicted)
            ours.append({name: gd.evaluate(policy, path, estimator=name) for name in ESTIMATORS})
        peers = obp(*tasks)
    for (_, logging, campaign, _), found, theirs in zip(tasks, ours, peers, strict=True):
        gap = theirs and max(abs(found[name].value / theirs[name] - 1) for name in ESTIMATORS)
        if gap and gap > 1e-9:
            raise AssertionError(f"On {logging}/{campaign}, obp gives {theirs} and we give {found}.")
        values = {name: found[name].value for name in ESTIMATORS}
        yield {"log": f"{logging}/{campaign}", **values, "largest relative difference from obp": gap}


def speed() -> Iterator[dict[str, Any]]:
    for rows in (100_000, 1_000_000):
        log, policy = _log(rows, ITEMS).drop(columns=["time", "user"]), ByPosition(ITEMS)
        seconds, found = fastest(lambda: gd.evaluate(policy, log))  # noqa: B023
        with tempfile.TemporaryDirectory() as folder:
            columns = {"action": log["item"], "position": log["position"] - 1, "pscore": log["probability"]}
            np.savez(Path(folder, "log.npz"), reward=log["reward"], chances=policy.chances, **columns)
            (theirs,) = obp(["speed", Path(folder, "log.npz")])
        if theirs:
            np.testing.assert_allclose(found.value, theirs["value"], rtol=1e-9)
        yield {
            "rows": rows,
            "ours, s": seconds,
            "obp, value alone, s": theirs and theirs["point"],
            "obp, with interval, s": theirs and theirs["interval"],
            "time over ours": theirs and theirs["interval"] / seconds,
        }


def scale() -> Iterator[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "log.csv")
        for rows in (1000, 1_000_000, 10_000_000):
            log = pa.Table.from_pandas(_log(rows, 1000))
            csv.write_csv(log, path, csv.WriteOptions(quoting_style="none"))
            for call in ("gd.evaluate", "graphdr evaluate"):
                measured = isolated("benchmarks.off_policy:measure", call, path)
                if rows > 1000:  # the first only fills Numba's cache
                    yield {"call": call, "rows": rows} | measured


def measure(call: str, path: Path) -> dict[str, float]:
    start = time.perf_counter()
    if call == "gd.evaluate":
        gd.evaluate(ByPosition(1000), path)
    else:
        with contextlib.redirect_stdout(io.StringIO()):
            assert main(["evaluate", str(path), "--out", str(path.parent)]) == 0
    return {"seconds": time.perf_counter() - start, "peak, MB": peak_mb()}


def _log(rows: int, n: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    chances, rates = rng.integers(1, 10, n), rng.uniform(0, 0.04, n)
    items = np.repeat(np.arange(n), chances)[rng.integers(chances.sum(), size=rows)]
    return pd.DataFrame(
        {
            "time": np.datetime64("2024-01-01", "s") + np.arange(rows) // POSITIONS,
            "user": rng.integers(rows // 20, size=rows // POSITIONS + 1).repeat(POSITIONS)[:rows],
            "item": items,
            "position": np.arange(rows) % POSITIONS + 1,
            "reward": (rng.random(rows) < rates[items]).astype(int),
            "probability": chances[items] / chances.sum(),
        }
    )
