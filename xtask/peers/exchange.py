"""Reads the tables that the benchmarks hand to the peers, so that all see the same cells."""

import json
from pathlib import Path

import pandas as pd


def read_tables(path: str) -> dict[str, pd.DataFrame]:
    """The file maps each table's name to its columns, each of `numbers` or `labels`."""
    types = {"numbers": "float64", "labels": "str"}
    return {
        name: pd.DataFrame(
            {
                column["name"]: pd.Series(column["cells"], dtype=types[column["kind"]])
                for column in columns
            }
        )
        for name, columns in json.loads(Path(path).read_text(encoding="utf-8")).items()
    }
