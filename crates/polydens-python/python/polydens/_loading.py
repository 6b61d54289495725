"""Reading the files of models and sketches."""

import json
import re
from importlib.util import find_spec
from typing import Any

from . import _native
from ._bayes import BayesianConditionalDensity
from ._conditional import ConditionalDensity
from ._density import Density
from ._layout import Layout
from ._moments import MomentDensity
from ._sketch import Sketch
from ._types import Path

_LIBRARIES = ("pandas", "polars", "pyarrow", "dict", "numpy")


def load(path: Path, *, library: str | None = None) -> Any:
    """The fitted estimator, or the sketch, that `save` or the command line wrote.

    A file holds no Python types, so labels come back as text, and the estimator's parameters are
    the defaults. Pickle an estimator to keep those. New rows are of the `library`: `"pandas"`,
    `"polars"`, `"pyarrow"`, `"dict"` or `"numpy"`. By default that is numpy for a model of an
    array, and else the first of these that is installed.
    """
    if library not in (None, *_LIBRARIES):
        raise ValueError(f"the library is {library!r}, but must be one of {_LIBRARIES}")
    stored = _native.load(path)
    response = stored.response if isinstance(stored, _native.Model) else None
    features = [name for name, _ in stored.meanings() if name != response]
    is_named = features != [f"x{j}" for j in range(len(features))]
    if library is None:
        library = next(filter(find_spec, _LIBRARIES[:3]), "dict") if is_named else "numpy"
    may_be_some = is_named and all(re.fullmatch(r"x\d+", name) for name in features)
    layout = Layout(library, features, is_named, may_be_some=may_be_some)
    if isinstance(stored, _native.Sketch):
        return Sketch()._adopt(stored, layout)

    layout.remember(stored, {})
    findings = json.loads(stored.findings())
    if findings["method"] == "bayes":
        estimator = BayesianConditionalDensity()._adopt(stored, layout)
        return estimator if findings["posterior"]["converged"] else estimator._announce()
    if response is not None:
        return ConditionalDensity()._adopt(stored, layout)
    joint = MomentDensity() if findings["method"] == "moments" else Density()
    return joint._adopt(stored, layout)
