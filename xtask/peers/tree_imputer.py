"""Times scikit-learn's IterativeImputer on extra trees, and scores its fills and those of polydens.

usage: tree_imputer.py TABLES MOST_ROWS

TABLES holds `train`, the `truth`, the same with `holes`, and those as polydens `filled` them. The
peer learns from the first MOST_ROWS complete rows of `train`, and from the rows with holes.
"""

import json
import sys
import warnings

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer

from exchange import read_tables
from timing import timed


def encode(column: pd.Series) -> pd.DataFrame:
    """Numbers as they are, and labels as indicators, which all lack a value at a gap."""
    if is_numeric_dtype(column):
        return column.to_frame()
    return pd.get_dummies(column, dtype=float).mask(column.isna(), axis=0)


def impute(train: pd.DataFrame, holes: pd.DataFrame) -> pd.DataFrame:
    rows = pd.concat([holes, train], ignore_index=True)
    encoded = pd.concat({name: encode(rows[name]) for name in rows}, axis=1)
    centre, scale = encoded.mean().to_numpy(), encoded.std().replace(0, 1).to_numpy()
    trees = ExtraTreesRegressor(30, min_samples_leaf=3, max_features=0.6, random_state=0)
    imputer = IterativeImputer(trees, max_iter=4, random_state=0)
    values = imputer.fit_transform((encoded.to_numpy() - centre) / scale)[: len(holes)]
    filled = pd.DataFrame(centre + scale * values, columns=encoded.columns)
    return pd.DataFrame(
        {
            name: filled[name][name]
            if is_numeric_dtype(rows[name])
            else filled[name].idxmax(axis=1)
            for name in rows
        }
    )


def miss(truth: pd.Series, guess: object) -> float:
    """The total absolute error of numbers, or the count of wrong labels."""
    misses = abs(truth - guess) if is_numeric_dtype(truth) else truth != guess
    return float(misses.sum(skipna=False))


def main(path: str, most_rows: int) -> None:
    # The rounds are few on purpose.
    warnings.simplefilter("ignore", ConvergenceWarning)
    tables = read_tables(path)
    train, truth, holes = tables["train"].dropna(), tables["truth"], tables["holes"]

    def error(filled: pd.DataFrame) -> float:
        """Relative to filling in the median or the commonest label, and averaged over columns."""
        ratios = []
        for name, known in train.items():
            hidden = holes[name].isna()
            plain = known.median() if is_numeric_dtype(known) else known.mode()[0]
            if plain_miss := miss(truth[name][hidden], plain):
                ratios.append(miss(truth[name][hidden], filled[name][hidden]) / plain_miss)
        return float(np.mean(ratios))

    filled, seconds = timed(lambda: impute(train.head(most_rows), holes))
    print(
        json.dumps(
            {
                "seconds": seconds,
                "peer_error": error(filled),
                "polydens_error": error(tables["filled"]),
            }
        )
    )


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
