"""Prints what numpy, scipy and mpmath give for a list of questions.

usage: polynomial_accuracy.py values|rules|cdfs FILE

FILE is a JSON list of questions. A number that is not finite is printed as null.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import mpmath
import numpy as np
from numpy import polynomial
from numpy.typing import ArrayLike
from scipy import special

# Each family's name in scipy.special, and its class in numpy.polynomial.
FAMILIES: dict[str, tuple[str, Any]] = {
    "legendre": ("legendre", polynomial.Legendre),
    "chebyshev-t": ("chebyt", polynomial.Chebyshev),
    "chebyshev-u": ("chebyu", None),
    "gegenbauer": ("gegenbauer", None),
    "jacobi": ("jacobi", None),
    "laguerre": ("laguerre", polynomial.Laguerre),
    "hermite": ("hermite", polynomial.Hermite),
    "hermite-e": ("hermitenorm", polynomial.HermiteE),
}


def finite(numbers: ArrayLike) -> list[float | None]:
    return [float(x) if np.isfinite(x) else None for x in np.asarray(numbers)]


def in_scipy(prefix: str, family: str, n: int, *arguments: object) -> Any:
    name, _, listed = family.partition(":")
    parameters = [float(mpmath.mpf(text)) for text in listed.split(",") if text]
    # An integer degree selects scipy's recurrences, which beat its hypergeometric series.
    return getattr(special, prefix + FAMILIES[name][0])(n, *parameters, *arguments)


def values(family: str, degree: int, points: list[float]) -> object:
    """scipy's values, then numpy's if it has the family."""
    x, kind = np.array(points), FAMILIES[family.partition(":")[0]][1]
    return [finite(in_scipy("eval_", family, degree, x)), kind and finite(kind.basis(degree)(x))]


def rules(family: str, count: int) -> object:
    """scipy's nodes, and its weights scaled to total 1."""
    nodes, weights = in_scipy("roots_", family, count)
    return [finite(nodes), finite(weights / weights.sum())]


def lower_beta_tail(p: Any, q: Any, x: Any) -> Any:
    series = mpmath.hyp2f1(p + q, 1, p + 1, x, maxterms=10**6)
    return x**p * (1 - x) ** q / (p * mpmath.beta(p, q)) * series


def cdfs(shapes: list[float], u: float) -> object:
    """The true CDF of a gamma density, or of a beta density on [-1, 1]."""
    if len(shapes) == 1:
        return float(mpmath.gammainc(shapes[0], 0, u, regularized=True))
    (p, q), x = map(mpmath.mpf, shapes), (1 + mpmath.mpf(u)) / 2
    is_lower = x < (p + 1) / (p + q + 2)
    return float(lower_beta_tail(p, q, x) if is_lower else 1 - lower_beta_tail(q, p, 1 - x))


if __name__ == "__main__":
    mpmath.mp.dps = 60
    np.seterr(all="ignore")
    answers: dict[str, Callable[..., object]] = {"values": values, "rules": rules, "cdfs": cdfs}
    questions = json.loads(Path(sys.argv[2]).read_text())
    print(json.dumps([answers[sys.argv[1]](*question) for question in questions]))
