"""Times PyTorch, CuPy and numpy on the samples that `kernel_benchmarks --write-shapes` saved.

Usage: baselines.py DIRECTORY OUTPUT.json [--numpy]. The output has Google Benchmark's layout. Each
time is the median wall-clock time, after a warm-up, until the bins are in host memory.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

MAIN_DISTRIBUTIONS = ("uniform", "normal", "smooth", "background", "constant")
MAIN_BIN_COUNTS = (10, 256, 1024, 4096, 65536, 2**20)
EXTRA_BIN_COUNTS = (77, 3001, 30011, 300007, 5000011)

# The name, the timed function, and the expected sum of its result.
Case = tuple[str, Callable[[], Any], float]


def time_runs(
    run: Callable[[], Any], seconds: float, min_run_count: int
) -> tuple[list[float], Any]:
    times: list[float] = []
    while (sum(times) < seconds or len(times) < min_run_count) and sum(times) < 0.3:
        start = time.perf_counter()
        result = run()
        times.append(time.perf_counter() - start)
    return times, result


def measure_case(name: str, run: Callable[[], Any], total: float) -> dict[str, Any]:
    if not name.endswith("numpy"):
        time_runs(run, 0.03, 2)
    times, result = time_runs(run, 0.06, 5)
    is_correct = np.isclose(np.asarray(result).sum(dtype=np.float64), total, rtol=1e-3)
    milliseconds = 1000 * statistics.median(times)
    return {"name": name, "real_time": milliseconds, "label": "" if is_correct else "miscounts"}


def generate_gpu_cases(directory: Path) -> Iterator[Case]:
    import cupy
    import torch

    def load(distribution: str, stream: int = 0) -> Any:
        return torch.from_numpy(
            np.fromfile(directory / f"{distribution}.{stream}", np.float32)
        ).cuda()

    pinned = torch.empty(max(EXTRA_BIN_COUNTS), dtype=torch.float32).pin_memory()

    def run_histc(values: Any, bins: int) -> Any:
        return pinned[:bins].copy_(torch.histc(values, bins, 0, 1))

    def run_cupy_histogram(values: Any, bins: int, weights: Any = None) -> Any:
        weights = None if weights is None else cupy.asarray(weights)
        return cupy.histogram(cupy.asarray(values), bins, (0, 1), weights=weights)[0].get()

    def run_weighted(values: Any, weights: Any) -> Any:
        return torch.bincount((values * 256).int(), weights, 256).cpu()

    def run_joint(x: Any, y: Any, axis_bin_count: int) -> Any:
        return torch.bincount(
            (x * axis_bin_count).int() + axis_bin_count * (y * axis_bin_count).int(),
            None,
            axis_bin_count * axis_bin_count,
        ).cpu()

    def run_percentiles(values: Any) -> Any:
        return cupy.percentile(cupy.asarray(values), [1, 50, 99]).get()

    extra_distributions = tuple(
        {file.stem for file in directory.iterdir()}.difference(MAIN_DISTRIBUTIONS)
    )
    for group, distributions, bin_counts in (
        ("matrix", MAIN_DISTRIBUTIONS, MAIN_BIN_COUNTS),
        ("untuned", extra_distributions, EXTRA_BIN_COUNTS),
    ):
        for distribution in distributions:
            x = load(distribution)
            for bins in bin_counts:
                yield f"{group}/{distribution}/{bins}/PyTorch", partial(run_histc, x, bins), len(x)
                yield (
                    f"{group}/{distribution}/{bins}/CuPy",
                    partial(run_cupy_histogram, x, bins),
                    len(x),
                )

    for distribution in MAIN_DISTRIBUTIONS:
        x, y = load(distribution), load(distribution, 1)
        w = load("uniform", 1)
        weight = float(w.sum(dtype=torch.float64))
        yield f"weighted/{distribution}/256/PyTorch", partial(run_weighted, x, w), weight
        yield f"weighted/{distribution}/256/CuPy", partial(run_cupy_histogram, x, 256, w), weight
        for axis_bin_count in (64, 256, 1024):
            yield (
                f"joint/{distribution}/{axis_bin_count}/PyTorch",
                partial(run_joint, x, y, axis_bin_count),
                len(x),
            )
        expected = np.percentile(x[::61].cpu().numpy(), [1, 50, 99]).sum()
        yield f"percentiles/{distribution}/3/CuPy", partial(run_percentiles, x), float(expected)

    host = np.fromfile(directory / "uniform.0", np.float32)
    yield "new/float32/256/CuPy", lambda: cupy.histogram(cupy.array(host), 256)[0].get(), len(host)
    yield (
        "new/float32/256/PyTorch",
        lambda: torch.histc(torch.from_numpy(host).cuda(), 256).cpu(),
        len(host),
    )


def generate_numpy_cases(directory: Path) -> Iterator[Case]:
    x, y = (np.fromfile(directory / f"uniform.{stream}", np.float32) for stream in (0, 1))
    weight = float(y.sum(dtype=np.float64))
    yield "one-core/plain/256/numpy", lambda: np.histogram(x, 256)[0], len(x)
    yield "one-core/weighted/256/numpy", lambda: np.histogram(x, 256, weights=y)[0], weight
    yield "one-core/joint/256/numpy", lambda: np.histogram2d(x, y, 256)[0], len(x)


def main() -> None:
    cases = generate_numpy_cases if "--numpy" in sys.argv else generate_gpu_cases
    results = [measure_case(*case) for case in cases(Path(sys.argv[1]))]
    Path(sys.argv[2]).write_text(json.dumps({"benchmarks": results}))


if __name__ == "__main__":
    main()
