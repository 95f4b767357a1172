"""Plots a distribution as a function of time.

Usage: pvpython over_time.py PATH/TO/GPUHistogram.so
"""

import math
import sys
import tempfile

from paraview import simple

simple.LoadPlugin(sys.argv[1], ns=vars(simple))

# Write 24 monthly files of a field whose maximum oscillates.
data_directory = tempfile.TemporaryDirectory()
files = [f"{data_directory.name}/month_{month}.vti" for month in range(24)]
for month, file in enumerate(files):
    field = simple.Wavelet(Maximum=255 + 80 * math.sin(month * math.pi / 6))
    simple.SaveData(file, field, DataMode="Binary")
series = simple.OpenDataFile(files)

histogram = simple.GPUHistogramOverTime(
    Input=series, SelectInputArray=["POINTS", "RTData"], BinCount=48
)

view = simple.CreateView("GPUHeatMapView", ViewSize=[800, 600])
simple.Show(simple.OutputPort(histogram, 1), view)
simple.SaveScreenshot("over_time.png", view)
