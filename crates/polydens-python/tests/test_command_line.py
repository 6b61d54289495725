"""The package gives the command line's numbers and files."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal

import polydens
from polydens import BayesianConditionalDensity, ConditionalDensity, Density, MomentDensity

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

MASS = "body_mass_g"


@pytest.mark.parametrize(
    ("fit", "options"),
    [
        (lambda rows: Density().fit(rows), ""),
        (
            lambda rows: Density(
                effort="quick",
                drop="sex",
                kinds={"island": "category"},
                min_count=60,
                random_state=3,
            ).fit(rows, sample_weight="year"),
            "--effort quick --drop sex --kind island=category --min-count 60 --seed 3 --weights year",
        ),
        (
            lambda rows: MomentDensity(columns=[MASS, 2], order=4, bounds={MASS: (0, 7e3)}).fit(
                rows
            ),
            f"--columns {MASS},bill_length_mm --order 4 --bounds {MASS}=0:7000",
        ),
        (lambda rows: ConditionalDensity().fit(rows, "sex"), "--response sex"),
        (
            lambda rows: ConditionalDensity().fit(rows.drop(columns="year"), rows["year"]),
            "--response year",
        ),
        (
            lambda rows: BayesianConditionalDensity(columns="sex", draws=50).fit(rows, MASS),
            f"--columns sex,{MASS} --response {MASS} --draws 50",
        ),
        (lambda rows: polydens.Sketch(drop="year").fit(rows), "--drop year"),
    ],
)
def test_the_same_file(command, penguins, penguins_file, tmp_path, fit, options):
    estimator = fit(penguins)
    estimator.save(tmp_path / "python.json")
    verb = "sketch" if isinstance(estimator, polydens.Sketch) else "fit"
    command(verb, penguins_file, *options.split(), "-o", "command.json")
    assert (tmp_path / "python.json").read_text() == (tmp_path / "command.json").read_text()
    assert type(polydens.load(tmp_path / "command.json")) is type(estimator)


@pytest.fixture
def ask(command, model, penguins, tmp_path):
    model.save(tmp_path / "model.json")
    penguins.head(40).to_csv(tmp_path / "rows.csv", index=False)
    return lambda verb, options="": command(verb, "model.json", "rows.csv", *options.split())


def test_the_same_answers(ask, model, penguins):
    rows = penguins.head(40)
    assert_array_equal(model.score_samples(rows), ask("logpdf")["logpdf"])
    assert_array_equal(model.pdf(rows, of="sex"), ask("pdf", "--of sex")["pdf"])
    assert_array_equal(
        model.cdf(rows, of=MASS, given={"sex": ..., "year": 2008}),
        ask("cdf", f"--of {MASS} --given sex,year=2008")["cdf"],
    )
    assert_array_equal(
        model.quantile([0.1, 0.9], rows, of=MASS), ask("quantile", f"--of {MASS} --p 0.1,0.9")
    )
    summary, printed = model.summary(rows, of=MASS), ask("summary", f"--of {MASS}")
    assert_frame_equal(summary.drop(columns="region"), printed.drop(columns="region"))
    assert summary["region"][0] == [[int(end) for end in printed["region"][0].split(":")]]
    unusual, printed = model.unusual(rows), ask("unusual")
    assert_array_equal(unusual["p"], printed["p"])
    assert list(unusual["column"]) == list(printed["column"])
    assert [str(cell) for cell in unusual["expected"]] == list(printed["expected"])


def test_the_same_draws(ask, command, model, penguins):
    drawn = model.sample(50, given={"species": "Gentoo"}, random_state=4)
    printed = command("sample", "model.json", "-n", 50, "--given", "species=Gentoo", "--seed", 4)
    assert_frame_equal(drawn, printed, check_dtype=False, check_exact=True)
    drawn = model.sample(3, penguins.head(40), of=MASS)
    assert_array_equal(drawn[MASS], ask("sample", f"-n 3 --of {MASS}")[MASS])
    assert list(drawn.index[:4]) == [0, 0, 0, 1]


def test_the_same_fills(command, model, penguins, penguins_file, tmp_path):
    def stacked(*options):
        printed = command("impute", penguins_file, "--draws", 2, *options)
        return printed.drop(columns=["draw", "row"])

    model.save(tmp_path / "model.json")
    alike = {"check_dtype": False, "check_exact": True}
    assert_frame_equal(model.impute(penguins), command("impute", penguins_file), **alike)
    completions = pd.concat(model.impute(penguins, draws=2), ignore_index=True)
    assert_frame_equal(completions, stacked("--model", "model.json"), **alike)
    completions = pd.concat(polydens.Imputer().completions(penguins, 2), ignore_index=True)
    assert_frame_equal(completions, stacked(), **alike)


def test_the_same_bands(command, penguins, tmp_path):
    posterior = BayesianConditionalDensity(columns="species", draws=50).fit(penguins, MASS)
    posterior.save(tmp_path / "model.json")
    rows = penguins.iloc[[0, 200, 300]]
    rows.to_csv(tmp_path / "rows.csv", index=False)
    printed = command("pdf", "model.json", "rows.csv", "--band", 0.8)
    assert_array_equal(posterior.band("pdf", rows, level=0.8), printed.T[1:])
    printed = command("quantile", "model.json", "rows.csv", "--p", "0.1,0.9", "--band", 0.9)
    assert_array_equal(
        posterior.band("quantile", rows, p=[0.1, 0.9]).upper[:, 0], printed["q0.1_upper"]
    )
    printed = command("summary", "model.json", "rows.csv", "--per-draw")
    assert_array_equal(posterior.per_draw("sd", rows).T.ravel(), printed["sd"])


def test_the_same_model_of_known_moments(command, tmp_path):
    (tmp_path / "moments.csv").write_text("x,value\n0,1\n1,3/8\n2,1/6\n3,0.08333\n")
    command("fit", "--moments", "moments.csv", "--bounds", "x=0:1", "-o", "command.json")
    model = MomentDensity.from_moments([1, "3/8", "1/6", 0.08333], bounds={"x": (0, 1)})
    model.save(tmp_path / "python.json")
    assert (tmp_path / "python.json").read_text() == (tmp_path / "command.json").read_text()


def test_the_same_report(command, model, penguins, penguins_file, tmp_path):
    model.save(tmp_path / "model.json")
    command("report", "model.json", penguins_file, "-o", "command.html")
    page = model.report(penguins, tmp_path / "python.html", title="model.json")
    assert page == (tmp_path / "python.html").read_text()
    assert page + "\n" == (tmp_path / "command.html").read_text()
    assert "<svg" in model.report() and "<svg" not in page._repr_html_()


def test_a_loaded_model_answers_as_it_did(model, penguins, curve, tmp_path):
    model.save(tmp_path / "model.json")
    loaded = polydens.load(tmp_path / "model.json")
    assert_array_equal(loaded.score_samples(penguins), model.score_samples(penguins))
    assert_frame_equal(loaded.sample(9), model.sample(9), check_dtype=False)
    assert loaded.info() == model.info()
    assert polydens.load(tmp_path / "model.json", library="polars").sample(9).shape == (9, 8)

    model = ConditionalDensity().fit(curve[:, :1], curve[:, 1])
    model.save(tmp_path / "model.json")
    assert_allclose(polydens.load(tmp_path / "model.json").predict([[1.0]]), model.predict([[1.0]]))


def test_files_that_cannot_be_read(model, tmp_path):
    with pytest.raises(FileNotFoundError, match="absent.json"):
        polydens.load(tmp_path / "absent.json")
    with pytest.raises(OSError):
        model.save(tmp_path / "absent" / "model.json")
    (tmp_path / "cut.json").write_text('{"format": "polydens-model"')
    with pytest.raises(ValueError, match="not a usable"):
        polydens.load(tmp_path / "cut.json")


def test_the_command_has_its_exit_statuses_and_imports_no_estimator():
    def status(*arguments):
        call = [sys.executable, "-X", "importtime", "-m", "polydens", *arguments]
        done = subprocess.run(call, capture_output=True, text=True, check=False)
        assert "numpy" not in done.stderr
        return done.returncode

    assert [status("--version"), status("info", "absent.json"), status("fit")] == [0, 1, 2]


def test_a_long_table_gives_the_answers_of_its_pieces(curve):
    model = MomentDensity().fit(curve)
    rows = np.tile(curve, (200, 1))
    assert_array_equal(model.score_samples(rows), np.tile(model.score_samples(curve), 200))
