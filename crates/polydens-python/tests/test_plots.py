"""What the plots draw."""

import numpy as np
import pytest
from matplotlib.figure import Figure

from polydens import BayesianConditionalDensity, ConditionalDensity, Density


@pytest.fixture
def ax():
    figure = Figure()
    yield figure.subplots()
    figure.draw_without_rendering()


def test_a_curve_has_all_the_mass(model, ax):
    assert model.marginal("body_mass_g").plot(ax, color="red") is ax
    x, density = ax.lines[0].get_data()
    assert np.trapezoid(density, x) == pytest.approx(1, abs=0.02)
    assert ax.get_xlabel() == "body_mass_g" and not ax.collections


def test_contours_hold_their_share_of_the_rows(curve, ax):
    Density().fit(curve).plot(ax=ax)
    inner = ax.collections[0].get_paths()[-1]
    assert inner.contains_points(curve).mean() == pytest.approx(0.5, abs=0.07)


def test_labels_are_bars_curves_or_tiles(model, ax):
    model.plot("species", ax=ax)
    assert sum(bar.get_height() for bar in ax.patches) == pytest.approx(1, abs=0.01)
    ax.clear()
    model.plot(["species", "body_mass_g"], ax=ax)
    assert [text.get_text() for text in ax.get_legend().texts] == ["Adelie", "Gentoo", "Chinstrap"]
    ax.clear()
    model.plot(["species", "island"], ax=ax)
    assert ax.collections[0].get_array().sum() == pytest.approx(1, abs=0.02)
    with pytest.raises(ValueError, match="one or two columns"):
        model.plot(ax=ax)


def test_names_are_not_read_as_mathematics(curve, ax):
    Density(effort="quick").fit({r"$\a$": curve[:, 0]}).plot(ax=ax)
    assert ax.get_xlabel() == r"\$\a\$"


def test_a_fan_follows_the_response_and_a_posterior_has_bands(curve, ax):
    X, y = curve[:300, :1], curve[:300, 1]
    ConditionalDensity().fit(X, y).plot(ax=ax)
    x, median = ax.lines[0].get_data()
    assert np.abs(median - 2 * x).mean() < 0.4 and len(ax.lines) == 1

    posterior = BayesianConditionalDensity().fit(X, y)
    ax.clear()
    median, lower, upper = (line.get_ydata() for line in posterior.plot(ax=ax).lines)
    assert np.all((lower < median) & (median < upper))
    ax.clear()
    assert len(posterior.conditional({0: 1.0}).plot(ax).collections) == 1


def test_the_probabilities_of_a_response_of_labels(penguins, ax):
    ConditionalDensity(columns=["island", "bill_length_mm", "sex"]).fit(penguins, "species").plot(
        "bill_length_mm", {"island": "Dream"}, ax=ax
    )
    np.testing.assert_allclose(sum(line.get_ydata() for line in ax.lines), 1, atol=0.02)


def test_a_heap_is_marked(curve, ax):
    Density().fit(np.maximum(curve[:, 1:], 2)).plot(ax=ax)
    assert ax.texts[0].get_text() == f" {(curve[:, 1] <= 2).mean():.0%} here"


def test_a_fan_over_dates(curve, ax):
    days = np.datetime64("2021-01-01") + (100 * curve[:, 0]).astype(int)
    model = ConditionalDensity().fit({"day": days}, curve[:, 1])
    median = model.plot(values=np.array(["2021-07-20"], "M8[s]"), ax=ax).lines[0].get_ydata()
    assert median == pytest.approx(4, abs=0.4)
