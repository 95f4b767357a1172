"""Saved states. Python traces need the GUI, and are tested with it."""

import tempfile
from pathlib import Path

import support
from paraview import servermanager, simple, smstate

#: Saved by version 0.1.0 from `build_pipeline()`. It must stay loadable; never regenerate it.
RELEASED_STATE = Path(__file__).with_name("all_filters.pvsm")
NAMES = ("histogram", "joint", "over_time", "extract")


def build_pipeline():
    """Creates all four filters, with properties of every type."""
    wavelet = simple.Wavelet(registrationName="wavelet")
    source = simple.Elevation(registrationName="source", Input=wavelet)
    source.UpdatePipeline()
    histogram = simple.GPUHistogram(registrationName="histogram", Input=source)
    support.set_properties(
        histogram,
        SelectInputArray=["POINTS", "RTData"],
        Scale="Log",
        BinCount=6,
        WeightArray=["POINTS", "Elevation"],
        StatisticArrays=["Elevation", "RTData"],
        Percentiles=[10, 90],
        Accumulation="Descending",
    )
    joint = simple.GPUJointHistogram(registrationName="joint", Input=source)
    support.set_properties(
        joint, XSource="Radius", XBinning="Edges", XBinEdges=[0, 5, 20], Origin=[1, 0, 0]
    )
    support.set_properties(
        joint, YArray=["POINTS", "RTData"], YBinCount=2, MaskArray=["POINTS", "Elevation"]
    )
    over_time = simple.GPUHistogramOverTime(registrationName="over_time", Input=source)
    support.set_properties(over_time, Source="Z", Binning="Width", BinWidth=7, Device="CPU")
    extract = simple.GPUExtractBins(registrationName="extract", Input=source, Histogram=joint)
    support.set_properties(extract, Bins=[0, 3])


def show_views():
    simple.Show(simple.FindSource("histogram"), simple.CreateView("XYBarChartView"))
    simple.Render()
    grid = servermanager.OutputPort(simple.FindSource("joint"), 1)
    simple.Show(grid, simple.CreateView("GPUHeatMapView"))
    simple.Render()


def serialize_outputs():
    found = {}
    for name in NAMES:
        data = support.get_output(simple.FindSource(name))
        tuples = data.GetPointData() if name == "extract" else data.GetRowData()
        found[name] = {key: value.tobytes() for key, value in support.copy_arrays(tuples).items()}
    return found


def clear_session():
    for view in simple.GetViews():
        simple.Delete(view)
    for name in (*reversed(NAMES), "source", "wavelet"):
        simple.Delete(simple.FindSource(name))


def find_view(kind):
    return next(view for view in simple.GetViews() if view.GetXMLName() == kind)


class StateTest(support.TestCase):
    def tearDown(self):
        clear_session()
        super().tearDown()

    def test_a_state_restores_results_and_user_view_settings(self):
        build_pipeline()
        show_views()
        expected = serialize_outputs()
        support.set_properties(
            find_view("XYBarChartView"), BottomAxisLogScale=0, LeftAxisTitle="Mine"
        )
        simple.GetDisplayProperties(
            servermanager.OutputPort(simple.FindSource("joint"), 1), find_view("GPUHeatMapView")
        ).LookupTable.RescaleTransferFunction(1, 7)
        find_view("GPUHeatMapView").CameraParallelScale = 3
        with tempfile.TemporaryDirectory() as directory:
            simple.SaveState(f"{directory}/state.pvsm")
            clear_session()
            simple.LoadState(f"{directory}/state.pvsm")
        simple.RenderAllViews()
        self.assertEqual(serialize_outputs(), expected)
        chart, heat_map = find_view("XYBarChartView"), find_view("GPUHeatMapView")
        self.assertEqual((chart.BottomAxisLogScale, chart.LeftAxisTitle), (0, "Mine"))
        self.assertEqual(heat_map.CameraParallelScale, 3)
        grid = next(r for r in heat_map.Representations if r.GetXMLName().startswith("GPU"))
        self.assertEqual(grid.LookupTable.RGBPoints[-4], 7)

    def test_the_released_state_opens(self):
        build_pipeline()
        expected = serialize_outputs()
        clear_session()
        simple.LoadState(str(RELEASED_STATE))
        simple.RenderAllViews()
        self.assertEqual(serialize_outputs(), expected)

    def test_a_python_state_reproduces_the_outputs(self):
        build_pipeline()
        show_views()
        expected = serialize_outputs()
        script = smstate.get_state()
        clear_session()
        exec(script, {})
        simple.RenderAllViews()
        self.assertEqual(serialize_outputs(), expected)
