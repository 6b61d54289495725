"""Times one operation in the Python package and in a peer, and scores the answers of both.

usage: operations.py FOLDER OPERATION COLUMNS ROWS...

FOLDER holds the table as raw doubles, whole and with holes, and the models. The peer is mostly a
Gaussian mixture chosen by BIC, from the same training rows.
"""

import json
import pickle
import sys
import warnings
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.polynomial import legendre
from scipy.stats import gaussian_kde

import mixture_queries as closed
import polydens
from cart_synthesis import detection_auc
from gaussian_mixture import search
from timing import timed

TRAINING_ROWS = 20_000
JUDGED_ROWS = 2_000
BAYES_ROWS = 200
# The time for so few rows is mostly overhead, and says little of the time for more.
FEW_ROWS = 200
MOST_SECONDS = 20
LEVELS = [0.1, 0.9]

FOLDER, NAME, COLUMNS = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])
WHOLE, HOLES = (
    np.fromfile(FOLDER / name).reshape(COLUMNS, -1).T for name in ("whole.bin", "holes.bin")
)
TRAINING, JUDGED = WHOLE[-TRAINING_ROWS:], WHOLE[:JUDGED_ROWS]
REST = list(range(1, COLUMNS))

Call = Callable[[Any], Any]


class Peer(NamedTuple):
    name: str
    call: Call


class Loss(NamedTuple):
    name: str
    of: Callable[[Call], Any]


class Operation(NamedTuple):
    own: Call
    peer: Peer | None = None
    loss: Loss | None = None


@cache
def model(name: str) -> Any:
    return polydens.load(FOLDER / f"{name}.json", library="numpy").set_params(n_jobs=1)


@cache
def mixture() -> Any:
    path = FOLDER / "mixture.pickle"
    if not path.exists():
        path.write_bytes(pickle.dumps(search(TRAINING)[0]))
    return pickle.loads(path.read_bytes())


@cache
def kernels() -> Any:
    return gaussian_kde(TRAINING.T)


def fit_response(estimator: Any) -> Call:
    return lambda rows: estimator.fit(rows[:, 1:], rows[:, 0])


def response_loss(call: Call) -> Any:
    fitted = call(TRAINING[: BAYES_ROWS if NAME == "fit-bayes" else None])
    if isinstance(fitted, polydens.ConditionalDensity):
        return -fitted.score(JUDGED[:, 1:], JUDGED[:, 0])
    return -closed.log_conditional(fitted, JUDGED).mean()


def pinball(call: Call) -> Any:
    misses = JUDGED[:, :1] - call(JUDGED)
    return np.mean(misses * (LEVELS - (misses < 0).astype(float)))


def mean_loss(call: Call) -> Any:
    answer = call(JUDGED)
    return np.mean((JUDGED[:, 0] - (answer["mean"] if isinstance(answer, dict) else answer)) ** 2)


def uniformity(call: Call) -> Any:
    levels = np.sort(call(WHOLE[:TRAINING_ROWS]))
    return np.abs(levels - np.linspace(0, 1, len(levels))).max()


def fill_loss(call: Call) -> Any:
    holes = HOLES[:JUDGED_ROWS]
    return np.abs(call(holes) - JUDGED)[np.isnan(holes)].mean()


def auc(call: Call) -> Any:
    return detection_auc(pd.DataFrame(JUDGED), pd.DataFrame(call(JUDGED)))


FIT_LOSS = Loss("held-out −log density", lambda call: -call(TRAINING).score(JUDGED))
RESPONSE_LOSS = Loss("held-out −log density", response_loss)
DENSITY_LOSS = Loss("−log density", lambda call: -call(JUDGED).mean())
SEARCH = Peer("mixture search", lambda rows: search(rows)[0])

