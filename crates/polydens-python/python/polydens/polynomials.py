"""The classical orthogonal polynomials, in floats and exactly.

Every weight is scaled to a probability density, so Gauss weights sum to 1. As in numpy and scipy,
the `normalisation` is by default `"textbook"`; the others are `"orthonormal"` and `"monic"`.
An `interval` says where -1 and 1 go, or for Laguerre 0 and 1.

>>> Legendre().values(0.5, 2)
array([ 1.   ,  0.5  , -0.125])
>>> Legendre().coefficients(2)
[Fraction(-1, 2), Fraction(0, 1), Fraction(3, 2)]
>>> nodes, weights = HermiteE().gauss(3)
>>> round(float(weights @ nodes**4), 12)
3.0
"""

import operator
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._types import Floats

__all__ = [
    "ChebyshevT",
    "ChebyshevU",
    "Family",
    "FromMoments",
    "Gegenbauer",
    "Hermite",
    "HermiteE",
    "Jacobi",
    "Laguerre",
    "Legendre",
    "Row",
]

#: A float stands for the decimal that it prints as, and text may be a fraction such as "7/3".
Number: TypeAlias = int | float | str | Fraction


class Row(NamedTuple):
    """The polynomial `sqrt(radicand) * sum(c * x**k for k, c in enumerate(coefficients))`."""

    coefficients: list[Fraction]
    #: 1, unless the polynomial is orthonormal and irrational.
    radicand: Fraction
    squared_norm: Fraction
    #: Of the monic recurrence `p[n+1] = (x - alpha) p[n] - beta p[n-1]`.
    alpha: Fraction | None
    beta: Fraction


class _Placement(TypedDict, total=False):
    interval: tuple[Number, Number] | None
    normalisation: str


class _Exact:
    _measure: _native.Measure
    normalisation: str

    def coefficients(self, degree: int) -> list[Fraction]:
        """The exact coefficients of the polynomial of this degree, from the constant up."""
        [row] = self._rows(degree, degree)
        if row.radicand != 1:
            raise ValueError(
                "this orthonormal polynomial is irrational; see table(), or normalise otherwise"
            )
        return row.coefficients

    def table(self, degree: int) -> list[Row]:
        """Every polynomial up to this degree, with its norm and recurrence, exactly."""
        return self._rows(0, degree)

    def gauss(self, n: int, *, exact: bool = False) -> tuple[Floats, Floats]:
        """The nodes and weights of the Gauss rule; if `exact`, slowly but correctly rounded."""
        nodes, weights = self._measure.gauss(_count(n), exact)
        return nodes, weights

    def _rows(self, first: int, last: int) -> list[Row]:
        rows = self._measure.rows(self.normalisation, _count(first), _count(last))
        return [Row(*row) for row in rows]


class FromMoments(_Exact):
    """The polynomials of the distribution that has these raw moments, from the zeroth on.

    Degree n needs them up to 2n, and a rule of n nodes up to 2n - 1.

    >>> FromMoments([1, 0, 1, 0, 3]).coefficients(2)
    [Fraction(-1, 1), Fraction(0, 1), Fraction(1, 1)]
    """

    def __init__(self, moments: Iterable[Number], *, normalisation: str = "monic") -> None:
        self.moments, self.normalisation = [_exact(moment) for moment in moments], normalisation
        self._measure = _native.Measure.of_moments(self.moments)

    def __getstate__(self) -> dict[str, Any]:
        return {"moments": self.moments, "normalisation": self.normalisation}

    def __setstate__(self, state: dict[str, Any]) -> None:
        FromMoments.__init__(self, **state)


