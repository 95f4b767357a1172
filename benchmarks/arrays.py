"""Times the Python package beside numpy and other libraries: python arrays.py [VALUE_COUNT...].

Each time is the median of repeated calls with 256 bins on each axis and an automatic range, which
numpy computes for the libraries that need one. Start it with `taskset -c 0` to measure one core.
"""

import importlib
import importlib.util
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import gpuhistogram
import numpy as np

BIN_COUNT = 256
Implementations = dict[str, Callable[[], Any]]


def measure_milliseconds(run: Callable[[], Any]) -> float:
    times: list[float] = []
    while sum(times) < 0.3 or (len(times) < 3 and sum(times) < 5):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def list_implementations(axes: list[Any], weights: Any = None) -> Implementations:
    name = "histogram" if len(axes) == 1 else "histogram2d"
    implementations: Implementations = {
        "ours": lambda: getattr(gpuhistogram, name)(*axes, BIN_COUNT, weights=weights),
        "numpy": lambda: getattr(np, name)(*axes, BIN_COUNT, weights=weights),
    }

    def get_ranges() -> list[tuple[float, float]]:
        return [(float(axis.min()), float(axis.max())) for axis in axes]

    def run_boost() -> Any:
        boost = importlib.import_module("boost_histogram")
        regular = (boost.axis.Regular(BIN_COUNT, *bounds) for bounds in get_ranges())
        threads = 0 if len(axes[0]) >= 10**6 else None
        return boost.Histogram(*regular).fill(*axes, weight=weights, threads=threads)

    def run_fast() -> Any:
        fast = importlib.import_module("fast_histogram")
        if len(axes) == 1:
            return fast.histogram1d(*axes, BIN_COUNT, get_ranges()[0], weights)
        return fast.histogram2d(*axes, BIN_COUNT, get_ranges(), weights)

    for module, run in (("boost_histogram", run_boost), ("fast_histogram", run_fast)):
        if importlib.util.find_spec(module):
            implementations[module] = run
    return implementations


def main(*value_counts: str) -> None:
    for value_count in map(int, value_counts or (10**3, 10**5, 10**7, 2**28)):
        x, y = np.random.default_rng(0).standard_normal((2, value_count), np.float32)
        for name, implementations in (
            ("counts", list_implementations([x])),
            ("weights", list_implementations([x], np.exp(3 * y))),
            ("two axes", list_implementations([x, y])),
        ):
            times = (
                f"{key} {measure_milliseconds(run):.3f}" for key, run in implementations.items()
            )
            print(f"{value_count:>11,} {name:9} ms:", "  ".join(times), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
