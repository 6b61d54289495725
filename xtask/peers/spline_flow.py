"""Times zuko's neural spline flow at fitting and sampling, or prints null if it is not installed.

usage: spline_flow.py TABLES

TABLES holds `train`, `test`, and the `timed` rows, as many as are drawn. The time to sample is in
seconds per row.
"""

import copy
import json
import math
import sys
import time
from typing import Any

from exchange import read_tables
from timing import timed

try:
    import torch
    import zuko
except ImportError as error:
    print(f"no flow: {error}", file=sys.stderr)
    print(json.dumps(None))
    sys.exit()

CAP_SECONDS = 90
BATCH_ROWS = 256
LEARNING_RATES = (2e-3, 2e-3 / 3, 2e-3 / 9)


class Warp:
    """Standardises, and draws the tails in, since the splines act only on [-5, 5]."""

    def __init__(self, rows: Any) -> None:
        self.centre, self.width = rows.mean(dim=0), 2 * rows.std(dim=0, correction=0)

    def apply(self, rows: Any) -> Any:
        return (2 * torch.asinh((rows - self.centre) / self.width)).float()

    def undo(self, warped: Any) -> Any:
        return self.centre + self.width * torch.sinh(warped / 2)

    def log_slope(self, rows: Any) -> Any:
        return torch.log(2 / torch.hypot(rows - self.centre, self.width)).sum(dim=1)


def run_epoch(flow: Any, optimiser: Any, rows: Any) -> None:
    for batch in rows[torch.randperm(len(rows))].split(BATCH_ROWS):
        optimiser.zero_grad()
        (-flow().log_prob(batch).mean()).backward()
        torch.nn.utils.clip_grad_norm_(flow.parameters(), max_norm=5)
        optimiser.step()


def train_until_stalled(flow: Any, optimiser: Any, rows: Any) -> None:
    """Lowers the rate whenever the held-out rows stop gaining, and keeps their best weights."""
    deadline = time.perf_counter() + CAP_SECONDS
    held = max(15, len(rows) // 8)
    held_out, rows = rows[:held], rows[held:]
    # A small table's epoch is only a few steps.
    patience = 4 if len(rows) > 3000 else 12
    best, best_weights = -math.inf, copy.deepcopy(flow.state_dict())
    for rate in LEARNING_RATES:
        optimiser.param_groups[0]["lr"], stalled = rate, 0
        while stalled < patience and time.perf_counter() < deadline:
            run_epoch(flow, optimiser, rows)
            with torch.no_grad():
                score = flow().log_prob(held_out).mean().item()
            stalled += 1
            if score > best:
                best, best_weights, stalled = score, copy.deepcopy(flow.state_dict()), 0
    flow.load_state_dict(best_weights)


def main(path: str) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    tables = read_tables(path)
    train, test = (torch.tensor(tables[name].to_numpy()) for name in ("train", "test"))
    warp, count = Warp(train), len(tables["timed"])
    flow = zuko.flows.NSF(train.shape[1], transforms=3, hidden_features=(64, 64))
    # Made before the clock starts, since the first optimiser imports much of torch.
    optimiser = torch.optim.Adam(flow.parameters())

    start = time.perf_counter()
    train_until_stalled(flow, optimiser, warp.apply(train))
    fit = time.perf_counter() - start
    with torch.no_grad():
        log_density = (flow().log_prob(warp.apply(test)) + warp.log_slope(test)).mean().item()
        _, seconds = timed(lambda: warp.undo(flow().sample((count,))))
    print(json.dumps({"fit": fit, "log_density": log_density, "sample": seconds / count}))


if __name__ == "__main__":
    main(sys.argv[1])
