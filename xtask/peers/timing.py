"""Times work by the same rule as the Rust side of the benchmarks on tables."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

MOST_RUNS = 5
PATIENCE_SECONDS = 3


def timed(work: Callable[[], T]) -> tuple[T, float]:
    """The result and the least seconds of a few runs. Slow work, which is steadier, runs once."""
    times: list[float] = []
    while True:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        if len(times) == MOST_RUNS or sum(times) > PATIENCE_SECONDS:
            return result, min(times)
