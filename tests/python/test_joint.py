"""GPUJointHistogram's table and grid."""

import itertools
import tempfile

import numpy as np
import support
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy

RANDOM = np.random.default_rng(11)
COLUMNS = {
    "a": RANDOM.normal(0, 1, 3000).astype(np.float32),
    "b": RANDOM.lognormal(0, 3, 3000),
    "c": RANDOM.integers(0, 5, 3000, dtype=np.uint8),
}
ARRAYS = {"XArray": ["ROWS", "a"], "YArray": ["ROWS", "b"], "ZArray": ["ROWS", "c"]}


def make_joint_histogram(**settings):
    return simple.GPUJointHistogram(
        Input=support.make_table_source(**COLUMNS), **ARRAYS, **settings
    )


class JointTableTest(support.TestCase):
    def test_each_axis_has_its_own_type_and_scale(self):
        settings = {"XBinCount": 5, "YBinCount": 4, "YScale": "Log", "ZBinning": "Integers"}
        for device, dimensions in itertools.product(support.DEVICES, (2, 3)):
            result = support.Result(
                make_joint_histogram(Device=device, Dimensions=dimensions, **settings)
            )
            edges = [result[f"bin_edges_{axis}"] for axis in "xyz"[:dimensions]]
            counts, _ = np.histogramdd(np.array(list(COLUMNS.values())[:dimensions]).T, edges)
            self.assertEqual(counts.shape, (5, 4, 5)[:dimensions])
            self.assert_array_equal(result["bin_values"], counts.ravel(order="F"))

    def test_column_order_and_values(self):
        result = support.Result(
            make_joint_histogram(
                XBinCount=3, YBinCount=2, IncludeEdges=1, StatisticArrays=["c"], Density=1
            )
        )
        self.assertEqual(
            " ".join(result.columns),
            "bin_extents_x bin_extents_y bin_values bin_lower_x bin_upper_x bin_lower_y "
            "bin_upper_y c_total c_average c_stddev c_min c_max",
        )
        x, y = result["bin_edges_x"], result["bin_edges_y"]
        self.assert_array_equal(result["bin_lower_x"], np.tile(x[:-1], 2))
        self.assert_array_equal(result["bin_upper_y"], np.repeat(y[1:], 3))
        np.testing.assert_allclose(result["bin_extents_y"], np.repeat((y[1:] + y[:-1]) / 2, 3))
        density = np.histogram2d(COLUMNS["a"], COLUMNS["b"], [x, y], density=True)[0]
        np.testing.assert_allclose(result["bin_values"], density.ravel(order="F"))

    def test_large_columns_are_completely_filled(self):
        result = support.Result(make_joint_histogram(XBinCount=701, YBinCount=303, IncludeEdges=1))
        self.assert_array_equal(result["bin_lower_x"], np.tile(result["bin_edges_x"][:-1], 303))
        self.assert_array_equal(result["bin_lower_y"], np.repeat(result["bin_edges_y"][:-1], 701))


class JointGridTest(support.TestCase):
    def test_one_cell_per_bin_in_table_order(self):
        histogram = make_joint_histogram(XBinCount=7, YBinCount=5, StatisticArrays=["c"])
        table, grid = support.Result(histogram), support.get_output(histogram, 1)
        cells = support.copy_arrays(grid.GetCellData())
        self.assertEqual(grid.GetDimensions(), (8, 6, 1))
        self.assert_array_equal(cells.pop("vtkGhostType") != 0, table["bin_values"] == 0)
        self.assertEqual(list(cells), list(table.columns)[2:])
        for name, values in cells.items():
            self.assert_array_equal(values, table[name])

    def test_the_grid_is_a_unit_square_in_scale_units(self):
        histogram = make_joint_histogram(
            XBinning="Edges", XBinEdges=[0, 1, 4], YScale="Log", YBinCount=4
        )
        grid = support.get_output(histogram, 1)
        self.assert_array_equal(vtk_to_numpy(grid.GetXCoordinates()), [0, 0.25, 1])
        np.testing.assert_allclose(vtk_to_numpy(grid.GetYCoordinates()), np.linspace(0, 1, 5))

    def test_position_axes_use_world_coordinates(self):
        positions = {f"{axis}Source": axis for axis in "XYZ"}
        histogram = simple.GPUJointHistogram(
            Input=simple.Wavelet(), Dimensions=3, Origin=[1, 2, 3], **positions
        )
        grid = support.get_output(histogram, 1)
        self.assertEqual(grid.GetBounds(), (-10, 10) * 3)
        self.assertEqual(support.copy_arrays(grid.GetCellData())["bin_values"].sum(), 21**3)

    def test_downstream_filters_receive_the_whole_data_dependent_extent(self):
        histogram = make_joint_histogram(
            XBinning="Sturges", XBinCount=2, YBinning="Sturges", YBinCount=200
        )
        doubled = simple.Calculator(
            Input=servermanager.OutputPort(histogram, 1),
            AttributeType="Cell Data",
            Function="2*bin_values",
        )
        with tempfile.TemporaryDirectory() as directory:
            simple.SaveData(f"{directory}/grid.vtr", doubled, DataMode="Binary")
            saved = support.get_output(simple.OpenDataFile(f"{directory}/grid.vtr"))
        self.assertEqual(saved.GetDimensions(), (14, 14, 1))
        self.assertEqual(support.copy_arrays(saved.GetCellData())["Result"].sum(), 6000)

    def test_the_grid_port_requests_the_whole_input_extent(self):
        histogram = simple.GPUJointHistogram(Input=simple.Wavelet(), XBinCount=2, YBinCount=2)
        cells = support.copy_arrays(support.get_output(histogram, 1).GetCellData())
        self.assertEqual(cells["bin_values"].sum(), 21**3)
