"""The part of scripts/demo that runs in pvpython."""

import os
import sys
import time
from pathlib import Path
from typing import Any

from paraview import servermanager, simple


def open_source(file: str) -> Any:
    if not file:
        print("Data: a Wavelet of 256 x 256 x 256 points")
        return simple.Wavelet(WholeExtent=[-128, 127] * 3)
    print(f"Data: {file}")
    try:
        # Several readers claim these endings, and the first of them is seldom the right one.
        if file.endswith(".nc"):
            source = simple.NetCDFReader(FileName=[file], ReplaceFillValueWithNan=1)
        elif file.endswith((".hierarchy", ".boundary")):
            source = simple.EnzoReader(FileNames=[file])
        else:
            source = simple.OpenDataFile(file)
    except RuntimeError:
        source = None
    if source is None:
        sys.exit(f"ParaView has no reader for {file}.")
    # Some readers start with every array, or all but the coarsest level, switched off.
    for name in {"PointArrayStatus", "CellArrayStatus"} & set(source.ListProperties()):
        source.GetProperty(name).SelectAll()
    if "Level" in source.ListProperties():
        source.Level = 64
    return source


def numeric_arrays(source: Any) -> list[tuple[str, str]]:
    """The association and name of each array, with the active scalars first."""
    information = source.GetDataInformation().DataInformation
    found = []
    for association, attributes in [
        ("POINTS", information.GetPointDataInformation()),
        ("CELLS", information.GetCellDataInformation()),
        ("ROWS", information.GetRowDataInformation()),
        ("VERTICES", information.GetVertexDataInformation()),
        ("EDGES", information.GetEdgeDataInformation()),
        ("FIELD", information.GetFieldDataInformation()),
    ]:
        for index in range(attributes.GetNumberOfArrays()):
            array = attributes.GetArrayInformation(index)
            is_text = array.GetDataTypeAsString() in ("string", "variant")
            if not is_text and array.GetName() != "vtkGhostType":
                is_active = attributes.IsArrayAnAttribute(index) == 0
                found.append((not is_active, (association, array.GetName())))
    return [array for _, array in sorted(found, key=lambda entry: entry[0])]


def choose_array(source: Any, name: str) -> tuple[str, str]:
    arrays = numeric_arrays(source)
    for array in arrays:
        if name in ("", array[1]):
            return array
    names = ", ".join(array[1] for array in arrays) or "none"
    sys.exit(f"Cannot bin {name or 'any array'}. The data's numeric arrays: {names}.")


def milliseconds_to_update(histogram: Any, bin_count: int) -> float:
    histogram.BinCount = bin_count
    start = time.perf_counter()
    histogram.UpdatePipeline()
    return 1000 * (time.perf_counter() - start)


def run_on(device: str, source: Any, array: tuple[str, str]) -> Any:
    # Or this filter would be spared finding the range, which the last one found.
    source.GetClientSideObject().GetOutputDataObject(0).Modified()
    histogram = simple.GPUHistogram(Input=source)
    histogram.SelectInputArray = list(array)
    histogram.Component = -1
    histogram.Device = device
    first = milliseconds_to_update(histogram, 50)
    again = milliseconds_to_update(histogram, 64)
    fields = servermanager.Fetch(histogram).GetFieldData()
    if not fields.HasArray("device"):
        sys.exit(f"The filter failed with Device = {device}.")
    ran_on, renderer = (fields.GetAbstractArray(key).GetValue(0) for key in ("device", "renderer"))
    print(f"Device = {device}: ran on {ran_on} ({renderer})")
    print(f"  {fields.GetArray('binned').GetValue(0):,} values binned")
    print(f"  first update {first:.1f} ms, after a change of bins {again:.1f} ms")
    return histogram


def save(histogram: Any, name: str, output_directory: Path) -> None:
    output_directory.mkdir(parents=True, exist_ok=True)
    table, chart = output_directory / "histogram.csv", output_directory / "histogram.png"
    simple.SaveData(str(table), histogram, FieldAssociation="Row Data", Precision=17)
    view = simple.CreateView("XYBarChartView")
    view.ViewSize = [1000, 600]
    view.BottomAxisTitle, view.LeftAxisTitle, view.ShowLegend = name, "Count", 0
    simple.Show(histogram, view)
    simple.SaveScreenshot(str(chart), view)
    print(f"Saved {chart} and {table}")


def main() -> None:
    simple.LoadPlugin(os.environ["DEMO_PLUGIN"], ns=vars(simple))
    source = open_source(os.environ["DEMO_FILE"])
    source.UpdatePipeline()
    array = choose_array(source, os.environ["DEMO_ARRAY"])
    print(f"Array: {array[1]} ({array[0]})")
    # No view is open yet, so the filter finds a real GPU even on a virtual display.
    run_on("OpenGL", source, array)
    histogram = run_on("Auto", source, array)
    save(histogram, array[1], Path(os.environ["DEMO_OUTPUT"]))


main()