class Family(_Exact):
    """A family by its name on the command line, such as `"jacobi:1/2,7/3"`."""

    def __init__(
        self,
        name: str,
        *,
        interval: tuple[Number, Number] | None = None,
        normalisation: str = "textbook",
    ) -> None:
        self.name, self.normalisation = name, normalisation
        self.interval = None if interval is None else tuple(map(_exact, interval))
        self._measure = _native.Measure.of_family(name, self.interval)
        # This refuses a wrong normalisation.
        self.table(0)

    def values(self, x: ArrayLike, degree: int) -> Floats:
        """Every polynomial up to `degree` at `x`, along a new last axis."""
        return self._tabulate("values", x, degree)

    def derivatives(self, x: ArrayLike, degree: int) -> Floats:
        """As `values`, of the first derivatives."""
        return self._tabulate("derivatives", x, degree)

    def integrals(self, x: ArrayLike, degree: int) -> Floats:
        """As `values`, of each polynomial times the weight, integrated up to `x`."""
        return self._tabulate("integrals", x, degree)

    def weighted(self, x: ArrayLike, degree: int) -> Floats:
        """As `values`, times the root of the weight, even where either alone would overflow."""
        return self._tabulate("weighted", x, degree)

    def series(self, x: ArrayLike, coefficients: ArrayLike) -> Any:
        """The sum of `coefficients[n]` times the polynomial of degree n, at `x`."""
        points, terms = _floats(x), _floats(coefficients)
        if terms.ndim != 1:
            raise ValueError("the coefficients must be a vector")
        sums = np.empty(points.size)
        polynomials = self._measure.polynomials(self.normalisation, max(len(terms) - 1, 0))
        polynomials.fill("values", terms.tolist(), points.ravel(), sums)
        return sums.reshape(points.shape)[()]

    def __repr__(self) -> str:
        interval = " on {}:{}".format(*self.interval) if self.interval else ""
        return f"<{self.normalisation} {self.name}{interval}>"

    def __getstate__(self) -> dict[str, Any]:
        return {"name": self.name, "interval": self.interval, "normalisation": self.normalisation}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Family.__init__(self, **state)

    def _tabulate(self, quantity: str, x: ArrayLike, degree: int) -> Floats:
        polynomials = self._measure.polynomials(self.normalisation, _count(degree))
        points = _floats(x)
        table = np.empty((degree + 1, *points.shape))
        polynomials.fill(quantity, None, points.ravel(), table.reshape(-1))
        return np.moveaxis(table, 0, -1)


class Legendre(Family):
    """The weight 1 on (-1, 1)."""

    def __init__(self, **placement: Unpack[_Placement]) -> None:
        super().__init__("legendre", **placement)


class ChebyshevT(Family):
    """The first kind: the weight `(1 - x**2) ** -0.5`."""

    def __init__(self, **placement: Unpack[_Placement]) -> None:
        super().__init__("chebyshev-t", **placement)


class ChebyshevU(Family):
    """The second kind: the weight `(1 - x**2) ** 0.5`."""

    def __init__(self, **placement: Unpack[_Placement]) -> None:
        super().__init__("chebyshev-u", **placement)


class Gegenbauer(Family):
    """The weight `(1 - x**2) ** (lam - 0.5)`."""

    def __init__(self, lam: Number, **placement: Unpack[_Placement]) -> None:
        super().__init__(f"gegenbauer:{_exact(lam)}", **placement)


class Jacobi(Family):
    """The weight `(1 - x) ** alpha * (1 + x) ** beta`."""

    def __init__(self, alpha: Number, beta: Number, **placement: Unpack[_Placement]) -> None:
        super().__init__(f"jacobi:{_exact(alpha)},{_exact(beta)}", **placement)


class Laguerre(Family):
    """The weight `x**alpha * exp(-x)` for positive x."""

    def __init__(self, alpha: Number = 0, **placement: Unpack[_Placement]) -> None:
        super().__init__(f"laguerre:{_exact(alpha)}", **placement)


class Hermite(Family):
    """The physicists': the weight `exp(-x**2)`."""

    def __init__(self, **placement: Unpack[_Placement]) -> None:
        super().__init__("hermite", **placement)


class HermiteE(Family):
    """The probabilists': the weight `exp(-x**2 / 2)`."""

    def __init__(self, **placement: Unpack[_Placement]) -> None:
        super().__init__("hermite-e", **placement)


def _exact(number: Number) -> Fraction:
    return Fraction(str(number))


def _count(number: int) -> int:
    if not 0 <= operator.index(number) < 2**63:
        raise ValueError(f"{number} is no degree, and no number of nodes")
    return number


def _floats(values: ArrayLike) -> Floats:
    if np.iscomplexobj(values):
        raise TypeError("complex numbers are not supported")
    return np.require(values, np.float64, ["ALIGNED", "ENSUREARRAY"])
