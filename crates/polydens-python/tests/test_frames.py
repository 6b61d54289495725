"""pandas, polars and Arrow tables come out as they went in."""

import datetime as dt
import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal, assert_series_equal

from polydens import ConditionalDensity, Density, Imputer, MomentDensity, load

ROWS = 200
RNG = np.random.default_rng(0)
X, NOISE = RNG.normal(size=(2, ROWS))
WHOLE = RNG.poisson(20, ROWS)
WORDS = np.array(["low", "mid", "top"])[WHOLE % 3]
DAYS = pd.Timestamp("2021-03-01") + pd.to_timedelta(WHOLE, "D")
MOMENTS = DAYS + pd.to_timedelta(RNG.integers(0, 86_400, ROWS), "s")
GAPS = np.arange(ROWS) % 17 == 3

PANDAS = {
    "float32": pd.Series(NOISE, dtype="float32"),
    "Float64": pd.Series(NOISE, dtype="Float64"),
    "Int16": pd.Series(WHOLE, dtype="Int16"),
    "arrow int": pd.Series(WHOLE, dtype="int32[pyarrow]"),
    "boolean": pd.Series(WHOLE > 20, dtype="boolean"),
    "object bool": pd.Series(WHOLE > 20, dtype=object),
    "str": pd.Series(WORDS, dtype="str"),
    "string": pd.Series(WORDS, dtype="string"),
    "arrow string": pd.Series(WORDS, dtype=pd.ArrowDtype(pa.string())),
    "object": pd.Series(WORDS, dtype=object),
    "ordered": pd.Series(WORDS, dtype=pd.CategoricalDtype(["top", "none", "mid", "low"], True)),
    "numbered classes": pd.Series(WHOLE % 3 * 10, dtype="category"),
    "intervals": pd.Series(pd.qcut(NOISE, 3)),
    "days": pd.Series(DAYS),
    "seconds": pd.Series(MOMENTS).dt.as_unit("s"),
    "nanoseconds": pd.Series(MOMENTS).dt.as_unit("ns"),
    "zoned": pd.Series(MOMENTS).dt.tz_localize("Asia/Kolkata"),
    "arrow zoned": pd.Series(MOMENTS, dtype=pd.ArrowDtype(pa.timestamp("us", "Asia/Tokyo"))),
    "arrow date": pd.Series(DAYS.date, dtype="date32[pyarrow]"),
    "date objects": pd.Series(DAYS.date),
    "time objects": pd.Series(MOMENTS.time),
    "periods": pd.Series(DAYS.to_period("D")),
    "durations": pd.Series(MOMENTS - DAYS),
}

POLARS = {
    "Float32": pl.Series(NOISE, dtype=pl.Float32),
    "Int16": pl.Series(WHOLE, dtype=pl.Int16),
    "Boolean": pl.Series(WHOLE > 20),
    "String": pl.Series(WORDS),
    "Categorical": pl.Series(WORDS, dtype=pl.Categorical),
    "Enum": pl.Series(WORDS, dtype=pl.Enum(["top", "mid", "low"])),
    "Date": pl.Series(list(DAYS.date)),
    "Datetime": pl.Series(MOMENTS.to_numpy()).cast(pl.Datetime("ms")),
    "zoned": pl.Series(MOMENTS.to_numpy()).dt.replace_time_zone("Asia/Kolkata"),
    "Time": pl.Series(list(MOMENTS.time)),
    "Duration": pl.Series((MOMENTS - DAYS).to_numpy()).cast(pl.Duration("ms")),
    "Decimal": pl.Series([Decimal(int(k)) / 4 for k in WHOLE], dtype=pl.Decimal(6, 2)),
}


