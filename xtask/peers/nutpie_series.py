"""Samples the Bayesian paper's fixed-degree posterior with nutpie, and judges draws with ArviZ.

usage: nutpie_series.py FILE, whose JSON holds the rows, the terms, the mode and polydens's draws.
"""

import json
import sys
import time
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import arviz
import numba
import numpy as np
import nutpie
from numpy.typing import NDArray
from nutpie.compiled_pyfunc import from_pyfunc

Array = NDArray[np.float64]
Indices = NDArray[np.int64]

CONSTANT = 0.5
ROWS_PER_LOG = 16
LOW_RANK = {"low_rank_modified_mass_matrix": True}
SETTINGS: dict[str, dict[str, Any]] = {
    "diagonal": {},
    "low rank": LOW_RANK,
    "low rank, acceptance 0.7": LOW_RANK | {"target_accept": 0.7},
    "low rank, acceptance 0.6": LOW_RANK | {"target_accept": 0.6},
}


@dataclass
class Problem:
    x: list[float]
    y: list[float]
    terms: list[tuple[int, int]]
    mode: list[float]
    warmup: int
    draws: list[list[list[float]]]


def legendre(values: list[float], degree: int) -> Array:
    """The orthonormal polynomials, one row for each degree."""
    table = np.polynomial.legendre.legvander(np.array(values), degree)
    return np.ascontiguousarray((table * np.sqrt(2 * np.arange(degree + 1) + 1)).T)


def log_posterior(a: Array, terms: Indices, in_x: Array, in_y: Array) -> tuple[float, Array]:
    """With its gradient, as two small matrix products and loops that vectorise across rows."""
    matrix = np.zeros((len(in_y), len(in_x)))
    matrix[0, 0] = CONSTANT
    for j in range(len(a)):
        matrix[terms[j, 1], terms[j, 0]] = a[j]
    b, rows = matrix @ in_x, in_x.shape[1]
    roots, norms = np.zeros(rows), np.zeros(rows)
    for k in range(len(b)):
        for i in range(rows):
            roots[i] += b[k, i] * in_y[k, i]
            norms[i] += b[k, i] * b[k, i]
    ratios = roots * roots / norms
    # One logarithm serves the product of several rows.
    log = -0.5 * float(a @ a)
    for i in range(0, rows, ROWS_PER_LOG):
        log += np.log(ratios[i : i + ROWS_PER_LOG].prod())
    roots, norms = 2 / roots, 2 / norms
    for k in range(len(b)):
        for i in range(rows):
            b[k, i] = in_y[k, i] * roots[i] - b[k, i] * norms[i]
    slopes, gradient = b @ in_x.T, -a
    for j in range(len(a)):
        gradient[j] += slopes[terms[j, 1], terms[j, 0]]
    return log, gradient


def compile_model(problem: Problem) -> Any:
    """A gradient written for the purpose, which is several times as fast as PyMC's."""
    terms, mode = np.array(problem.terms), np.array(problem.mode)
    in_x, in_y = legendre(problem.x, terms[:, 0].max()), legendre(problem.y, terms[:, 1].max())
    kernel = numba.njit(log_posterior, fastmath=True, error_model="numpy")
    return from_pyfunc(
        len(mode),
        lambda: lambda a: kernel(a, terms, in_x, in_y),
        lambda *_: lambda a: {"a": a},
        [np.dtype(np.float64)],
        [mode.shape],
        ["a"],
        make_initial_point_fn=lambda _: mode,
    )


def judge(draws: Array) -> dict[str, float]:
    """The worst figures over the coefficients, of draws by chain, draw and coefficient."""
    data = arviz.convert_to_dataset(draws)
    return {
        "r_hat": float(arviz.rhat(data)["x"].max()),
        "bulk_size": float(arviz.ess(data, method="bulk")["x"].min()),
        "tail_size": float(arviz.ess(data, method="tail")["x"].min()),
    }


def main() -> None:
    warnings.simplefilter("ignore")
    problem = Problem(**json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")))
    ours = np.array(problem.draws)
    compiled, runs = compile_model(problem), []
    common = {"chains": len(ours), "cores": 1, "seed": 1, "progress_bar": False}
    nutpie.sample(compiled, draws=10, tune=10, **common)
    for name, settings in SETTINGS.items():
        start = time.process_time()
        trace = nutpie.sample(
            compiled,
            draws=ours.shape[1],
            tune=problem.warmup,
            save_warmup=False,
            **common,
            **settings,
        )
        seconds = time.process_time() - start
        runs.append({"name": name, "seconds": seconds} | judge(trace.posterior["a"].to_numpy()))
    json.dump({"ours": judge(ours), "runs": runs}, sys.stdout)


if __name__ == "__main__":
    main()
