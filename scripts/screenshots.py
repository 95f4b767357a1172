"""Draws the pictures in docs/images.

Usage: xvfb-run pvpython scripts/screenshots.py PATH/TO/GPUHistogram.so DATA_DIRECTORY

The directory contains enzo/ and tos_O1_2001-2002.nc of the VTK data collection.
"""

import sys
from pathlib import Path
from typing import Any

from paraview import simple

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"


def save(view: Any, name: str) -> None:
    simple.SaveScreenshot(str(IMAGES / name), view, CompressionLevel=9)


def save_heat_map(histogram: Any, name: str, value_title: str, **axes: str) -> None:
    view = simple.CreateView("GPUHeatMapView", ViewSize=[840, 600])
    display = simple.Show(simple.OutputPort(histogram, 1), view, **axes)
    simple.Render(view)
    simple.GetScalarBar(display.LookupTable, view).Title = value_title
    save(view, name)


def draw_cosmology(data: Path) -> None:
    gas = simple.EnzoReader(
        FileNames=[str(data / "enzo/moving7_0010.hierarchy")],
        Level=7,
        CellArrayStatus=["Density", "Temperature"],
    )
    density = ["CELLS", "Density"]
    phases = simple.GPUJointHistogram(
        Input=gas,
        XArray=density,
        XScale="Log",
        YArray=["CELLS", "Temperature"],
        YScale="Log",
        WeightArray=density,
        WeightByCellSize=1,
    )
    save_heat_map(phases, "phase-plot.png", "Mass")

    pdf = simple.GPUHistogram(
        Input=gas, SelectInputArray=density, Scale="Log", BinCount=48, WeightByCellSize=1, Density=1
    )
    chart = simple.CreateView("XYBarChartView", ViewSize=[840, 500], ShowLegend=0)
    chart.LeftAxisLogScale = 1
    simple.Show(pdf, chart)
    save(chart, "density-pdf.png")


def draw_sea(data: Path) -> None:
    sea = simple.NetCDFReader(
        FileName=[str(data / "tos_O1_2001-2002.nc")], ReplaceFillValueWithNan=1
    )
    seasons = simple.GPUHistogramOverTime(
        Input=sea,
        SelectInputArray=["CELLS", "tos"],
        BinCount=60,
        UseCustomBinRanges=1,
        CustomBinRanges=[274, 304],
    )
    save_heat_map(
        seasons,
        "sea-temperature.png",
        "Cells",
        XAxisTitle="Days since January 2001",
        YAxisTitle="Sea surface temperature (K)",
    )


if __name__ == "__main__":
    simple.LoadPlugin(sys.argv[1], ns=vars(simple))
    draw_cosmology(Path(sys.argv[2]))
    draw_sea(Path(sys.argv[2]))
