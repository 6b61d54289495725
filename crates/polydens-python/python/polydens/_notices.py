"""Telling the caller what the command line would note on standard error."""

import sys
import warnings
from pathlib import Path


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Warns at the line of the caller's own code."""
    if not message:
        return
    level, frame, package = 1, sys._getframe(), str(Path(__file__).parent)
    while frame.f_back and frame.f_code.co_filename.startswith(package):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, category, stacklevel=level)
