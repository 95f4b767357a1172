"""Plots value against gradient magnitude. Each arch is a boundary between two materials.

Usage: pvpython value_against_gradient.py PATH/TO/GPUHistogram.so
"""

import sys

from paraview import simple

simple.LoadPlugin(sys.argv[1], ns=vars(simple))

shells = simple.Calculator(
    Input=simple.Wavelet(WholeExtent=[-32, 32] * 3),
    ResultArrayName="Value",
    Function="tanh((mag(coords) - 14) / 2) + tanh((mag(coords) - 26) / 3) + RTData / 1000",
)
gradient = simple.Gradient(Input=shells, ScalarArray=["POINTS", "Value"])

histogram = simple.GPUJointHistogram(
    Input=gradient,
    XArray=["POINTS", "Value"],
    XBinCount=128,
    YArray=["POINTS", "Gradient"],
    YComponent=-1,
    YBinCount=128,
)

view = simple.CreateView("GPUHeatMapView", ViewSize=[800, 600])
simple.Show(simple.OutputPort(histogram, 1), view)
simple.SaveScreenshot("value_against_gradient.png", view)
