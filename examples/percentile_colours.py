"""Rescales a color map to the range from the 1st to the 99th percentile, which excludes outliers.

Usage: pvpython percentile_colours.py PATH/TO/GPUHistogram.so
"""

import sys

from paraview import simple

simple.LoadPlugin(sys.argv[1], ns=vars(simple))

plane = simple.Wavelet(WholeExtent=[-100, 100, -100, 100, 0, 0])
field = simple.Calculator(
    Input=plane,
    ResultArrayName="Spiked",
    Function="RTData + 1e5 * exp(-mag(coords))",
)

histogram = simple.GPUHistogram(
    Input=field, SelectInputArray=["POINTS", "Spiked"], Percentiles=[1, 99]
)
histogram.UpdatePipeline()
low, high = histogram.FieldData["percentiles"].GetRange()

view = simple.CreateView("RenderView", ViewSize=[800, 600])
display = simple.Show(field, view, Representation="Surface")
simple.ColorBy(display, ("POINTS", "Spiked"))
display.LookupTable.RescaleTransferFunction(low, high)
display.SetScalarBarVisibility(view, True)
view.ResetCamera()
simple.SaveScreenshot("percentile_colours.png", view)
