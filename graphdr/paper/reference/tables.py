"""Where the reference lives, and how its tables are read."""

from pathlib import Path

import pandas as pd

CHECKOUT = Path(__file__).parents[3]
REFERENCE = CHECKOUT / "data" / "reference"


def read_table(folder: Path, name: str) -> pd.DataFrame:
    path = folder / f"{name}.csv"
    if not path.is_file():
        maker = "bench" if name.startswith("benchmarks/") else "reference" if folder == REFERENCE else "paper"
        raise FileNotFoundError(f"{path} does not exist; run `make {maker}` first.")
    table = pd.read_csv(
        path, keep_default_na=False, na_values=[""], dtype={"dataset": str, "fingerprint": str}
    )
    return table.replace(r"^'(?=\s*[-=+@])", "", regex=True)  # that mark is only for spreadsheets
