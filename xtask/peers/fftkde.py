"""Times KDEpy's FFTKDE at fitting rows and then scoring each by linear interpolation.

usage: fftkde.py FILE COLUMNS GRID

FILE holds each column and then the true density, as little-endian doubles. The peer is given its
best bandwidth, found beforehand against the truth and not timed.
"""

import json
import sys
import timeit
from functools import partial

import numpy as np
from KDEpy import FFTKDE
from numpy.typing import NDArray
from scipy.interpolate import RegularGridInterpolator
from scipy.ndimage import map_coordinates

Array = NDArray[np.float64]


def usual(rows: Array, bandwidth: float, grid: int) -> Array:
    """Interpolates with numpy's interp, or with scipy's RegularGridInterpolator."""
    columns = rows.shape[1]
    points, values = FFTKDE(bw=bandwidth).fit(rows).evaluate(grid)
    if columns == 1:
        return np.asarray(np.interp(rows[:, 0], points, values))
    axes = np.linspace(points[0], points[-1], grid).T
    return np.asarray(RegularGridInterpolator(axes, values.reshape([grid] * columns))(rows))


def tuned(rows: Array, bandwidth: float, grid: int) -> Array:
    """Interpolates with scipy's map_coordinates, which need not search an even grid."""
    columns = rows.shape[1]
    points, values = FFTKDE(bw=bandwidth).fit(rows).evaluate(grid)
    low, high = points[0], points[-1]
    places = ((rows - low) * ((grid - 1) / (high - low))).T
    return np.asarray(map_coordinates(values.reshape([grid] * columns), places, order=1))


def main(path: str, columns: int, grid: int) -> None:
    data = np.fromfile(path, dtype="<f8").reshape(columns + 1, -1)
    spreads = data[:-1].std(axis=1)
    rows, truth = np.ascontiguousarray(data[:-1].T / spreads), data[-1] * spreads.prod()

    def error(bandwidth: float) -> float:
        miss = tuned(rows, bandwidth, grid) - truth
        return float(np.linalg.norm(miss) / np.linalg.norm(truth))

    scott = len(rows) ** (-1 / (columns + 4))
    least, bandwidth = min((error(scott * 2**k), scott * 2**k) for k in np.arange(-2.5, 1, 0.5))
    seconds = {
        way.__name__: min(timeit.repeat(partial(way, rows, bandwidth, grid), number=1, repeat=5))
        for way in (usual, tuned)
    }
    print(json.dumps({**seconds, "error": least}))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
