"""Times every feature through ParaView's proxies: pvpython plugin.py PLUGIN [SIDE [PATTERN]].

The input is an image of SIDE^3 points (default 256; 645 makes 2^28) with random arrays, and a view
is open. For each case whose name PATTERN matches, it prints the first update, the median update
while a property changes, the median update that reads the input again, and the device.
"""

import os
import re
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkMultiBlockDataSet

X, Y, W = (["POINTS", name] for name in "xyw")
FEATURES: dict[str, dict[str, Any]] = {
    "linear": {},
    "on the CPU": {"Device": "CPU"},
    "through 100 MiB": {"DeviceMemoryLimit": 100},
    "custom range": {"UseCustomBinRanges": 1, "CustomBinRanges": [0.2, 0.7], "ClampOutliers": 1},
    "centred, fractions": {"CenterBinsAroundMinAndMax": 1, "Normalize": 1, "IncludeEdges": 1},
    "log, density": {"Scale": "Log", "Density": 1, "Accumulation": "Ascending"},
    "symlog": {"Scale": "Symlog", "LinearThreshold": 1e-3},
    "width": {"Binning": "Width", "BinWidth": 0.01},
    "given edges": {
        "Binning": "Edges",
        "BinEdges": list(np.linspace(0, 1, 257) ** 2),
        "IncludeUpperBound": 0,
    },
    "integers": {"Binning": "Integers"},
    "equal population": {"Binning": "Equal Population"},
    "auto bins": {"Binning": "Auto"},
    "Freedman-Diaconis": {"Binning": "Freedman-Diaconis"},
    "Sturges": {"Binning": "Sturges"},
    "Scott": {"Binning": "Scott"},
    "Scott, log": {"Binning": "Scott", "Scale": "Log"},
    "percentile range": {"PercentileRange": [1, 99]},
    "percentiles": {"Percentiles": [1, 50, 99]},
    "weighted percentiles": {"Percentiles": [1, 50, 99], "WeightArray": W},
    "weights": {"WeightArray": W},
    "cell sizes": {"WeightByCellSize": 1},
    "mask": {"MaskArray": W},
    "coordinate": {"Source": "Z"},
    "radius": {"Source": "Radius", "Origin": [1, 2, 3]},
    "radius of cells": {"Source": "Radius", "PositionOf": "Cells"},
    "averages of two": {"CalculateAverages": 1},
    "statistics": {"StatisticArrays": ["y"]},
}
JOINT_FEATURES: dict[str, dict[str, Any]] = {
    "joint": {},
    "joint, log, weights": {"XScale": "Log", "WeightArray": W},
    "joint, statistics": {"StatisticArrays": ["w"]},
    "joint, radius": {"YSource": "Radius"},
    "joint, 3 axes": {"Dimensions": 3},
}

#: The name, a proxy factory, and a property with the values to cycle through.
Case = tuple[str, Callable[[], Any], tuple[str, list[Any]]]


def make_image(side: int, association: int = vtkImageData.POINT, **arrays: Any) -> Any:
    image = vtkImageData()
    image.SetDimensions([side + (association == vtkImageData.CELL)] * 3)
    for name, values in arrays.items():
        array = numpy_to_vtk(values)
        array.SetName(name)
        image.GetAttributes(association).AddArray(array)
    return image


