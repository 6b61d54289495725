"""Long calls leave Python free, and can be stopped."""

import multiprocessing
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from polydens import Density


def test_the_number_of_threads_changes_nothing(curve):
    one, three = (Density(n_jobs=n).fit(curve) for n in (1, 3))
    assert_array_equal(one.sample(40_000), three.sample(40_000))
    assert_array_equal(one.pdf(np.tile(curve, (9, 1))), three.pdf(np.tile(curve, (9, 1))))


def test_python_runs_during_a_fit(curve):
    interval, ticks, done = sys.getswitchinterval(), [], threading.Event()

    def tick():
        while not done.wait(0.0005):
            ticks.append(None)

    # From here on, another thread runs only where this one lets go of the GIL.
    sys.setswitchinterval(1000)
    try:
        model, ticker = Density(), threading.Thread(target=tick)
        ticker.start()
        model.fit(curve)
        count = len(ticks)
    finally:
        done.set()
        sys.setswitchinterval(interval)
    assert count > 5


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGINT for one process")
@pytest.mark.parametrize(
    "call",
    [
        "polydens.Density(effort='thorough').fit(rng.gamma(2, size=(100_000, 24)))",
        "polydens.BayesianConditionalDensity(draws=100_000).fit(rows[:, 1:], rows[:, 0])",
        "model.summary(rng.normal(size=(5_000_000, 3)), of=0)",
    ],
)
def test_ctrl_c_stops_work_that_would_take_many_minutes(call):
    script = f"""
import os, signal, threading, numpy as np, polydens
signal.signal(signal.SIGINT, signal.default_int_handler)
rng = np.random.default_rng(0)
rows = rng.normal(size=(2000, 3))
model = polydens.Density().fit(rows)
threading.Timer(1.5, os.kill, [os.getpid(), {signal.SIGINT.value}]).start()
try:
    {call}
except KeyboardInterrupt:
    print("stopped", np.isfinite(model.score(rows)))
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, check=False, timeout=120
    )
    assert (done.stdout.split(), done.stderr) == ([b"stopped", b"True"], b"")


def fit_and_score(rows):
    return Density(effort="quick").fit(rows).score(np.tile(rows, (9, 1)))


@pytest.mark.skipif(sys.platform != "linux", reason="only there is forking usual")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_child_has_threads_of_its_own(curve):
    expected = fit_and_score(curve)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(fit_and_score, [curve]).get(timeout=120) == expected
