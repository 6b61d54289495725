"""Marginals and conditionals, beside the distributions that made their rows."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from polydens import ConditionalDensity, Density, MomentDensity

TRUTH = stats.gamma(5, scale=2)


@pytest.fixture(scope="module", params=[Density, MomentDensity])
def gamma(request):
    rows = TRUTH.rvs((20_000, 1), random_state=0)
    return request.param(bounds={0: (0, None)}).fit(rows).marginal(0)


@pytest.mark.parametrize(
    ("method", "argument", "tolerance"),
    [
        ("pdf", [[4, 8], [12, 20]], 0.004),
        ("logpdf", 9.0, 0.1),
        ("cdf", [-1, 4, 9, np.inf, np.nan], 0.01),
        ("sf", np.array([[4.0]]), 0.01),
        ("pdf", [-1, np.nan], 0),
        ("pdf", [], 0),
        ("ppf", [-0.1, 0, 0.1, 0.9, 1, np.nan], 0.15),
        ("isf", 0.2, 0.15),
        ("interval", 0.8, 0.15),
        *((method, None, 0.1) for method in ("mean", "std", "median", "support")),
        ("var", None, 0.8),
    ],
)
def test_it_answers_as_scipy_does(gamma, method, argument, tolerance):
    arguments = () if argument is None else (argument,)
    found, expected = (getattr(frozen, method)(*arguments) for frozen in (gamma, TRUTH))
    assert np.shape(found) == np.shape(expected)
    assert_allclose(found, expected, atol=tolerance)


def test_its_draws_follow_its_cdf(gamma):
    assert stats.kstest(gamma.rvs(5000, random_state=1), gamma.cdf).pvalue > 0.001
    assert gamma.rvs((2, 3)).shape == (2, 3) and isinstance(gamma.rvs(), float)
    assert gamma.rvs() != gamma.rvs()
    assert pickle.loads(pickle.dumps(gamma)).rvs(random_state=2) == gamma.rvs(random_state=2)


def test_a_conditional_of_either_estimator(curve):
    joint = Density().fit(curve).conditional(1, given={0: 1.0})
    direct = ConditionalDensity().fit(curve[:, :1], curve[:, 1]).conditional({0: 1.0})
    for frozen in (joint, direct):
        assert_allclose([frozen.mean(), frozen.std()], [2, 2], atol=0.25)


def test_labels_have_probabilities_and_no_order(model):
    species = model.marginal("species", given={"island": "Torgersen"})
    assert species.pdf("Adelie") > 0.95
    assert species.pdf(pd.Series(["Adelie", "Gentoo", "Chinstrap"])).sum() == pytest.approx(
        1, abs=0.01
    )
    assert species.rvs(random_state=0) == "Adelie"
    with pytest.raises(ValueError, match="no order"):
        species.cdf("Adelie")


def test_several_columns_stand_in_the_order_they_were_named(model, penguins):
    names = ["body_mass_g", "bill_length_mm"]
    pair, rows = model.marginal(names), penguins.head(3)
    assert_array_equal(pair.pdf(rows[names].to_numpy()), model.pdf(rows, of=names))
    assert pair.pdf(rows)[0] == pair.pdf(rows[names].iloc[0].tolist())
    assert list(pair.sample(2).columns) == names


def test_wrong_questions_are_refused_at_once(model):
    with pytest.raises(ValueError, match='did you mean "species"'):
        model.marginal("speices")
    with pytest.raises(ValueError, match="holds numbers"):
        model.marginal("species", given={"year": "late"})
    with pytest.raises(TypeError, match="fixed values"):
        model.marginal("species", given=["year"])


def test_whole_numbers_have_scipys_steps():
    counts = Density().fit(stats.poisson(9).rvs((2000, 1), random_state=0)).marginal(0)
    values = np.arange(3, 17)
    assert_array_equal(counts.ppf(counts.cdf(values)), values)
    assert_array_equal(counts.cdf(values + 0.9), counts.cdf(values))
