"""Bins whose outer edge is infinite, in every output and file."""

import itertools
import tempfile

import numpy as np
import support
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

EDGES = [-np.inf, 500, np.inf]
VALUES = np.array([-np.inf, 3, 499, 500, np.inf])


def create_histogram(create_filter=simple.GPUHistogram, **settings):
    return create_filter(
        Input=support.make_table_source(v=VALUES),
        SelectInputArray=["ROWS", "v"],
        Binning="Edges",
        BinEdges=EDGES,
        **settings,
    )


class InfiniteEdgeTest(support.TestCase):
    def test_single_axis_filters(self):
        for device, create_filter in itertools.product(
            support.DEVICES, (simple.GPUHistogram, simple.GPUHistogramOverTime)
        ):
            result = support.Result(create_histogram(create_filter, Device=device))
            self.assertEqual(result.values, [3, 2])
            self.assert_array_equal(result["bin_edges"], EDGES)
            self.assert_array_equal(result["bin_extents"], [500, 500])

    def test_joint_axes_and_grid_coordinates(self):
        columns = np.random.default_rng(5).normal(10, 50, (3, 1000))
        edges = ([-np.inf, 1, 10, 100, np.inf], EDGES, [-np.inf, np.inf])
        settings = {"Dimensions": 3, "XScale": "Log", "ZScale": "Log"}
        for axis, axis_edges in zip("XYZ", edges, strict=True):
            settings[f"{axis}Array"] = ["ROWS", axis]
            settings |= {f"{axis}Binning": "Edges", f"{axis}BinEdges": axis_edges}
        source = support.make_table_source(X=columns[0], Y=columns[1], Z=columns[2])
        for device in support.DEVICES:
            joint = simple.GPUJointHistogram(Input=source, Device=device, **settings)
            expected = np.histogramdd(columns.T, edges)[0].ravel(order="F")
            self.assert_array_equal(support.Result(joint)["bin_values"], expected)
            grid = support.get_output(joint, 1)
            self.assert_array_equal(vtk_to_numpy(grid.GetXCoordinates()), [0, 0.25, 0.5, 0.75, 1])
            self.assert_array_equal(vtk_to_numpy(grid.GetYCoordinates()), [0, 0.5, 1])
            self.assert_array_equal(vtk_to_numpy(grid.GetZCoordinates()), [0, 1])

    def test_extraction_from_the_filter_and_from_saved_tables(self):
        histogram = create_histogram()
        with tempfile.TemporaryDirectory() as directory:
            tables = [histogram]
            for mode in ("Appended", "Binary"):
                simple.SaveData(f"{directory}/{mode}.vtt", histogram, DataMode=mode)
                tables.append(simple.OpenDataFile(f"{directory}/{mode}.vtt"))
            for device, table, row in itertools.product(support.DEVICES, tables, (0, 1)):
                extract = simple.GPUExtractBins(
                    Input=histogram.Input, Histogram=table, Bins=[row], Device=device
                )
                rows = support.copy_arrays(support.get_output(extract).GetRowData())
                self.assert_array_equal(rows["v"], np.split(VALUES, [3])[row])

    def test_state_file_restores_the_edges(self):
        edges = [-np.inf, 150, np.inf]
        wavelet = simple.Wavelet()
        histogram = simple.GPUHistogram(
            registrationName="histogram", Input=wavelet, Binning="Edges", BinEdges=edges
        )
        values = support.copy_arrays(support.get_output(wavelet).GetPointData())["RTData"]
        with tempfile.TemporaryDirectory() as directory:
            simple.SaveState(f"{directory}/state.pvsm")
            simple.Delete(histogram)
            simple.LoadState(f"{directory}/state.pvsm")
        result = support.Result(simple.FindSource("histogram"))
        self.assert_array_equal(result["bin_edges"], edges)
        self.assert_array_equal(result["bin_values"], np.histogram(values, edges)[0])
