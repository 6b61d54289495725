"""Times scikit-learn's Gaussian mixtures at a search by BIC, and at scoring rows.

usage: gaussian_mixture.py TABLES

TABLES holds `train`, `test`, and the `timed` rows. Times to score are in seconds per row.
"""

import json
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.mixture import GaussianMixture

from exchange import read_tables
from timing import timed

SIZES = (1, 2, 4, 8, 12, 16, 24, 32)


def search(rows: NDArray[np.float64]) -> tuple[Any, Any]:
    """The mixture of least BIC, and the largest."""
    fits = [GaussianMixture(size, random_state=0).fit(rows) for size in SIZES if size <= len(rows)]
    return min(fits, key=lambda fit: fit.bic(rows)), fits[-1]


def main(path: str) -> None:
    tables = read_tables(path)
    centre, scale = tables["train"].mean(), tables["train"].std(ddof=0)
    train, test, many = (
        np.ascontiguousarray((tables[name] - centre) / scale) for name in ("train", "test", "timed")
    )
    (chosen, largest), seconds = timed(lambda: search(train))

    def scorer(mixture: Any) -> dict[str, float]:
        _, seconds = timed(lambda: mixture.score_samples(many))
        return {"components": mixture.n_components, "score": seconds / len(many)}

    log_density = chosen.score(test) - np.log(scale).sum()
    print(
        json.dumps(
            {
                "fit": seconds,
                "log_density": log_density,
                "chosen": scorer(chosen),
                "largest": scorer(largest),
            }
        )
    )


if __name__ == "__main__":
    main(sys.argv[1])
