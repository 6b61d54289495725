"""The polynomials, beside scipy's."""

import pickle
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special

from polydens import polynomials as poly

X = np.linspace(0.05, 0.95, 6).reshape(2, 3)


@pytest.mark.parametrize(
    ("family", "name", "parameters"),
    [
        (poly.Legendre(), "legendre", ()),
        (poly.ChebyshevT(), "chebyt", ()),
        (poly.ChebyshevU(), "chebyu", ()),
        (poly.Gegenbauer(1.5), "gegenbauer", (1.5,)),
        (poly.Jacobi(0.1, "7/3"), "jacobi", (0.1, 7 / 3)),
        (poly.Laguerre(Fraction(1, 2)), "genlaguerre", (0.5,)),
        (poly.Hermite(), "hermite", ()),
        (poly.HermiteE(), "hermitenorm", ()),
    ],
)
def test_each_family(family, name, parameters):
    expected = getattr(special, f"eval_{name}")(np.arange(9), *parameters, X[..., None])
    assert_allclose(family.values(X, 8), expected, rtol=1e-11, atol=1e-14)
    assert_allclose(family.series(X, np.arange(9)), expected @ np.arange(9), rtol=1e-11)

    exact = np.polynomial.Polynomial([float(c) for c in family.coefficients(8)])
    assert_allclose(exact(X), expected[..., 8], rtol=1e-9)
    assert_allclose(family.derivatives(X, 8)[..., 8], exact.deriv()(X), rtol=1e-9)

    nodes, weights = getattr(special, f"roots_{name}")(12, *parameters)
    for rule in (family.gauss(12), pickle.loads(pickle.dumps(family)).gauss(12, exact=True)):
        assert_allclose(rule, [nodes, weights / weights.sum()], rtol=1e-10)


def test_orthonormal_on_an_interval():
    family = poly.Jacobi(1, 2, interval=(0, 10), normalisation="orthonormal")
    nodes, weights = family.gauss(20)
    values = family.values(nodes, 15)
    assert_allclose(values.T * weights @ values, np.eye(16), atol=1e-13)
    assert_allclose(family.integrals([0, 10], 1), [[0, 0], [1, 0]], atol=1e-15)

    row = family.table(3)[3]
    exact = np.polynomial.polynomial.polyval(nodes, [float(c) for c in row.coefficients])
    assert row.squared_norm == 1
    assert_allclose(float(row.radicand) ** 0.5 * exact, values[:, 3], rtol=1e-9)
    with pytest.raises(ValueError, match="irrational"):
        family.coefficients(3)


def test_the_command_gives_the_same_rule(command):
    printed = command("table", "laguerre", "--gauss", "--degree", 30)
    assert_array_equal(poly.Laguerre().gauss(30, exact=True), printed.T)


def test_moments_give_their_distributions_polynomials():
    uniform = poly.FromMoments(Fraction(1, k + 1) for k in range(9))
    legendre = poly.Legendre(interval=(0, 1), normalisation="monic")
    assert uniform.coefficients(4) == legendre.coefficients(4)
    assert_array_equal(uniform.gauss(4), legendre.gauss(4, exact=True))


@pytest.mark.parametrize(
    "call",
    [
        lambda: poly.Jacobi(-1, 0),
        lambda: poly.Legendre(interval=(1, 0)),
        lambda: poly.Legendre(normalisation="unit"),
        lambda: poly.Legendre().values(0, -1),
        lambda: poly.Legendre().values(0, 10**9),
        lambda: poly.Legendre().gauss(0),
    ],
)
def test_wrong_arguments(call):
    with pytest.raises(ValueError):
        call()
