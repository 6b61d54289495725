import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import polydens

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="session")
def penguins_file():
    return ROOT / "docs/data/penguins.csv"


@pytest.fixture
def penguins(penguins_file):
    return pd.read_csv(penguins_file)


@pytest.fixture(scope="session")
def model(penguins_file):
    return polydens.Density().fit(pd.read_csv(penguins_file))


@pytest.fixture(scope="session")
def curve():
    """Rows of x, and of y about 2x with a deviation of 1 + x."""
    rng = np.random.default_rng(1)
    x = rng.uniform(0, 3, 1500)
    rows = np.column_stack([x, rng.normal(2 * x, 1 + x)])
    rows.flags.writeable = False
    return rows


@pytest.fixture
def command(tmp_path):
    """Runs the installed command in a fresh folder, and reads any table that it prints."""

    def run(*arguments):
        program = Path(sys.executable).with_name("polydens")
        done = subprocess.run(
            [program, *map(str, arguments)],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        if done.stdout:
            return pd.read_csv(io.StringIO(done.stdout), float_precision="round_trip")

    return run
