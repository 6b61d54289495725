"""Times CART synthesis at sampling, and scores its rows and those of polydens.

usage: cart_synthesis.py TABLES COUNT

TABLES holds `train`, `test`, and the rows that polydens has `drawn`. The time is in seconds per
row, over COUNT rows from trees that are already fitted.
"""

import json
import sys

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_numeric_dtype
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from exchange import read_tables
from timing import timed

Array = NDArray[np.float64]
# The trees' own type, which spares them a copy.
Features = NDArray[np.float32]


class Leaves:
    """A column's values, grouped by their leaf in a tree on the earlier columns."""

    def __init__(self, earlier: Features, values: Array, is_number: bool) -> None:
        grower = DecisionTreeRegressor if is_number else DecisionTreeClassifier
        self.tree = grower(min_samples_leaf=5, random_state=0).fit(earlier, values).tree_
        leaves = self.tree.apply(earlier)
        self.values = values[np.argsort(leaves, kind="stable")]
        self.sizes = np.bincount(leaves)
        self.starts = np.cumsum(self.sizes) - self.sizes

    def draw(self, earlier: Features, rng: np.random.Generator) -> Array:
        leaves = self.tree.apply(earlier)
        # Quicker than `integers` with a bound for each row.
        offsets = (rng.random(len(leaves)) * self.sizes[leaves]).astype(np.intp)
        return np.asarray(self.values[self.starts[leaves] + offsets])


class Synthesiser:
    """Draws each cell from the real rows that share its leaf, as R's synthpop does."""

    def __init__(self, train: pd.DataFrame) -> None:
        self.names = list(train)
        labels = {
            name: pd.Categorical(train[name]) for name in train.select_dtypes(exclude="number")
        }
        self.labels = {name: column.categories for name, column in labels.items()}
        coded = train.assign(**{name: column.codes for name, column in labels.items()}).to_numpy(
            float
        )
        features = coded.astype(np.float32)
        self.first = coded[:, 0].copy()
        self.later = [
            Leaves(features[:, :j], coded[:, j], self.names[j] not in labels)
            for j in range(1, len(self.names))
        ]

    def sample(self, count: int) -> list[Array]:
        """New columns. Labels stay codes, as they do in a table of polydens."""
        rng = np.random.default_rng(0)
        columns = [rng.choice(self.first, count)]
        features = np.empty((count, len(self.later)), np.float32)
        for j, leaves in enumerate(self.later):
            features[:, j] = columns[j]
            columns.append(leaves.draw(features[:, : j + 1], rng))
        return columns

    def decode(self, columns: list[Array]) -> pd.DataFrame:
        rows = pd.DataFrame(dict(zip(self.names, columns, strict=True)))
        for name, labels in self.labels.items():
            rows[name] = labels[rows[name].astype(int)]
        return rows


def detection_auc(real: pd.DataFrame, synthetic: pd.DataFrame) -> float:
    """How well boosted trees tell the two apart, where 0.5 is not at all."""
    rows = pd.concat([real, synthetic], ignore_index=True)
    rows = rows.astype({name: "category" for name in rows if not is_numeric_dtype(rows[name])})
    is_synthetic = np.arange(len(rows)) >= len(real)
    detector = HistGradientBoostingClassifier(early_stopping=False, random_state=0)
    folds = StratifiedKFold(4, shuffle=True, random_state=0)
    return float(cross_val_score(detector, rows, is_synthetic, cv=folds, scoring="roc_auc").mean())


def main(path: str, count: int) -> None:
    tables = read_tables(path)
    # A gap would give a real row away.
    real, drawn = tables["test"].dropna(), tables["drawn"]
    synthesiser = Synthesiser(tables["train"].dropna())
    _, seconds = timed(lambda: synthesiser.sample(count))
    peer_auc = detection_auc(real, synthesiser.decode(synthesiser.sample(len(drawn))))
    print(
        json.dumps(
            {
                "sample": seconds / count,
                "peer_auc": peer_auc,
                "polydens_auc": detection_auc(real, drawn),
            }
        )
    )


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
