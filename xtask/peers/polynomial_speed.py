"""Prints the least time in seconds that a peer takes over one job.

usage: polynomial_speed.py sympy|flint DEGREE ALPHA BETA
       polynomial_speed.py legval|legvander DEGREE POINTS
       polynomial_speed.py roots_jacobi NODES ALPHA BETA

The exact peers make all Jacobi polynomials in one pass of the three-term recurrence, which is far
quicker than asking SymPy for each.
"""

import os
import sys
import time
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_poly
from numpy.polynomial import legendre
from scipy.special import roots_jacobi

# Or SymPy would do its arithmetic in FLINT.
os.environ["SYMPY_GROUND_TYPES"] = "python"
from sympy import QQ, ring


def jacobi(degree: int, a: Any, b: Any, line: Callable[[Any, Any], Any]) -> list[Any]:
    """`line(c, d)` is the polynomial c + dx, over the field of `a` and `b`."""
    polynomials = [line(1, 0), line((a - b) / 2, (a + b + 2) / 2)]
    for n in range(2, degree + 1):
        s = 2 * n + a + b
        divisor = 2 * n * (n + a + b) * (s - 2)
        factor = line((s - 1) * (a * a - b * b) / divisor, (s - 1) * s * (s - 2) / divisor)
        back = 2 * (n + a - 1) * (n + b - 1) * s / divisor
        polynomials.append(factor * polynomials[-1] - polynomials[-2] * back)
    return polynomials


def job(peer: str, size: int, numbers: list[Fraction]) -> Callable[[], object]:
    if peer == "sympy":
        _, x = ring("x", QQ)
        a, b = (QQ(*number.as_integer_ratio()) for number in numbers)
        return lambda: jacobi(size, a, b, lambda c, d: x * d + c)
    if peer == "flint":
        p, q = (fmpq(*number.as_integer_ratio()) for number in numbers)
        return lambda: jacobi(size, p, q, lambda c, d: fmpq_poly([c, d]))
    if peer == "roots_jacobi":
        return lambda: roots_jacobi(size, *map(float, numbers))
    points, coefficients = np.linspace(-1, 1, int(numbers[0])), 1 / np.arange(1, size + 2)
    return {
        "legval": lambda: legendre.legval(points, coefficients),
        "legvander": lambda: legendre.legvander(points, size),
    }[peer]


def fastest(work: Callable[[], object]) -> float:
    """Repeats for a second, and counts the time to free the result, as the Rust side does."""
    times: list[float] = []
    while sum(times) < 1:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


if __name__ == "__main__":
    print(fastest(job(sys.argv[1], int(sys.argv[2]), [Fraction(text) for text in sys.argv[3:]])))
