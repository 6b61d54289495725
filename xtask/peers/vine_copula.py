"""Prints the seconds per row that a fitted vine copula with kernel margins takes to sample.

usage: vine_copula.py TABLES

TABLES holds `train`, and the `timed` rows, as many as are drawn.
"""

import json
import sys

import numpy as np
import pyvinecopulib as pv

from exchange import read_tables
from timing import timed

FAMILIES = ("indep", "gaussian", "student", "clayton", "gumbel", "frank", "tll")


def main(path: str) -> None:
    tables = read_tables(path)
    train, count = tables["train"], len(tables["timed"])
    columns = np.array(((train - train.mean()) / train.std(ddof=0)).T, order="C")
    margins = [pv.core.Kde1d() for _ in columns]
    for margin, column in zip(margins, columns, strict=True):
        margin.fit(column)
    shares = np.array([margin.cdf(column) for margin, column in zip(margins, columns, strict=True)])
    controls = pv.FitControlsVinecop(
        family_set=[getattr(pv.BicopFamily, name) for name in FAMILIES],
        # Inverting Kendall's tau is far quicker, and with many rows about as good.
        parametric_method="mle" if len(train) < 3000 else "itau",
        selection_criterion="bic",
    )
    vine = pv.Vinecop.from_data(shares.clip(1e-6, 1 - 1e-6).T, controls=controls)

    def sample() -> object:
        drawn = vine.sample(count, seeds=[0]).T
        return [margin.icdf(column) for margin, column in zip(margins, drawn, strict=True)]

    print(json.dumps(timed(sample)[1] / count))


if __name__ == "__main__":
    main(sys.argv[1])
