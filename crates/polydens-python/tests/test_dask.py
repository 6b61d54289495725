"""Dask gives the answers of one machine, on a real cluster of processes."""

import os
import signal
import time

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal

import polydens.dask as spread
from polydens import ConditionalDensity, Density, MomentDensity, Sketch


def start_cluster(**limits):
    return LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, **limits
    )


@pytest.fixture(scope="module")
def client():
    with start_cluster() as cluster, Client(cluster) as client:
        yield client


def shops(rows, seed=0):
    rng = np.random.default_rng(seed)
    size = rng.gamma(4, 2, rows)
    return pd.DataFrame({"size": size, "sales": rng.normal(3 * size, 1 + 0.2 * size)})


def assert_same_density(found, expected, rows):
    assert_allclose(found.score_samples(rows), expected.score_samples(rows), atol=1e-6)


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"order": 3, "signed": True},
        {"references": {"size": "gamma", "sales": "normal"}, "order": 3, "signed": True},
        {"bounds": {"size": (0, 99), "sales": (-50, 400)}, "order": 8},
    ],
)
@pytest.mark.filterwarnings("ignore:.*negative density")
def test_the_moment_fit_is_that_of_one_machine(client, parameters):
    # Sorted, so that no partition is like the whole; with gaps, weights and an empty partition.
    frame = shops(30_000).sort_values("size", ignore_index=True)
    frame.loc[:4000, "sales"] = np.nan
    frame["w"] = np.arange(len(frame)) % 4
    parts = [
        frame[:0],
        frame[:3000],
        frame[3000:3001],
        *(frame[k : k + 3000] for k in range(3001, 30_000, 3000)),
    ]
    data = dd.from_map(lambda part: part, parts)
    found = spread.fit(MomentDensity(**parameters), data, sample_weight="w")
    expected = MomentDensity(**parameters).fit(frame, sample_weight="w")
    assert found.info()["origin"] == pytest.approx(expected.info()["origin"])
    assert_same_density(found, expected, frame[5000::50])


def test_a_large_array_has_the_sketch_of_one_machine(client):
    rows = shops(300_000).to_numpy()
    found = spread.sketch(Sketch(), da.from_array(rows, chunks=(17_000, 1)))
    expected = Sketch().fit(rows)
    assert found.info() == expected.info()
    assert_same_density(*map(MomentDensity.from_sketch, (found, expected)), rows[:500])


def test_queries_go_row_by_row(client, model, penguins):
    data = dd.from_pandas(penguins, npartitions=5)
    assert_array_equal(spread.score_samples(model, data).compute(), model.score_samples(penguins))
    assert spread.score(model, data, of="sex") == pytest.approx(model.score(penguins, of="sex"))
    assert_frame_equal(spread.impute(model, data).compute(), model.impute(data.compute()))


def test_queries_of_an_array(client, curve):
    rows = np.where(np.random.default_rng(0).random(curve.shape) < 0.1, np.nan, curve)
    data = da.from_array(rows, chunks=400)
    model = spread.fit(Density(), data)
    assert_array_equal(
        spread.score_samples(model, data).compute(), Density().fit(rows).score_samples(rows)
    )
    assert_array_equal(spread.impute(model, data).compute(), model.impute(rows))
    drawn = spread.sample(model, 300_000, partition_rows=131_072, random_state=5)
    assert_array_equal(drawn.compute(), model.sample(300_000, random_state=5))


def test_fractions_widen_every_partition_alike(client):
    frame = shops(2000).assign(size=lambda rows: rows["size"].round().astype("Int64"))
    frame.loc[5, "size"] = None
    model = MomentDensity(kinds={"size": "continuous"}).fit(frame)
    filled = spread.impute(model, dd.from_pandas(frame, 2))
    assert [part.compute()["size"].dtype for part in filled.partitions] == [
        filled["size"].dtype
    ] * 2


def test_partitions_draw_different_rows(client):
    model = Density(effort="quick").fit(shops(500))
    drawn = spread.sample(model, 2500, given={"size": 8.0}, partition_rows=1000).compute()
    assert drawn["sales"].is_unique and list(drawn.index) == list(range(2500))
    assert drawn["sales"].mean() == pytest.approx(24, abs=1)


def test_the_default_fit_says_how_many_rows_it_used(client):
    frame = shops(20_000).sort_values("size")
    with pytest.warns(UserWarning, match="sample of 2,000 of the 20,000 rows"):
        model = spread.fit(
            ConditionalDensity(), dd.from_pandas(frame, 8, sort=False), "sales", max_rows=2000
        )
    assert_allclose(model.predict(pd.DataFrame({"size": [3.0, 15.0]})), [9, 45], atol=0.7)


def test_a_bad_row_is_refused_by_name(client):
    data = dd.from_pandas(shops(5000).assign(size=lambda f: f["size"].mask(f.index == 4000, -1)), 5)
    with pytest.raises(ValueError, match='column "size": -1.0 is outside'):
        spread.fit(MomentDensity(bounds={"size": (0, None)}), data)


def test_a_worker_that_is_killed_mid_run_costs_no_row(client, tmp_path):
    def partition(number):
        # The last pass starts with the 34th reading, after the head and two looks at 16 parts.
        (tmp_path / f"read {number} {time.time_ns()}").touch()
        if len(list(tmp_path.glob("read *"))) > 42 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return shops(5000, number)

    before = set(client.run(os.getpid).values())
    found = spread.sketch(Sketch(), dd.from_map(partition, range(16), meta=shops(0)))
    assert (tmp_path / "killed").exists() and before - set(client.run(os.getpid).values())

    frame = pd.concat(shops(5000, number) for number in range(16))
    assert found.info() == Sketch().fit(frame).info()
    expected = MomentDensity.from_sketch(Sketch().fit(frame))
    assert_same_density(MomentDensity.from_sketch(found), expected, frame[:500])


@pytest.mark.slow
def test_a_hundred_million_rows_fit_in_little_memory():
    import resource

    def timed(name, work):
        start = time.perf_counter()
        result = work()
        print(f"{name}: {time.perf_counter() - start:.0f} s")
        return result

    data = dd.from_map(lambda number: shops(1_000_000, number), range(100), meta=shops(0))
    with start_cluster(memory_limit="600MB") as cluster, Client(cluster) as client:
        workers = client.run(os.getpid)
        timed("generating the rows once", lambda: data["sales"].mean().compute())
        model = timed("moment fit", lambda: spread.fit(MomentDensity(), data))
        score = timed("scoring", lambda: spread.score(model, data))
        with pytest.warns(UserWarning, match="of the 100,000,000 rows"):
            default = timed("default fit", lambda: spread.fit(Density(), data))
        mean = timed("sampling", lambda: spread.sample(model, 10**8)["sales"].mean().compute())
        peaks = client.run(lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
        print(f"peak memory of a worker: {max(peaks.values()) / 1024:.0f} MB")
        assert client.run(os.getpid) == workers, "a worker outgrew its memory and was restarted"

    assert model.info()["origin"]["rows"] == 10**8 and mean == pytest.approx(24, abs=0.02)
    assert score == pytest.approx(default.score(shops(1_000_000, 100)), abs=0.02)