@pytest.mark.parametrize("name", PANDAS)
def test_pandas_keeps_its_types_and_index(name):
    frame = pd.DataFrame({"x": X, "v": PANDAS[name].mask(GAPS)}).set_axis(np.arange(ROWS) // 2)
    before = frame.copy()
    model = Density(effort="quick").fit(frame)
    drawn, filled = model.sample(300), model.impute(frame)
    assert_frame_equal(frame, before)
    for result in (drawn, filled):
        assert_series_equal(result.dtypes, frame.dtypes)
        assert result.notna().all(axis=None)
        assert model.score(result) == pytest.approx(model.score(frame.dropna()), abs=0.5)
    assert_frame_equal(filled[~GAPS], frame[~GAPS])
    value = frame["v"].iloc[0]
    assert (model.sample(2, given={"v": value})["v"] == value).all()


@pytest.mark.parametrize("library", ["polars", "pyarrow"])
@pytest.mark.parametrize("name", POLARS)
def test_polars_and_arrow_keep_their_types(name, library):
    frame = pl.DataFrame({"x": X, "v": POLARS[name].clone().scatter(np.flatnonzero(GAPS), None)})
    table = frame if library == "polars" else frame.to_arrow()
    model = Density(effort="quick").fit(table)
    drawn, filled = model.sample(300), model.impute(table)
    for result in (drawn, filled):
        assert type(result) is type(table)
        assert pl.DataFrame(result).schema["v"].base_type() == frame.schema["v"].base_type() or (
            name == "Enum" and library == "pyarrow"
        )
        assert pl.DataFrame(result).null_count().row(0) == (0, 0)
        assert model.score(result) == pytest.approx(model.score(frame.drop_nulls()), abs=0.5)
    assert pl.DataFrame(filled).filter(~GAPS).rows() == frame.filter(~GAPS).rows()
    assert library != "polars" or filled.schema == drawn.schema == frame.schema


def test_every_library_gives_the_same_model(model, penguins, penguins_file):
    polars = pl.read_csv(penguins_file, null_values=["NA", ""])
    arrow = polars.to_arrow()
    for table in (polars, arrow, arrow.combine_chunks().to_batches()[0], penguins.convert_dtypes()):
        other = Density().fit(table)
        assert_array_equal(other.score_samples(table), model.score_samples(penguins))
        head = table[:3]
        assert len(other.unusual(head)) == len(other.summary(head, of="year")) == 3


def test_columns_are_matched_by_name(model, penguins):
    shuffled = penguins[penguins.columns[::-1]].assign(notes=[[1]] * len(penguins))
    assert_array_equal(model.score_samples(shuffled), model.score_samples(penguins))
    assert_frame_equal(model.impute(shuffled)[penguins.columns], model.impute(penguins))
    with pytest.raises(ValueError, match='"year" is needed'):
        model.score_samples(penguins.drop(columns="year"))
    with pytest.raises(ValueError, match='two columns are named "year"'):
        model.score_samples(pd.concat([penguins, penguins["year"]], axis=1))


def test_answers_keep_the_index(model, penguins):
    rows = penguins.head(3).set_axis(["a", "b", "a"])
    assert (
        list(model.unusual(rows).index) == list(model.summary(rows, of="year").index) == list("aba")
    )


def test_names_need_not_be_text(curve):
    frame = pd.DataFrame(curve, columns=[1, 0])
    model = Density(effort="quick").fit(frame)
    assert list(model.sample(2, given={0: 3.0}).columns) == [1, 0]
    assert model.marginal(1).ppf(0.99) < 3.1


def test_a_series_is_one_column(penguins):
    model = Density().fit(penguins["body_mass_g"])
    assert model.score_samples(pd.Series([4000.0])) == model.score_samples([4000.0])
    assert model.impute(penguins["body_mass_g"])[3] == model.marginal().median()


def test_what_is_set_aside_or_unseen_is_told(penguins):
    named = penguins.assign(id=[f"bird {k}" for k in range(len(penguins))])
    with pytest.warns(UserWarning, match='"id" has identifiers') as told:
        model = Density(effort="quick").fit(named)
    assert told[0].filename == __file__
    assert "id" not in model.sample(1) and model.impute(named)["id"].equals(named["id"])
    with pytest.warns(UserWarning, match="1 row had a label that the model does not have"):
        assert np.isfinite(model.score(penguins.head(1).assign(species="Emperor")))


def test_pooled_labels_are_not_kept():
    words = pd.Categorical([*WORDS[:-1], "secret"])
    model = Density(effort="quick", min_count=5).fit(pd.DataFrame({"x": X, "v": words}))
    assert b"secret" not in pickle.dumps(model)


def test_a_type_widens_where_it_cannot_hold_the_values():
    frame = pd.DataFrame({"a": pd.Series(WHOLE, dtype="uint8"), "b": pd.Series(WHOLE + X)})
    with pytest.warns(UserWarning, match="samples have fractions"):
        drawn = MomentDensity().fit(frame).sample(50)
    assert (drawn["a"] % 1 != 0).all()
    assert Density(effort="quick").fit(frame).sample(1, given={"a": 300})["a"][0] == 300


def test_a_column_of_only_gaps_takes_the_type_of_its_fills(model, penguins):
    for gap in (None, np.nan):
        assert model.impute(penguins.head(3).assign(sex=gap))["sex"].isin(["male", "female"]).all()
    rows = pl.from_pandas(penguins.head(3)).with_columns(sex=None)
    assert model.impute(rows)["sex"].dtype == pl.String


def test_large_identifiers_pass_through_whole(curve):
    frame = pd.DataFrame({"x": curve[:, 0], "id": 2**62 + np.arange(len(curve))})
    frame.loc[0, "x"] = np.nan
    assert Imputer(columns="x").fit_transform(frame)["id"].equals(frame["id"])


def test_dates_are_bounded_and_predicted_as_dates():
    last = dt.date(2021, 4, 15)
    model = ConditionalDensity(bounds={"due": (None, last)})
    model.fit(pd.DataFrame({"x": WHOLE + X}), pd.Series(DAYS, name="due"))
    low, high = model.predict_interval(pd.DataFrame({"x": [20.0]}))[0]
    assert np.datetime64("2021-03-18") <= low < high <= np.datetime64("2021-03-24")
    assert model.conditional({"x": 20.0}).support()[1] == np.datetime64(last)


@pytest.mark.parametrize("library", [pd.DataFrame, pl.from_pandas])
def test_a_loaded_model_fills_in_the_callers_types(tmp_path, library):
    names = ["durations", "boolean", "str"] + ["numbered classes"] * (library is pd.DataFrame)
    frame = library(pd.DataFrame({name: PANDAS[name].mask(GAPS) for name in names}))
    model = Density(effort="quick").fit(frame)
    model.save(tmp_path / "model.json")
    for rows in (frame, frame[2:4]):
        assert load(tmp_path / "model.json").impute(rows).equals(model.impute(rows))


@pytest.mark.parametrize("library", [pd.DataFrame, pl.from_pandas])
def test_iso_text_is_dates(library):
    frame = library(pd.DataFrame({"x": WHOLE + X, "day": pd.Series(DAYS.astype(str)).mask(GAPS)}))
    model = Density(effort="quick").fit(frame)
    assert model.info()["columns"][1]["kind"] == "date"
    assert model.impute(frame)["day"][3][:5] == model.sample(1)["day"][0][:5] == "2021-"


def test_codes_in_the_form_of_dates_are_labels_and_a_slip_among_dates_is_refused():
    codes = Density(effort="quick").fit({"code": ["1234-56-78", "4321-00-99"] * 20})
    assert codes.info()["columns"][0]["kind"] == "category"
    with pytest.raises(ValueError, match="row 61 has .2021-02-30."):
        Density().fit({"day": ["2021-02-27", "2021-02-28"] * 30 + ["2021-02-30"]})


@pytest.mark.parametrize("last", ["float64", "float32", "Float64"])
def test_a_few_rows_score_as_they_do_among_many(last):
    rows = np.random.default_rng(0).normal(size=(1200, 4)).round(2)
    frame = pd.DataFrame(rows, columns=list("abcd"))
    model = MomentDensity(order=2).fit(frame)
    frame.loc[1, "b"] = np.nan
    few = frame[:5].astype({"d": last})[list("dbca")]
    assert_array_equal(model.score_samples(few), model.score_samples(frame)[:5])


def test_a_transformer_refuses_columns_in_another_order(penguins):
    imputer = Imputer(effort="quick").set_output(transform="pandas")
    assert imputer.fit(penguins, sample_weight="year").transform(penguins).shape == penguins.shape
    with pytest.raises(ValueError, match="in the same order"):
        imputer.transform(penguins[penguins.columns[::-1]])


def test_rows_with_no_condition_among_them_are_refused(model, penguins):
    with pytest.raises(ValueError, match="none of the columns"):
        model.quantile(0.5, penguins.rename(columns=str.upper), of="year")


def test_a_score_takes_the_names_that_a_fit_does(penguins):
    model = ConditionalDensity(effort="quick").fit(penguins, "sex", "year")
    by_name = model.score(penguins, "sex", "year")
    assert by_name == model.score(penguins, penguins["sex"], penguins["year"])
