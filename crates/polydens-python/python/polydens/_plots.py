"""Drawing distributions with matplotlib."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._fitted import Fitted
from ._question import Question
from ._types import Array, Floats, Meaning, Rows

_CONTOUR_MASSES = (0.95, 0.8, 0.5)
_FAN_LEVELS = [0.05, 0.25, 0.5, 0.75, 0.95]
#: The draws that place a plot's limits and its contours.
_DRAWS = 2000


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
    drawn = question.draws(_DRAWS, 0)
    draws = {name: values for name, values, _ in drawn}
    names = sorted(names, key=lambda name: _has_labels(fitted, name))
    size = 300 if len(names) == 1 or _has_labels(fitted, names[1]) else 48
    grids = [_grid(fitted, name, draws[name], size) for name in names]
    mesh = dict(zip(names, (axis.ravel() for axis in np.meshgrid(*grids)), strict=True))
    on_mesh = question.on(_rows(fitted, mesh))
    heights = on_mesh.answer("pdf")[0].reshape(-1, len(grids[0]))
    x, *y = (_shown(fitted, name, grid) for name, grid in zip(names, grids, strict=True))

    if not y and _has_labels(fitted, names[0]):
        ax.bar(x, heights[0], **style)
    elif not y:
        [line] = ax.plot(x, heights[0], **style)
        if band is not None and _is_posterior(fitted):
            _shade(ax, x, on_mesh.answer("pdf", band), color=line.get_color(), alpha=0.25)
    elif _has_labels(fitted, names[0]):
        ax.figure.colorbar(ax.pcolormesh(x, y[0], heights, **style), ax=ax, label="probability")
    elif _has_labels(fitted, names[1]):
        for label, curve in zip(y[0], heights, strict=True):
            ax.plot(x, curve, label=label, **style)
        ax.legend(ax.lines[-len(heights) :], y[0], title=_text(names[1]))
    else:
        at_draws = question.on((_DRAWS, drawn)).answer("pdf")[0]
        levels = np.unique(np.quantile(at_draws, 1 - np.array(_CONTOUR_MASSES)))
        ax.contour(x, y[0], heights, levels=levels, **style)
    is_plane = y and _has_labels(fitted, names[0]) == _has_labels(fitted, names[1])
    height = "probability" if _has_labels(fitted, names[0]) else "density"
    ax.set(xlabel=_text(names[0]), ylabel=_text(names[1]) if is_plane else height)
    return ax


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
    else:
        grid = np.asarray(values, dtype=np.float64)
    ax, x = _axes(ax), _shown(fitted, name, grid)
    question = Question.at(fitted, [response], given).on(_rows(fitted, {name: grid}))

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
    if band is not None and _is_posterior(fitted):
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


def _is_posterior(fitted: Fitted) -> bool:
    return "posterior" in json.loads(fitted.model.findings())


def _covariate_range(fitted: Fitted, name: str) -> Floats:
    columns = json.loads(fitted.model.info()[1])["columns"]
    quantiles = next(column["quantiles"] for column in columns if column["name"] == name)
    ends = np.array(quantiles or fitted.model.bounds(name))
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
    return np.unique(grid.round()) if meaning in ("integer", "date") else grid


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
