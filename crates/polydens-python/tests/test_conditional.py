"""Conditional densities and their posteriors."""

import arviz
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.exceptions import ConvergenceWarning

from polydens import BayesianConditionalDensity, ConditionalDensity

AT = np.array([[0.5], [2.0]])
TRUTH = stats.norm(2 * AT, 1 + AT)


@pytest.fixture(scope="module")
def posterior(curve):
    return BayesianConditionalDensity().fit(curve[:400, :1], curve[:400, 1])


def test_predictions_follow_the_truth(curve):
    model = ConditionalDensity().fit(curve[:, :1], curve[:, 1])
    assert_allclose(model.predict(AT), 2 * AT[:, 0], atol=0.25)
    assert_allclose(model.predict(AT), model.summary(AT)["mean"], atol=0.002)
    assert_allclose(model.predict_quantiles(AT, [0.1, 0.5]), TRUTH.ppf([0.1, 0.5]), atol=0.4)
    assert_allclose(model.cdf(AT, model.predict_interval(AT, 0.8)[:, 1]), 0.9, atol=1e-6)
    assert_allclose(model.sample_y(AT, 4000).std(axis=1), 1 + AT[:, 0], rtol=0.1)
    assert_array_equal(
        model.sample(2, AT), np.column_stack([AT.repeat(2), model.sample_y(AT, 2).ravel()])
    )
    assert_allclose(model.unusual(AT, [1, 30])["p"], [1, 0], atol=0.2)
    assert not hasattr(model, "predict_proba")
    with pytest.raises(ValueError, match='"y" is needed'):
        model.score_samples(AT)


def test_a_response_of_labels(penguins):
    X, y = penguins.drop(columns="species"), penguins["species"]
    model = ConditionalDensity().fit(X, y)
    assert list(model.classes_) == ["Adelie", "Chinstrap", "Gentoo"]
    probabilities = model.predict_proba(X)
    assert_allclose(probabilities.sum(axis=1), 1)
    assert (model.predict(X) == y).mean() > 0.97
    assert_allclose(probabilities[y == "Adelie", 0], model.pdf(penguins)[y == "Adelie"], atol=0.01)
    assert_array_equal(model.score_samples(penguins), model.score_samples(X, y))


def test_classes_keep_their_type(curve):
    flags = curve[:, 1] > 3
    assert ConditionalDensity().fit(curve[:, :1], flags).predict([[0.1], [2.9]]).tolist() == [
        False,
        True,
    ]
    model = ConditionalDensity(response_kind="category").fit(curve[:, :1], np.where(flags, 10, 9))
    assert model.classes_.tolist() == [9, 10] and model.predict([[2.9]]).dtype.kind == "i"


def test_a_response_may_share_its_name_with_a_covariate(curve):
    model = ConditionalDensity().fit({"y": curve[:, 0]}, curve[:, 1])
    assert model.predict({"y": [2.0]}) == pytest.approx(4, abs=0.3)


def test_bands_hold_the_truth_and_agree_with_the_draws(posterior):
    lower, upper = posterior.band("quantile", AT, p=[0.25, 0.75], level=0.99)
    assert np.all((lower < TRUTH.ppf([0.25, 0.75])) & (TRUTH.ppf([0.25, 0.75]) < upper))
    draws = posterior.per_draw("pdf", AT, [1, 4])
    assert_allclose(draws.mean(axis=0), posterior.pdf(AT, [1, 4]), rtol=1e-3)
    lower, upper = posterior.band("pdf", AT, [1, 4])
    assert_allclose(((lower <= draws) & (draws <= upper)).mean(axis=0), 0.9, atol=0.01)
    assert_array_equal(posterior.draw_models()[7].pdf(AT, [1, 4]), draws[7])
    assert posterior.band("mean", AT[:0]).lower.shape == (0,)
    with pytest.raises(ValueError, match="must be one of"):
        posterior.band("variance", AT)


def test_arviz_reads_the_draws(posterior, curve):
    data = posterior.to_arviz(curve[:20, :1], curve[:20, 1])
    assert dict(data["posterior"].sizes) == {"chain": 4, "draw": 100, "row": 20}
    assert arviz.summary(data, var_names="mean")["r_hat"].max() < 1.1
    assert arviz.loo(data).elpd_loo == pytest.approx(
        20 * posterior.score(curve[:20, :1], curve[:20, 1]), abs=1
    )


def test_chains_that_have_not_converged_warn(curve):
    with pytest.warns(ConvergenceWarning):
        BayesianConditionalDensity(warmup=20, draws=10).fit(curve[:99, :1], curve[:99, 1])