OPERATIONS = {
    "fit": Operation(polydens.Density(n_jobs=1).fit, SEARCH, FIT_LOSS),
    "fit-response": Operation(
        fit_response(polydens.ConditionalDensity(n_jobs=1)), SEARCH, RESPONSE_LOSS
    ),
    "fit-moments": Operation(polydens.MomentDensity(n_jobs=1).fit, SEARCH, FIT_LOSS),
    "fit-bayes": Operation(
        fit_response(polydens.BayesianConditionalDensity(n_jobs=1)), SEARCH, RESPONSE_LOSS
    ),
    "sketch": Operation(polydens.Sketch(n_jobs=1).fit),
    "logpdf": Operation(
        lambda rows: model("joint").score_samples(rows),
        Peer("mixture", lambda rows: mixture().score_samples(rows)),
        DENSITY_LOSS,
    ),
    "logpdf-moments": Operation(
        lambda rows: model("moments").score_samples(rows),
        Peer("gaussian_kde", lambda rows: kernels().logpdf(rows.T)),
        DENSITY_LOSS,
    ),
    "marginal": Operation(
        lambda rows: model("joint").score_samples(rows, of=[0, 1]),
        Peer("mixture", lambda rows: closed.log_marginal(mixture(), rows, [0, 1])),
        DENSITY_LOSS,
    ),
    "conditional": Operation(
        lambda rows: model("joint").score_samples(rows, given=REST),
        Peer("mixture", lambda rows: closed.log_conditional(mixture(), rows)),
        DENSITY_LOSS,
    ),
    "cdf": Operation(
        lambda rows: model("joint").cdf(rows, of=0),
        Peer("mixture", lambda rows: closed.cdf(mixture(), rows[:, 0])),
        Loss("Kolmogorov distance", uniformity),
    ),
    "quantile": Operation(
        lambda rows: model("response").predict_quantiles(rows[:, 1:], LEVELS),
        Peer("mixture", lambda rows: closed.quantiles(mixture(), rows, LEVELS)),
        Loss("pinball", pinball),
    ),
    "summary": Operation(
        lambda rows: model("response").summary(rows[:, 1:]),
        Peer("mixture's mean", lambda rows: closed.means(mixture(), rows)),
        Loss("squared error", mean_loss),
    ),
    "sample": Operation(
        lambda rows: model("joint").sample(len(rows)),
        Peer("mixture", lambda rows: mixture().sample(len(rows))[0]),
        Loss("detection AUC", auc),
    ),
    "impute": Operation(
        lambda rows: model("joint").impute(rows),
        Peer("mixture", lambda rows: closed.impute(mixture(), rows)),
        Loss("absolute error", fill_loss),
    ),
    "report": Operation(lambda rows: model("joint").report(rows)),
    "load": Operation(lambda rows: polydens.load(FOLDER / "joint.json").score_samples(rows)),
    "table": Operation(
        lambda rows: polydens.polynomials.Legendre().table(len(rows)),
        Peer(
            "numpy, in floats",
            lambda rows: [legendre.leg2poly(row) for row in np.eye(len(rows) + 1)],
        ),
    ),
}


def measure(call: Call, sizes: list[int], *, may_skip: bool) -> list[float | None]:
    """Seconds at each size. One that the last suggests would take too long may be skipped."""
    table = HOLES if NAME == "impute" else WHOLE
    times: list[float | None] = []
    call(table[: sizes[0]])
    for fewer, size in zip([1, *sizes], sizes, strict=False):
        is_slow = times and (times[-1] is None or times[-1] * size > MOST_SECONDS * fewer)
        rows = np.asfortranarray(table[:size])
        is_skipped = may_skip and fewer > FEW_ROWS and is_slow
        times.append(None if is_skipped else timed(partial(call, rows))[1])
    return times


def main(sizes: list[int]) -> None:
    warnings.simplefilter("ignore")
    own, peer, loss = OPERATIONS[NAME]
    answer = {
        "own": measure(own, sizes, may_skip=False),
        "peer": measure(peer.call, sizes, may_skip=True) if peer else [None] * len(sizes),
        "peer_name": peer and peer.name,
        "loss": peer and loss and (loss.name, float(loss.of(own)), float(loss.of(peer.call))),
    }
    print(json.dumps(answer))


if __name__ == "__main__":
    main([int(size) for size in sys.argv[4:]])
