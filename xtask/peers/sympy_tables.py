"""Checks tables of textbook polynomials against SymPy, and prints how many rows agree.

usage: sympy_tables.py TABLE...

The coefficients are compared directly. The recurrence and the norms are checked on SymPy's own
polynomials.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path

from sympy import Poly, Rational, Symbol
from sympy.polys import orthopolys

X = Symbol("x")
FAMILIES: dict[str, Callable[..., Poly]] = {
    "legendre": orthopolys.legendre_poly,
    "chebyshev-t": orthopolys.chebyshevt_poly,
    "chebyshev-u": orthopolys.chebyshevu_poly,
    "gegenbauer": orthopolys.gegenbauer_poly,
    "jacobi": orthopolys.jacobi_poly,
    "laguerre": orthopolys.laguerre_poly,
    "hermite": orthopolys.hermite_poly,
    "hermite-e": orthopolys.hermite_prob_poly,
}


def check(path: Path) -> int:
    table = json.loads(path.read_text())
    rows = table["rows"]
    name, _, listed = table["measure"]["family"].partition(":")
    parameters = [Rational(text) for text in listed.split(",") if text]
    polynomials = [FAMILIES[name](n, *parameters, x=X, polys=True) for n in range(len(rows) + 1)]

    monic_norm, earlier = Rational(1), Poly(0, X)
    for n, row in enumerate(rows):
        alpha, beta, scale = (Rational(row[key]) for key in ("alpha", "beta", "scale"))
        polynomial, monic = polynomials[n], polynomials[n].monic()
        following = Poly(X - alpha, X) * monic - earlier * beta
        monic_norm, earlier = monic_norm * beta, monic
        claims = {
            "coefficients": [scale * int(c) for c in row["integers"]]
            == polynomial.all_coeffs()[::-1],
            "recurrence": (following - polynomials[n + 1].monic()).is_zero,
            "norm": Rational(row["squared_norm"]) == monic_norm * polynomial.LC() ** 2,
        }
        for claim, holds in claims.items():
            if not holds:
                sys.exit(f"{path}: SymPy disagrees on the {claim} of degree {n}")
    return len(rows)


if __name__ == "__main__":
    print(sum(check(Path(path)) for path in sys.argv[1:]))
