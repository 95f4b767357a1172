"""Arrays that are derived from the input's: components, magnitudes, point and cell averages."""

import tempfile

import meshes
import numpy as np
from paraview import simple
from support import Result, TestCase, compute_magnitudes, copy_arrays, get_output, make_source
from vtkmodules.vtkIOLegacy import vtkDataSetWriter

VECTORS = np.random.default_rng(1).integers(1, 99, (40, 3)).astype(float)
CELL_VALUES = np.random.default_rng(2).integers(0, 3, 39).astype(float)
CELL_VECTORS = (VECTORS[1:] + VECTORS[:-1]) / 2
POINT_VALUES = np.convolve(np.pad(CELL_VALUES, 1, "edge"), [0.5, 0.5], "valid")
EXPECTED_VALUES = {
    ("POINTS", "my_vector_X"): VECTORS[:, 0],
    ("POINTS", "my_vector_Magnitude"): compute_magnitudes(VECTORS),
    ("POINTS", "c"): POINT_VALUES,
    ("CELLS", "my_vector"): CELL_VECTORS[:, 0],
    ("CELLS", "my_vector_Z"): CELL_VECTORS[:, 2],
    ("CELLS", "my_vector_Magnitude"): compute_magnitudes(CELL_VECTORS),
}


def write_series(directory):
    """The point values are 0, 2t and 4t. Only the step t = 2 has the cell array "w"."""
    paths = [f"{directory}/step{time}.vtk" for time in (1, 2, 3)]
    for time, path in enumerate(paths, 1):
        grid = meshes.make_row(v=[0, 2 * time, 4 * time])
        if time == 2:
            meshes.add_arrays(grid, "CELL", w=[5, 7])
        writer = vtkDataSetWriter()
        writer.SetFileName(path)
        writer.SetInputData(grid)
        writer.Write()
    return paths


def make_line():
    return meshes.add_arrays(meshes.make_row(my_vector=VECTORS), "CELL", c=CELL_VALUES)


class ArrayConversionTest(TestCase):
    def test_axes_and_extraction(self):
        source = make_source(make_line())

        def check(device):
            for array, values in EXPECTED_VALUES.items():
                counts, edges = np.histogram(values)
                histogram = simple.GPUHistogram(source, SelectInputArray=list(array), Device=device)
                self.assert_array_equal(Result(histogram).values, counts)
                self.assert_array_equal(Result(histogram)["bin_edges"], edges)
                extract = simple.GPUExtractBins(
                    Input=source, Histogram=histogram, Bins=[0], Device=device
                )
                subset = get_output(extract)
                ids = (
                    copy_arrays(subset.GetPointData())["vtkOriginalPointIds"]
                    if array[0] == "POINTS"
                    else copy_arrays(subset.GetCellData())["vtkOriginalCellIds"]
                )
                self.assert_array_equal(ids, np.flatnonzero(values < edges[1]))
            self.assertEqual(self.log.warnings, [])

        self.run_on_each_device(check)

    def test_the_result_equals_that_of_the_stock_histogram(self):
        def make_gradient():
            gradient = simple.Gradient(simple.Wavelet(), ScalarArray=["POINTS", "RTData"])
            gradient.UpdatePipeline()
            return gradient

        for array in (
            ["POINTS", "Gradient_X"],
            ["POINTS", "Gradient_Magnitude"],
            ["CELLS", "RTData"],
        ):
            histogram = simple.GPUHistogram(make_gradient(), SelectInputArray=array)
            actual = Result(histogram).values
            # The stock filter converts in its producer's output, so it gets a separate input.
            reference = simple.Histogram(make_gradient(), SelectInputArray=array)
            self.assertEqual(actual, Result(reference).values)

    def test_weights_and_masks(self):
        source = make_source(meshes.make_multiblock(make_line(), make_line()))
        weights = 2 * VECTORS[:, 1] * (POINT_VALUES != 0)
        expected = np.histogram(VECTORS[:, 0], 10, (0, 100), weights=weights)[0]

        def check(device):
            histogram = simple.GPUHistogram(
                source,
                SelectInputArray=["POINTS", "my_vector"],
                WeightArray=["POINTS", "my_vector_Y"],
                MaskArray=["POINTS", "c"],
                UseCustomBinRanges=1,
                CustomBinRanges=[0, 100],
                Device=device,
            )
            self.assert_array_equal(Result(histogram).values, expected)

        self.run_on_each_device(check)

    def test_a_conversion_is_reused_until_its_source_is_modified(self):
        line = make_line()
        histogram = simple.GPUHistogram(
            make_source(line), SelectInputArray=["POINTS", "c"], Device="OpenGL"
        )
        self.assertGreater(Result(histogram)["uploaded_bytes"], 0)
        histogram.BinCount = 2
        self.assertEqual(Result(histogram)["uploaded_bytes"], 0)
        line.GetCellData().GetArray("c").SetValue(0, 1000)
        line.GetCellData().GetArray("c").Modified()
        histogram.BinCount = 4
        self.assertEqual(Result(histogram).values, [38, 0, 1, 1])

    def test_time_steps_with_a_missing_weight_array(self):
        directory = self.enterContext(tempfile.TemporaryDirectory())
        source = simple.LegacyVTKReader(FileNames=write_series(directory))
        bins = {"SelectInputArray": ["CELLS", "v"], "Binning": "Edges", "BinEdges": [0, 2.5, 10]}

        def check(device):
            over_time = simple.GPUHistogramOverTime(source, Device=device, **bins)
            self.assertEqual(Result(over_time).values, [1, 1, 1, 1, 0, 2])
            pooled = simple.GPUHistogram(
                source, AllTimeSteps=1, WeightArray=["CELLS", "w"], Device=device, **bins
            )
            warning_count = len(self.log.warnings)
            result = Result(pooled)
            self.assertEqual(
                (result.values, result.tuple_counts), ([5, 7], {"binned": 2, "skipped": 4})
            )
            self.assertEqual(len(self.log.warnings), warning_count + 1)

        self.run_on_each_device(check)
