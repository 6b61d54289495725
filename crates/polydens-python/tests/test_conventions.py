"""The estimators work as scikit-learn's do."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from polydens import (
    BayesianConditionalDensity,
    ConditionalDensity,
    Density,
    Imputer,
    MomentDensity,
    Sketch,
)

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def cannot_apply(estimator):
    reasons = {}
    if isinstance(estimator, ConditionalDensity):
        reasons["check_sample_weight_equivalence_on_dense_data"] = (
            "weights are relative, and count by their effective size, not as repeated rows"
        )
        for check in ("check_methods_sample_order_invariance", "check_methods_subset_invariance"):
            reasons[check] = "it calls score_samples without the y whose density that is"
        if estimator.response_kind == "category":
            for check in ("check_classifiers_regression_target", "check_supervised_y_no_nan"):
                reasons[check] = "any value is a label, once the response is declared to hold them"
    return reasons


@parametrize_with_checks(
    [
        Density(effort="quick"),
        MomentDensity(),
        ConditionalDensity(effort="quick"),
        ConditionalDensity(effort="quick", response_kind="category"),
        BayesianConditionalDensity(chains=2, warmup=20, draws=10),
        Imputer(effort="quick"),
        Sketch(),
    ],
    expected_failed_checks=cannot_apply,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("method", ["predict", "predict_quantiles"])
def test_a_rows_prediction_does_not_depend_on_the_others(curve, method):
    predict = getattr(ConditionalDensity().fit(curve[:, :1], curve[:, 1]), method)
    X = curve[:30, :1]
    np.testing.assert_allclose(predict(X[::-1])[::-1], predict(X), rtol=1e-12)
    np.testing.assert_allclose(predict(X[7:8]), predict(X)[7:8], rtol=1e-12)


def test_a_grid_search_finds_the_order_that_fits():
    rows = np.random.default_rng(0).beta(2, 6, size=(600, 1))
    search = GridSearchCV(MomentDensity(bounds={0: (0, 1)}), {"order": [1, 5]}, n_jobs=2).fit(rows)
    assert search.best_params_ == {"order": 5}


def test_cross_validation_scores_the_log_density(curve):
    X, y = curve[:, :1], curve[:, 1]
    scores = cross_val_score(make_pipeline(StandardScaler(), ConditionalDensity()), X, y, cv=3)
    truth = -np.mean(np.log(1 + X)) - 0.5 * np.log(2 * np.pi * np.e)
    assert scores.mean() == pytest.approx(truth, abs=0.06)


def test_scorers_of_classifiers_take_a_response_of_labels():
    X, y = load_iris(return_X_y=True)
    classifier = ConditionalDensity(response_kind="category")
    assert cross_val_score(classifier, X, y, scoring="accuracy").mean() > 0.92
    assert cross_val_score(classifier, X, y, scoring="neg_log_loss").mean() > -0.25
    assert cross_val_predict(classifier, X, y, method="predict_proba").shape == (150, 3)


def test_the_imputer_feeds_a_pipeline(penguins):
    rows = penguins.dropna(subset="body_mass_g")
    X = rows[["bill_length_mm", "bill_depth_mm", "flipper_length_mm"]]
    X = X.mask(np.random.default_rng(0).random(X.shape) < 0.15)
    pipeline = make_pipeline(Imputer(), Ridge()).set_output(transform="pandas")
    folds = KFold(3, shuffle=True, random_state=0)
    assert cross_val_score(pipeline, X, rows["body_mass_g"], cv=folds).mean() > 0.65
    assert list(pipeline[:1].fit(X).get_feature_names_out()) == list(X.columns)


def test_a_pickle_keeps_answers_and_types_and_a_clone_is_unfitted(model, penguins):
    copy = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(copy.score_samples(penguins), model.score_samples(penguins))
    assert copy.sample(5).equals(model.sample(5))
    with pytest.raises(NotFittedError):
        clone(model).sample()


def test_random_states(model):
    assert model.sample(5).equals(model.sample(5))
    assert not model.sample(5, random_state=1).equals(model.sample(5))
    for rng in (np.random.default_rng(0), np.random.RandomState(0)):
        assert not model.sample(5, random_state=rng).equals(model.sample(5, random_state=rng))


@pytest.mark.parametrize(
    ("estimator", "error", "message"),
    [
        (Density(effort="hard"), ValueError, "must be quick, normal or thorough"),
        (Density(effort=3), TypeError, "effort cannot be 3"),
        (Density(min_count=-1), ValueError, "min_count cannot be -1"),
        (Density(drop="yaer"), ValueError, 'did you mean "year"'),
        (Density(columns=["yaer"]), ValueError, 'did you mean "year"'),
        (Density(bounds={"year": (2008, None)}), ValueError, 'row 1, column "year": 2007'),
        (Density(bounds={"year": (3, 1)}), ValueError, "must be below the upper bound"),
        (Density(bounds={"year": 3}), TypeError, "a pair"),
        (Density(bounds=(0, 1)), TypeError, "a dictionary by column"),
        (Density(kinds={"year": "whole"}), ValueError, 'column "year": the kind is "whole"'),
        (Density(random_state=-1), ValueError, "random_state is -1"),
        (Density(n_jobs=0), ValueError, "n_jobs"),
        (MomentDensity(order=1.5), TypeError, "order cannot be 1.5"),
    ],
)
def test_wrong_settings_are_named(penguins, estimator, error, message):
    with pytest.raises(error, match=message):
        estimator.fit(penguins)


def test_a_notebook_shows_the_summary_with_names_as_text(curve):
    model = Density(effort="quick")
    assert "Density" in model._repr_mimebundle_()["text/html"]
    page = model.fit({"<b>": curve[:, 0]})._repr_mimebundle_()["text/html"]
    assert "&lt;b&gt;" in page and "<b>" not in page and "continuous" in page
