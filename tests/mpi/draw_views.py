"""Saves a chart, a heat map and the bins of a selection: draw_views.py FILE [PORT]."""

import os
import pickle
import sys
from pathlib import Path

from paraview import simple

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "python"))
if len(sys.argv) > 2:
    simple.Connect("127.0.0.1", int(sys.argv[2]))
    simple.LoadPlugin(os.environ["GPUHISTOGRAM_PLUGIN"], remote=False)
# Importing loads the plugin on the server, which needs the connection.
from test_views import render_image  # noqa: E402

wavelet = simple.Wavelet()
histogram = simple.GPUHistogram(Input=wavelet, Scale="Log")
joint = simple.GPUJointHistogram(Input=wavelet, XScale="Log", YSource="Radius", YBinning="Sturges")
saved = {}
for source, kind in (
    (simple.OutputPort(joint, 1), "GPUHeatMapView"),
    (histogram, "XYBarChartView"),
):
    view = simple.CreateView(kind, ViewSize=[500, 400])
    simple.Show(source, view)
    saved[kind] = render_image(view)

simple.SelectIDs(IDs=[-1, 3, -1, 8], FieldType="ROW", Source=histogram)
saved["bins"] = list(simple.GPUExtractBins(Input=histogram).Bins)
Path(sys.argv[1]).write_bytes(pickle.dumps(saved))
