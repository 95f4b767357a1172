"""Times what a user gets by default: pvpython defaults.py PLUGIN [VALUE_COUNT...].

Each measurement runs in a fresh pvpython process with empty shader caches. Start it with
`taskset -c 0-3` to measure four cores.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from typing import Any

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkTable

FRAME_SECONDS = 1 / 30
DRAG_SECONDS = 6
FIRST_UPDATE_RUN_COUNT = 3
WEIGHTS = {"WeightArray": ["ROWS", "w"]}
DRAGS: dict[str, dict[str, Any]] = {
    "bins": {},
    "bins, no index": {"HostMemoryLimit": 1},
    "bins, weights": WEIGHTS,
    "bins, equal population": {"Binning": "Equal Population"},
    "animation": {},
}


def make_filter(value_count: int, settings: dict[str, Any] | None) -> tuple[Any, Any]:
    """Returns a table and our filter of it, or ParaView's if `settings` is None.

    The values are normal, and the weights log-normal over about 14 decades.
    """
    table = vtkTable()
    generator = np.random.default_rng(0)
    arrays = {"x": generator.standard_normal(value_count, np.float32)}
    if settings and "WeightArray" in settings:
        arrays["w"] = np.exp(3 * generator.standard_normal(value_count, np.float32))
    for name, values in arrays.items():
        array = numpy_to_vtk(values)
        array.SetName(name)
        table.GetRowData().AddArray(array)
    source = simple.TrivialProducer()
    source.GetClientSideObject().SetOutput(table)
    source.UpdatePipeline()
    create_filter = simple.Histogram if settings is None else simple.GPUHistogram
    return table, create_filter(Input=source, SelectInputArray=["ROWS", "x"], **(settings or {}))


def time_update(histogram: Any, bin_count: int) -> float:
    histogram.BinCount = bin_count
    start = time.perf_counter()
    histogram.UpdatePipeline()
    return 1000 * (time.perf_counter() - start)


def run_updates(
    value_count: int, settings: dict[str, Any] | None, duration: float, is_animation: bool
) -> list[tuple[float, float, str]]:
    """Updates at up to 30 Hz. Returns the start in s, the time in ms and the method of each."""
    table, histogram = make_filter(value_count, settings)
    updates: list[tuple[float, float, str]] = []
    start = time.perf_counter()
    while (offset := time.perf_counter() - start) < duration or not updates:
        if is_animation:
            table.GetRowData().GetArray("x").Modified()
        milliseconds = time_update(histogram, 200 + len(updates) % 100)
        fields = histogram.GetClientSideObject().GetOutputDataObject(0).GetFieldData()
        arrays = (fields.GetAbstractArray(name) for name in ("device", "method"))
        updates.append((offset, milliseconds, " ".join(a.GetValue(0) for a in arrays if a)))
        time.sleep(max(start + offset + FRAME_SECONDS - time.perf_counter(), 0))
    return updates


def run_in_new_process(plugin: str, *arguments: Any) -> list[tuple[float, float, str]]:
    with tempfile.TemporaryDirectory() as directory:
        caches = dict.fromkeys(("__GL_SHADER_DISK_CACHE_PATH", "MESA_SHADER_CACHE_DIR"), directory)
        output = subprocess.check_output(
            [os.readlink("/proc/self/exe"), "--dr", __file__, plugin],
            env={**os.environ, **caches, "BENCHMARK_CASE": json.dumps(arguments)},
            text=True,
        )
    updates: list[tuple[float, float, str]] = json.loads(output.splitlines()[-1])
    return updates


def report_first_update(plugin: str, value_count: int) -> None:
    for name, settings in (("Auto", {}), ("CPU", {"Device": "CPU"}), ("ParaView", None)):
        runs = (
            run_in_new_process(plugin, value_count, settings, 0, False)[0][1]
            for _ in range(FIRST_UPDATE_RUN_COUNT)
        )
        print(f"  first update, {name:12}{statistics.median(runs):9.2f} ms", flush=True)


def report_drag(plugin: str, value_count: int, name: str) -> None:
    case = (value_count, DRAGS[name], DRAG_SECONDS, name == "animation")
    updates = run_in_new_process(plugin, *case)[1:]
    times = [milliseconds for _, milliseconds, _ in updates]
    method = updates[-1][2]
    first = next(index for index, update in enumerate(updates) if update[2] == method)
    print(
        f"  {name:26}at first {statistics.median(times[:3]):8.2f} ms, worst {max(times):8.2f} ms, "
        f"at last {statistics.median(times[-9:]):8.2f} ms: {method} "
        f"from update {first + 2} at {updates[first][0]:.1f} s",
        flush=True,
    )


def main(plugin: str, *value_counts: str) -> None:
    plugin = os.path.abspath(plugin)
    if case := os.environ.get("BENCHMARK_CASE"):
        simple.LoadPlugin(plugin, ns=vars(simple))
        print(json.dumps(run_updates(*json.loads(case))))
        return
    for value_count in map(int, value_counts or (5_000_000, 50_000_000, 2**28)):
        print(f"{value_count:,} values")
        report_first_update(plugin, value_count)
        for name in DRAGS:
            report_drag(plugin, value_count, name)


if __name__ == "__main__":
    main(*sys.argv[1:])
