"""Extracts the cells in the three highest bins of a histogram.

Usage: pvpython extract_bins.py PATH/TO/GPUHistogram.so
"""

import sys

from paraview import simple

simple.LoadPlugin(sys.argv[1], ns=vars(simple))

cells = simple.PointDatatoCellData(Input=simple.Wavelet(WholeExtent=[-20, 20] * 3))
histogram = simple.GPUHistogram(Input=cells, SelectInputArray=["CELLS", "RTData"], BinCount=10)
extract = simple.GPUExtractBins(Input=cells, Histogram=histogram, Bins=[7, 8, 9])

view = simple.CreateView("RenderView", ViewSize=[800, 600])
simple.Show(cells, view, Representation="Outline")
simple.ColorBy(simple.Show(extract, view), ("CELLS", "RTData"))
view.ResetCamera()
simple.SaveScreenshot("extract_bins.png", view)