def make_blocks(values: Any) -> Any:
    side = 32
    blocks = vtkMultiBlockDataSet()
    for index, piece in enumerate(values[: len(values) // side**3 * side**3].reshape(-1, side**3)):
        blocks.SetBlock(index, make_image(side, x=piece))
    return blocks


def make_source(data: Any) -> Any:
    producer = simple.TrivialProducer()
    producer.GetClientSideObject().SetOutput(data)
    producer.UpdatePipeline()
    return producer


def generate_cases(side: int) -> Iterator[Case]:
    values = np.random.default_rng(0).random((3, side**3), np.float32)
    x, y, w = values
    data = make_source(make_image(side, x=x, y=y, w=w))
    vectors = make_source(make_image(side, x=values.reshape(-1, 3)))
    ghosts = make_source(make_image(side, x=x, vtkGhostType=(y < 0.1).view(np.uint8)))
    cells = make_source(make_image(side, vtkImageData.CELL, x=x))
    steps = simple.GenerateTimeSteps(Input=data, TimeStepValues=[0, 1, 2, 3])

    def make_single_axis_factory(
        kind: Any = simple.GPUHistogram, **settings: Any
    ) -> Callable[[], Any]:
        return partial(kind, **{"Input": data, "SelectInputArray": X, **settings})

    def make_joint_factory(**settings: Any) -> Callable[[], Any]:
        arrays = {"Input": data, "XArray": X, "YArray": Y, "ZArray": W}
        return partial(simple.GPUJointHistogram, **{**arrays, **settings})

    def make_extraction_factory(histogram: Callable[[], Any]) -> Callable[[], Any]:
        proxy = histogram()
        return partial(simple.GPUExtractBins, Input=proxy.Input, Histogram=proxy, Bins=[0])

    # Cycles through more bin counts than the result cache holds.
    count = ("BinCount", list(range(206, 306)))
    x_count, bins = ("XBinCount", [63, 64]), ("Bins", [[1], [2]])
    yield "stock", make_single_axis_factory(simple.Histogram), count
    for name, settings in FEATURES.items():
        yield name, make_single_axis_factory(**settings), count
    yield "a component", make_single_axis_factory(Input=vectors, Component=1), count
    yield "magnitude", make_single_axis_factory(Input=vectors, Component=3), count
    yield "ghosts", make_single_axis_factory(Input=ghosts), count
    yield "blocks of 32^3", make_single_axis_factory(Input=make_source(make_blocks(x))), count
    yield "4 steps, pooled", make_single_axis_factory(Input=steps, AllTimeSteps=1), count
    yield (
        "4 steps, pooled, cached",
        make_single_axis_factory(Input=steps, AllTimeSteps=1, CacheTimeSteps=1),
        count,
    )
    yield (
        "4 steps, over time",
        make_single_axis_factory(simple.GPUHistogramOverTime, Input=steps),
        count,
    )
    for name, settings in JOINT_FEATURES.items():
        yield name, make_joint_factory(**settings), x_count
    yield "joint, 4 steps", make_joint_factory(Input=steps, AllTimeSteps=1), x_count
    yield "extract 1%", make_extraction_factory(make_single_axis_factory(BinCount=100)), bins
    yield (
        "extract 1%, joint",
        make_extraction_factory(make_joint_factory(XBinCount=10, YBinCount=10)),
        bins,
    )
    cell_histogram = make_single_axis_factory(
        Input=cells, SelectInputArray=["CELLS", "x"], BinCount=100
    )
    yield "extract 1%, cells", make_extraction_factory(cell_histogram), bins


def measure_milliseconds(action: Callable[[], Any]) -> float:
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def measure_steady_state(action: Callable[[], Any]) -> float:
    """Repeats `action` until an idle GPU has raised its clocks; times the last third."""
    times: list[float] = []
    while sum(times) < 450 or len(times) < 2:
        times.append(measure_milliseconds(action))
    return statistics.median(times[2 * len(times) // 3 :])


def get_device(proxy: Any) -> str:
    """An extraction reports no device, so this returns the device of its histogram."""
    histogram = proxy.Histogram if proxy.GetProperty("Histogram") else proxy
    fields = histogram.GetClientSideObject().GetOutputDataObject(0).GetFieldData()
    arrays = (fields.GetAbstractArray(name) for name in ("device", "renderer", "method"))
    return ", ".join(array.GetValue(0) for array in arrays if array)


def measure_case(proxy: Any, setting: str, values: list[Any]) -> str:
    value_cycle = cycle(values)

    def change_property() -> None:
        setattr(proxy, setting, next(value_cycle))
        proxy.UpdatePipeline()

    def reload_input() -> None:
        proxy.GetClientSideObject().Modified()
        change_property()

    times = (
        measure_milliseconds(proxy.UpdatePipeline),
        measure_steady_state(change_property),
        measure_steady_state(reload_input),
    )
    return "".join(f"{item:10.2f}" for item in times) + "  " + get_device(proxy)


def main(plugin: str, side: str = "256", pattern: str = "") -> None:
    load = partial(simple.LoadPlugin, os.path.abspath(plugin), ns=vars(simple))
    print(f"LoadPlugin: {measure_milliseconds(load):.0f} ms")
    simple.Render(simple.CreateRenderView())
    print(f"{'ms':24}{'first':>10}{'drag':>10}{'new data':>10}  device")
    for name, make, varied_property in generate_cases(int(side)):
        if re.search(pattern, name):
            proxy = make()
            print(f"{name:24}{measure_case(proxy, *varied_property)}", flush=True)
            simple.Delete(proxy)


if __name__ == "__main__":
    main(*sys.argv[1:])
