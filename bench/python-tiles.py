"""Times a sum over all tiles through the pva module, beside the same loop over sqlite3's rows.

Usage: PYTHONPATH=src/python:build/src/python python3 bench/python-tiles.py profile.pop
"""

import sqlite3
import statistics
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import pva

PROFILE = Path(sys.argv[1]).resolve()
REPEATS = 21


def add_up(report: pva.Report) -> int:
    return sum(tile.memory.total.includingGaps for tile in report.compilation.tiles)


def with_sqlite() -> int:
    with closing(sqlite3.connect(f"{PROFILE.as_uri()}?mode=ro", uri=True)) as database:
        return sum(row[0] for row in database.execute("SELECT total_including_gaps FROM memory_by_tile"))


def main() -> None:
    report = pva.openReport(PROFILE)
    ways: dict[str, Callable[[], int]] = {
        "`sqlite3`: connect and sum": with_sqlite,
        "`pva`: open and sum": lambda: add_up(pva.openReport(PROFILE)),
        "`pva`: sum again": lambda: add_up(report),
    }
    if len({way() for way in ways.values()}) != 1:
        sys.exit("The sums differ.")
    seconds: dict[str, list[float]] = {name: [] for name in ways}
    for _ in range(REPEATS):
        for name, way in ways.items():
            started = time.process_time()
            way()
            seconds[name].append(time.process_time() - started)
    medians = {name: statistics.median(times) for name, times in seconds.items()}
    baseline = next(iter(medians.values()))
    for name, median in medians.items():
        print(f"| {name} | {median * 1000:.1f} ms | {median / baseline:.2f} |")


if __name__ == "__main__":
    main()
