"""numpy arrays of any type, order and stride."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from polydens import Density, Imputer, MomentDensity, load

COUNTS = np.random.default_rng(0).poisson([5, 40], size=(300, 2))


def unaligned(array):
    packed = np.zeros(len(array), dtype=[("pad", "u1"), ("row", "f8", (2,))])
    packed["row"] = array
    return packed["row"]


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
@pytest.mark.parametrize(
    "form",
    [
        *(
            lambda a, t=t: a.astype(t)
            for t in ("i1", "u2", "i8", "f2", "f4", "g", ">f8", ">f4", "O")
        ),
        lambda a: np.asfortranarray(a, dtype=float),
        lambda a: np.repeat(a, 3, axis=0).astype(float)[::3],
        lambda a: a[::-1, ::-1].astype(float)[::-1, ::-1],
        lambda a: a.tolist(),
        np.asmatrix,
        np.ma.array,
        unaligned,
    ],
)
def test_every_form_gives_the_same_model(form):
    model, other = (Density(effort="quick").fit(rows) for rows in (COUNTS * 1.0, form(COUNTS)))
    assert_array_equal(other.score_samples(form(COUNTS)), model.score_samples(COUNTS))


def test_single_precision_keeps_its_decimals(curve):
    rounded = curve.round(1).clip(0.1, 2.9)
    model = Density(effort="quick", bounds={0: (0.1, 2.9)})
    scores = model.fit(rounded).score_samples(rounded)
    assert_array_equal(model.fit(rounded.astype("f4")).score_samples(rounded), scores)


def test_a_masked_cell_is_a_gap(curve):
    model, row = Density().fit(curve), np.ma.array([[1.0, 99.0]], mask=[[False, True]])
    assert model.score_samples(row) == model.score_samples([[1.0, np.nan]])
    assert_allclose(model.impute(row), [[1, 2]], atol=0.3)


def test_the_callers_array_is_unchanged_and_not_copied(curve):
    rows = np.tile(curve, (100, 1))
    rows[5, 1], weights = np.nan, np.arange(len(rows))
    before = rows.copy()
    tracemalloc.start()
    model = MomentDensity().fit(rows)
    model.score_samples(rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < rows.nbytes / 10

    assert not np.isnan(model.fit(rows, sample_weight=weights).impute(rows)).any()
    assert_array_equal(rows, before)
    assert_array_equal(weights, np.arange(len(rows)))


def test_a_zero_weight_drops_its_row(curve):
    weights = np.arange(len(curve)) % 3 > 0
    weighted = MomentDensity().fit(curve, sample_weight=weights)
    assert_allclose(weighted.pdf(curve), MomentDensity().fit(curve[weights]).pdf(curve), rtol=1e-6)
    assert weighted.score(curve, sample_weight=weights) == pytest.approx(
        weighted.score(curve[weights])
    )


def test_no_column_of_an_array_is_set_aside(curve):
    rows = np.column_stack([np.arange(len(curve)), curve])
    assert Density(effort="quick").fit(rows).sample(4).shape == (4, 3)


def test_columns_go_by_position(curve):
    model = Density().fit(curve)
    assert_allclose(model.quantile([0.16, 0.84], of=-1, given={0: 2.0}), [1, 7], atol=0.5)
    assert model.sample(3, given={0: 2.0})[:, 0].tolist() == [2.0] * 3
    assert_array_equal(model.pdf(curve[:, 1], of=1), model.pdf(curve, of=1))
    assert model.summary(curve[:2], of=1)["mean"].shape == (2,)


def test_objects_may_mix_labels_and_numbers(penguins):
    rows = penguins.to_numpy()
    filled = Imputer().fit_transform(rows)
    assert filled[3, 6] in ("male", "female") and 2500 < filled[3, 5] < 5000
    assert_array_equal(filled[0], rows[0])


def test_records_and_dictionaries_have_names(curve):
    records = np.rec.fromarrays(curve.T, names="x,y")
    model = Density(effort="quick").fit(records)
    assert_array_equal(model.pdf({"y": curve[:, 1], "x": curve[:, 0]}), model.pdf(records))
    assert model.pdf({"x": 1, "y": 2}) == model.pdf([[1, 2]])
    assert list(model.sample(2)) == ["x", "y"]


def test_no_rows_have_no_answers(curve):
    model = Density(effort="quick").fit(curve)
    assert model.score_samples(curve[:0]).shape == (0,)
    assert model.quantile([0.1, 0.9], curve[:0], of=1).shape == (0, 2)
    assert model.sample(0).shape == model.impute(curve[:0]).shape == (0, 2)


@pytest.mark.parametrize(
    ("rows", "error", "message"),
    [
        (
            [[1.0, 2.0], [3.0, np.inf], [2.0, 1.0]],
            ValueError,
            'row 2, column "x1": inf is not finite',
        ),
        ([[1.0], ["n/a"], [2.0]], ValueError, "column \"x0\": it holds both 2.0 and 'n/a'"),
        (np.zeros((2, 2, 2)), ValueError, "3 dimensions"),
        (np.zeros(5), ValueError, "Reshape"),
        ("penguins.csv", ValueError, "expected a table"),
        ({"a": [1, 2], "b": [3]}, ValueError, "one length"),
    ],
)
def test_bad_rows_are_refused(rows, error, message):
    with pytest.raises(error, match=message):
        Density().fit(rows)


def test_an_error_counts_rows_from_the_start_of_a_long_table(curve):
    column = np.full((50_000, 1), "1.5")
    column[40_000] = "n/a"
    with pytest.raises(ValueError, match='row 40001 has "n/a"'):
        MomentDensity().fit(curve[:, :1]).pdf(column)


def test_a_position_means_one_thing(curve, tmp_path):
    rows = np.column_stack([curve, 100 + np.sin(np.arange(len(curve)))])
    model = Density(effort="quick", columns=[2, 0, 1]).fit(rows)
    assert model.score(model.sample(500)) == pytest.approx(model.score(rows), abs=0.3)
    assert model.sample(5, of=[2, 0])[:, 0].min() > 90

    model = Density(effort="quick", drop=0).fit(rows)
    model.save(tmp_path / "model.json")
    assert load(tmp_path / "model.json").score(rows) == model.score(rows)
    with pytest.raises(ValueError, match="ambiguous"):
        load(tmp_path / "model.json").marginal(1)
