"""End-to-end tests of the filters in ParaView's GUI."""

import tempfile

import numpy as np
import support
from gui import CONTROL_KEY, Session
from paraview import simple

RIGHT_VIEW = 2
SOURCE = "source = Elevation(Input=Wavelet(), registrationName='source'); Show(); Render()"
ACTIVE = "GetActiveSource()"
COUNTS = "support.Result(FindSource('{}1')).values"


def create_session(name):
    session = Session()
    session.run_python(SOURCE)
    session.add_filter(name)
    return session


class GuiTest(support.TestCase):
    def test_the_panel_hides_inapplicable_properties(self):
        session = create_session("GPUHistogram")
        session.expect_panel(
            shown="SelectInputArray Scale BinCount WeightArray",
            hidden="Origin PositionOf LinearThreshold BinWidth BinEdges CustomBinRanges",
        )
        session.select_option("Scale", "Symlog")
        session.select_option("Binning", "Width")
        session.enable_checkbox("UseCustomBinRanges")
        session.expect_panel(shown="LinearThreshold BinWidth CustomBinRanges", hidden="BinCount")
        session.select_option("Binning", "Edges")
        session.select_option("Source", "Radius")
        session.expect_panel(
            shown="BinEdges Origin PositionOf",
            hidden="SelectInputArray Component BinWidth UseCustomBinRanges CustomBinRanges",
        )
        session.run_python("SetActiveSource(source)")
        session.add_filter("GPUJointHistogram")
        session.expect_panel(shown="XArray YArray", hidden="ZSource ZArray ZBinCount Origin")
        session.set_integer("Dimensions", 3)
        session.select_option("ZSource", "Z")
        session.expect_panel(shown="ZBinCount Origin", hidden="ZArray")
        self.assertEqual(session.play(), {})

    def test_the_list_of_bins_has_a_label(self):
        session = create_session("GPUHistogram")
        session.apply()
        session.add_filter("GPUExtractBins")
        session.expect_widget_property("1QWidget0/1QLabel0", "text", "<html><b>Bins</b></html>")
        self.assertEqual(session.play(), {})

    def test_an_empty_weight_array_is_displayed_as_none(self):
        session = create_session("GPUHistogram")
        session.expect_widget_property("WeightArray/ComboBox", "currentText", "None")
        session.select_option("WeightArray", "RTData")
        session.apply()
        session.run_python(f"{ACTIVE}.WeightArray = ['CELLS', '']")
        session.expect_widget_property("WeightArray/ComboBox", "currentText", "None")
        session.select_option("WeightArray", "RTData")
        session.reset()
        session.expect_widget_property("WeightArray/ComboBox", "currentText", "None")
        session.record_value("counts", COUNTS.format("GPUHistogram"))
        self.assertEqual(sum(session.play()["counts"]), 21**3)

    def test_bars_are_charted_selected_and_extracted(self):
        session = create_session("GPUHistogram")
        session.select_option("SelectInputArray", "RTData")
        session.apply()
        session.record_value("view", "GetActiveView().GetXMLName()")
        session.record_value("series", "list(GetDisplayProperties().SeriesVisibility)")
        session.record_value("counts", COUNTS.format("GPUHistogram"))
        session.drag(RIGHT_VIEW, (0.7, 0.1), (0.95, 0.9))
        session.add_filter("GPUExtractBins")
        session.apply()
        session.run_python(f"extract = {ACTIVE}")
        session.record_value("shown in", "GetActiveView() == FindView('RenderView1')")
        session.record_value(
            "dragged", "list(extract.Bins), support.get_output(extract).GetNumberOfPoints()"
        )
        session.drag(RIGHT_VIEW, (0.53, 0.8), (0.53, 0.8))
        session.drag(RIGHT_VIEW, (0.41, 0.8), (0.41, 0.8), CONTROL_KEY)
        session.run_python("SetActiveSource(extract)")
        session.click_button("UseSelectedBins")
        session.record_value(
            "clicked", "list(extract.Bins), support.get_output(extract).GetNumberOfPoints()"
        )
        recorded = session.play()

        values = support.copy_arrays(support.get_output(simple.Wavelet()).GetPointData())["RTData"]
        counts = np.histogram(values.astype(float))[0]
        self.assertEqual(recorded["counts"], counts.tolist())
        self.assertEqual((recorded["view"], recorded["series"]), ("XYBarChartView", ["bin_values"]))
        self.assertTrue(recorded["shown in"])
        for (bins, found), size in ((recorded["dragged"], range(2, 5)), (recorded["clicked"], [2])):
            self.assertIn(len(bins), size)
            self.assertEqual(found, counts[bins].sum())
        self.assertGreater(min(recorded["dragged"][0]), max(recorded["clicked"][0]))

    def test_heat_map_cells_are_selected_and_extracted(self):
        session = create_session("GPUJointHistogram")
        session.apply()
        session.run_python(f"grid = GetDisplayProperties(OutputPort({ACTIVE}, 1))")
        session.record_value("view", "GetActiveView().GetXMLName(), len(GetViews())")
        session.record_value("bar", "GetScalarBar(grid.LookupTable, GetActiveView()).Visibility")
        session.record_value("counts", COUNTS.format("GPUJointHistogram"))
        session.select_tool(RIGHT_VIEW, "actionSelectSurfaceCells")
        session.drag(RIGHT_VIEW, (0.1, 0.45), (0.9, 0.55))
        session.add_filter("GPUExtractBins")
        session.apply()
        session.record_value(
            "found", f"list({ACTIVE}.Bins), support.get_output({ACTIVE}).GetNumberOfPoints()"
        )
        recorded = session.play()

        self.assertEqual((recorded["view"], recorded["bar"]), (["GPUHeatMapView", 2], 1))
        bins, found = recorded["found"]
        self.assertGreater(len(bins), 10)
        self.assertLess(max(abs(row // 64 - 32) for row in bins), 10)
        self.assertEqual(found, np.array(recorded["counts"])[bins].sum())

    def test_heat_map_undo_redo_and_clearing_the_weight_array(self):
        session = create_session("GPUJointHistogram")
        for step in (session.apply, session.undo, session.redo):
            step()
        for weight in ("RTData", "None"):
            session.select_option("WeightArray", weight)
            session.apply()
        session.record_value("counts", COUNTS.format("GPUJointHistogram"))
        session.record_value("focus", "list(FindView('HeatMapView1').CameraFocalPoint)")
        recorded = session.play()
        self.assertEqual(sum(recorded["counts"]), 21**3)
        self.assertEqual(recorded["focus"], [0.5, 0.5, 0])

    def test_a_csv_file_with_an_unnamed_column(self):
        names = ("GPUHistogram", "GPUJointHistogram", "GPUHistogramOverTime")
        with tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
            print(",mass,count\n0,1.5,2\n1,2.5,3\n2,2.5,4", file=file, flush=True)
            session = Session()
            session.run_python(
                f"source = CSVReader(FileName={file.name!r}); source.UpdatePipeline()"
            )
            for name in names:
                session.run_python("SetActiveSource(source)")
                session.add_filter(name)
                session.apply()
                session.record_value(name, f"sum({COUNTS.format(name)})")
            self.assertEqual(session.play(), dict.fromkeys(names, 3))

    def test_a_trace_reproduces_every_filter(self):
        session = Session()
        session.run_python("from paraview import smtrace; smtrace.start_trace()")
        session.run_python("source = Elevation(Input=Wavelet(), registrationName='source')")
        session.run_python("Show(); Render()")
        session.add_filter("GPUHistogram")
        session.select_option("SelectInputArray", "RTData")
        session.select_option("Scale", "Log")
        session.select_option("WeightArray", "Elevation")
        session.apply()
        session.drag(RIGHT_VIEW, (0.5, 0.1), (0.7, 0.9))
        session.add_filter("GPUExtractBins")
        session.apply()
        for name, axis in (("GPUJointHistogram", "Y"), ("GPUHistogramOverTime", "")):
            session.run_python("SetActiveSource(source)")
            session.add_filter(name)
            session.select_option(f"{axis}Source", "Radius")
            session.select_option(f"{axis}Binning", "Sturges")
            session.apply()
        session.record_value("trace", "smtrace.stop_trace()")
        session.record_value("views", "sorted(view.GetXMLName() for view in GetViews())")
        names = ("GPUHistogram", "GPUJointHistogram", "GPUHistogramOverTime")
        for name in names:
            session.record_value(name, COUNTS.format(name))
        session.record_value(
            "found", "support.get_output(FindSource('GPUExtractBins1')).GetNumberOfPoints()"
        )
        recorded = session.play()

        exec(recorded["trace"], {})
        self.assertEqual(sorted(view.GetXMLName() for view in simple.GetViews()), recorded["views"])
        for name in names:
            self.assertEqual(support.Result(simple.FindSource(f"{name}1")).values, recorded[name])
        found = support.get_output(simple.FindSource("GPUExtractBins1")).GetNumberOfPoints()
        self.assertEqual(found, recorded["found"])
        self.assertGreater(found, 0)
        for view in simple.GetViews():
            simple.Delete(view)
