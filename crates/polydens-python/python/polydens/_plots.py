"""Drawing distributions with matplotlib."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.ndimage import gaussian_filter

from ._fitted import Fitted
from ._frames import wrap
from ._question import Question
from ._types import Array, Floats, Meaning, Rows

_CONTOUR_MASSES = (0.95, 0.8, 0.5)
_FAN_LEVELS = [0.05, 0.25, 0.5, 0.75, 0.95]
_DRAWS = 200_000


def density(
    fitted: Fitted,
    names: list[str],
    given: Mapping[Any, Any],
    ax: Any,
    band: float | None,
    style: dict[str, Any],
) -> Any:
    if len(names) > 2:
        raise ValueError(f"a plot shows one or two columns: choose among {names}")
    ax, question = _axes(ax), Question.at(fitted, names, given)
    draws = {name: values for name, values, _ in question.draws(_DRAWS, 0)}
    if len(names) == 1:
        _one_column(ax, question, names[0], draws[names[0]], band, style)
    else:
        _two_columns(ax, fitted, draws, style)
    return ax


def _one_column(
    ax: Any, question: Question, name: str, draws: Floats, band: float | None, style: dict[str, Any]
) -> None:
    fitted = question.fitted
    heaps = np.array(fitted.described[name]["heaps"], dtype=np.float64)
    grid = np.setdiff1d(_grid(fitted, name, draws, 300), heaps)
    x, on_grid = _shown(fitted, name, grid), question.on(_rows(fitted, {name: grid}))
    if _has_labels(fitted, name):
        ax.bar(x, on_grid.answer("pdf")[0], **style)
        ax.set(xlabel=_text(name), ylabel="probability")
        return
    [line] = ax.plot(x, on_grid.answer("pdf")[0], **style)
    if band is not None and fitted.posterior:
        _shade(ax, x, on_grid.answer("pdf", band), color=line.get_color(), alpha=0.25)
    shares = question.on(_rows(fitted, {name: heaps})).answer("pdf")[0]
    for place, share in zip(_shown(fitted, name, heaps), shares, strict=True):
        ax.axvline(place, color=line.get_color(), linestyle="--")
        ax.text(place, 0.97, f" {share:.0%} here", transform=ax.get_xaxis_transform(), va="top")
    ax.set(xlabel=_text(name), ylabel="density")


def _two_columns(ax: Any, fitted: Fitted, draws: dict[str, Floats], style: dict[str, Any]) -> None:
    """Smooths a histogram of the draws, since a mesh of integrals can take a minute."""
    names = sorted(draws, key=lambda name: _has_labels(fitted, name))
    grids = [_grid(fitted, name, draws[name], 90) for name in names]
    edges = [_edges(grid) for grid in grids]
    shares = np.histogram2d(draws[names[0]], draws[names[1]], edges)[0] / _DRAWS
    blurs = [
        0 if _has_labels(fitted, n) else len(g) / 75 for n, g in zip(names, grids, strict=True)
    ]
    shares = gaussian_filter(shares, blurs).T
    x, y = (_shown(fitted, name, grid) for name, grid in zip(names, grids, strict=True))
    ax.set(xlabel=_text(names[0]), ylabel=_text(names[1]))
    if _has_labels(fitted, names[0]):
        ax.figure.colorbar(ax.pcolormesh(x, y, shares, **style), ax=ax, label="probability")
    elif _has_labels(fitted, names[1]):
        ax.legend(ax.plot(x, (shares / np.diff(edges[0])).T, **style), y, title=_text(names[1]))
        ax.set(ylabel="density")
    else:
        descending = np.sort(shares, axis=None)[::-1]
        last = np.searchsorted(descending.cumsum(), _CONTOUR_MASSES).clip(max=shares.size - 1)
        ax.contour(x, y, shares, levels=np.unique(descending[last]), **style)


def fan(
    fitted: Fitted,
    against: Any,
    given: Any,
    ax: Any = None,
    *,
    values: Any = None,
    band: float | None = 0.9,
    color: Any = "C0",
) -> Any:
    response, given = str(fitted.response), dict(given or {})
    fixed = fitted.layout.names(list(given))
    free = [name for name in fitted.meanings if name not in (response, *fixed)]
    name = free[0] if against is None and len(free) == 1 else fitted.layout.name(against)
    if name not in free:
        raise ValueError(f"choose the covariate to plot against among {free}")
    if values is None:
        grid = _grid(fitted, name, _covariate_range(fitted, name), 80)
        x, rows = _shown(fitted, name, grid), _rows(fitted, {name: grid})
    else:
        x, rows = np.asarray(values), (len(values), [(name, *wrap(values).cells(0)[:2])])
    ax, question = _axes(ax), Question.at(fitted, [response], given).on(rows)

    if isinstance(labels := fitted.meanings[response], list):
        shown = _shown(fitted, response, np.arange(len(labels), dtype=np.float64))
        lines = [ax.plot(x, question.at_label(k).answer("pdf")[0])[0] for k in range(len(labels))]
        ax.legend(lines, shown, title=_text(response))
        ax.set(xlabel=_text(name), ylabel="probability")
        return ax
    curves = [_shown(fitted, response, curve) for curve in question.answer(_FAN_LEVELS)]
    _shade(ax, x, curves[0::4], color=color, alpha=0.15, label="90% of responses")
    _shade(ax, x, curves[1::2], color=color, alpha=0.25, label="50%")
    ax.plot(x, curves[2], color=color, label="median")
    if band is not None and fitted.posterior:
        lower, upper = (_shown(fitted, response, end) for end in question.answer([0.5], band))
        ax.plot(x, lower, color=color, linestyle=":", label=f"its {band:.0%} credible band")
        ax.plot(x, upper, color=color, linestyle=":")
    ax.set(xlabel=_text(name), ylabel=_text(response))
    ax.legend()
    return ax


def _axes(ax: Any) -> Any:
    from matplotlib import pyplot

    return pyplot.gca() if ax is None else ax


def _shade(ax: Any, x: Array, ends: list[Any], **style: Any) -> None:
    ax.fill_between(x, *ends, linewidth=0, **style)


def _has_labels(fitted: Fitted, name: str) -> bool:
    return isinstance(fitted.meanings[name], list)


def _covariate_range(fitted: Fitted, name: str) -> Floats:
    ends = np.array(fitted.described[name]["quantiles"] or fitted.model.bounds(name))
    if not np.isfinite(ends).all():
        raise ValueError(f"this model does not know the range of {name!r}; give its values")
    return ends


def _grid(fitted: Fitted, name: str, typical: Floats, size: int) -> Floats:
    """Every label; or even steps over the `typical` values and a margin, within the bounds."""
    meaning = fitted.meanings[name]
    if isinstance(meaning, list):
        return np.arange(len(meaning), dtype=np.float64)
    (low, high), (least, most) = np.quantile(typical, [0.003, 0.997]), fitted.model.bounds(name)
    margin = 0.1 * (high - low) or 1.0
    grid = np.linspace(max(low - margin, least), min(high + margin, most), size)
    if not (step := fitted.described[name]["step"]):
        return grid
    # Points that are whole steps apart have equally many of the column's values about them.
    stride = step * np.ceil((grid[1] - grid[0]) / step)
    first = typical[0] - np.floor((typical[0] - grid[0]) / step) * step
    return np.arange(first, grid[-1] + step / 2, stride)


def _edges(grid: Floats) -> Floats:
    """The bins about even points. They are a little off centre, so that no value is on an edge."""
    stride = grid[1] - grid[0] if len(grid) > 1 else 1.0
    return np.append(grid, grid[-1] + stride) - 0.501 * stride


def _rows(fitted: Fitted, columns: Mapping[str, Floats]) -> Rows:
    length = len(next(iter(columns.values())))
    return length, [(name, values, fitted.meanings[name]) for name, values in columns.items()]


def _shown(fitted: Fitted, name: str, numbers: Floats) -> Array:
    meaning: Meaning = fitted.meanings[name]
    if isinstance(meaning, list):
        return np.array([_text(meaning[int(code)]) for code in numbers])
    if meaning == "time" or name in fitted.layout.durations:
        return numbers
    return fitted.layout.output(name, numbers, meaning).values


def _text(label: str) -> str:
    """matplotlib would read what lies between two dollar signs as mathematics."""
    return label.replace("$", r"\$")
