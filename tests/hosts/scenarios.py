"""Scenarios that test_applications.py runs in ParaView's executables. SCENARIO names the function.

ParaView's GUI exits with 0 even if a script fails, so the status is written to the file VERDICT.
"""

import os
import tempfile
import threading
import traceback
from pathlib import Path

from paraview import simple
from vtkmodules.vtkIOImage import vtkPNGReader

POINT_COUNT = 21**3


def make_histogram(device="OpenGL", source=None):
    simple.LoadPlugin(os.environ["GPUHISTOGRAM_PLUGIN"], ns=vars(simple))
    return simple.GPUHistogram(
        Input=source or simple.Wavelet(), SelectInputArray=["POINTS", "RTData"], Device=device
    )


def make_large_wavelet():
    """Exceeds the size threshold at which Device="Auto" probes for a GPU."""
    return simple.Wavelet(WholeExtent=[0, 255, 0, 255, 0, 255])


def get_output(histogram):
    return histogram.GetClientSideObject().GetOutputDataObject(0)


def check_output(histogram, device, uploads=None, points=POINT_COUNT):
    table = get_output(histogram)
    fields = table.GetFieldData()
    counts = table.GetColumnByName("bin_values")
    assert table.GetNumberOfRows() == histogram.BinCount
    assert sum(counts.GetValue(row) for row in range(histogram.BinCount)) == points
    actual_device = fields.GetAbstractArray("device").GetValue(0)
    assert actual_device == device, actual_device
    assert uploads in (None, fields.GetArray("uploaded_bytes").GetValue(0) > 0)


def update_and_check(histogram, device, **expected):
    histogram.BinCount += 1
    histogram.UpdatePipeline()
    check_output(histogram, device, **expected)


def open_view():
    view = simple.CreateView("RenderView")
    view.ViewSize = [120, 120]
    simple.CreateLayout().AssignView(0, view)
    simple.Show(simple.Sphere(), view)
    simple.Render(view)
    return view


def close_views():
    for view in simple.GetViews():
        simple.Delete(view)


def render_image(view):
    with tempfile.TemporaryDirectory() as directory:
        simple.SaveScreenshot(f"{directory}/view.png", view, ImageResolution=[120, 120])
        reader = vtkPNGReader()
        reader.SetFileName(f"{directory}/view.png")
        reader.Update()
    pixels = bytes(memoryview(reader.GetOutput().GetPointData().GetScalars()))
    assert len(set(pixels)) > 20, "The image is blank."
    return pixels


def open_and_close_views():
    close_views()
    histogram = make_histogram()
    update_and_check(histogram, "own context")
    first = open_view()
    image = render_image(first)
    update_and_check(histogram, "host context", uploads=True)
    assert render_image(first) == image

    second = open_view()
    image = render_image(second)
    update_and_check(histogram, "host context", uploads=False)
    assert render_image(second) == image
    simple.Delete(first)
    del first
    update_and_check(histogram, "host context", uploads=True)
    simple.Delete(second)
    del second
    update_and_check(histogram, "own context")


def check_current_view_is_restored():
    close_views()
    histogram, first = make_histogram(), open_view()
    update_and_check(histogram, "host context")
    second = open_view()
    algorithm = histogram.GetClientSideObject()
    algorithm.RemoveObservers("ProgressEvent")  # The GUI's progress bar switches contexts itself.
    histogram.BinCount += 1
    second.GetRenderWindow().MakeCurrent()
    algorithm.Update()
    assert second.GetRenderWindow().IsCurrent() and not first.GetRenderWindow().IsCurrent()
    check_output(histogram, "host context", uploads=False)


def reset_session():
    for _ in range(2):
        open_view()
        update_and_check(make_histogram(), "host context", uploads=True)
        simple.ResetSession()


def update_on_another_thread():
    histogram, view = make_histogram(), open_view()
    image = render_image(view)
    update_and_check(histogram, "host context")
    histogram.BinCount += 1
    thread = threading.Thread(target=histogram.GetClientSideObject().Update)
    thread.start()
    thread.join()
    check_output(histogram, "own context")
    assert render_image(view) == image


def use_process_window():
    histogram = make_histogram()
    update_and_check(histogram, "host context")
    view = open_view()
    image = render_image(view)
    update_and_check(histogram, "host context", uploads=False)
    assert render_image(view) == image


def use_any_context():
    histogram = make_histogram()
    histogram.UpdatePipeline()
    device = get_output(histogram).GetFieldData().GetAbstractArray("device").GetValue(0)
    assert device != "cpu"
    update_and_check(histogram, device, uploads=False)


def fall_back_to_cpu():
    if "DISPLAY" in os.environ:
        open_view()
    histogram = make_histogram("Auto", make_large_wavelet())
    update_and_check(histogram, "cpu", points=256**3)
    errors = []
    histogram.GetClientSideObject().AddObserver("ErrorEvent", lambda *_: errors.append(1))
    histogram.Device = "OpenGL"
    histogram.UpdatePipeline()
    assert errors == [1] and get_output(histogram).GetNumberOfRows() == 0
    histogram.Device = "Auto"
    update_and_check(histogram, "cpu", points=256**3)


try:
    globals()[os.environ["SCENARIO"]]()
    status = "passed"
except Exception:
    status = traceback.format_exc()
Path(os.environ["VERDICT"]).write_text(status)
