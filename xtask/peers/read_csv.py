"""Times pandas at reading a CSV file, in seconds of CPU time.

usage: read_csv.py FILE [DATE_COLUMN...]
"""

import json
import sys
import time
import timeit

import pandas as pd


def main(path: str, dates: list[str]) -> None:
    def read() -> None:
        pd.read_csv(path, parse_dates=dates, date_format="ISO8601")

    print(json.dumps(min(timeit.repeat(read, timer=time.process_time, number=1, repeat=5))))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
