"""Sketches add up to the fit of their rows."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from polydens import MomentDensity, Sketch


def test_parts_add_to_the_whole(curve):
    weights = 1 + np.arange(len(curve)) % 4
    whole = Sketch().fit(curve, sample_weight=weights)
    parts = [whole.like(curve[k::3], weights[k::3]) for k in range(3)]
    expected = MomentDensity().fit(curve, sample_weight=weights).score_samples(curve)
    assert_allclose(MomentDensity.from_sketch(sum(parts)).score_samples(curve), expected, atol=1e-6)
    assert parts[0].info()["rows"] == 500


def test_a_stream_of_frames(curve):
    frame, sketch = pd.DataFrame(curve, columns=["x", "y"]).assign(w=2), Sketch()
    for start in range(0, len(frame), 500):
        sketch.partial_fit(frame[start : start + 500], sample_weight="w")
    model = MomentDensity.from_sketch(sketch, order=3, signed=True)
    assert model.info()["origin"]["rows"] == len(frame) and model.info()["terms"] == 16
    assert list(MomentDensity.from_sketch(sketch).sample(2).columns) == ["x", "y"]


def test_unlike_sketches_are_refused(curve):
    with pytest.raises(ValueError, match="make each sketch like the first"):
        Sketch().fit(curve[:100]) + Sketch().fit(curve[100:])


def test_moments_of_two_columns():
    moments = {(i, j): f"2/{(i + 2) * (j + 1)}" for i in range(3) for j in range(3)}
    bounds = {"a": (0, 1), "b": (0, 1)}
    model = MomentDensity.from_moments(moments, ["a", "b"], bounds=bounds, signed=True)
    assert_allclose(model.pdf([[0.25, 0.9], [0.75, 0.1]]), [0.5, 1.5])
