"""Array selection, and the errors and warnings for arrays that cannot be binned."""

import itertools

import meshes
import numpy as np
from meshes import DUPLICATE, add_arrays
from paraview import simple
from support import DEVICES, Result, TestCase, capture_messages, compute_magnitudes, make_source
from vtkmodules import vtkCommonDataModel as model
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkStringArray


def make_histogram(data, name="v", association="POINTS", **settings):
    return simple.GPUHistogram(make_source(data), SelectInputArray=[association, name], **settings)


class InputTestCase(TestCase):
    def compute_results(self, histogram):
        for device in DEVICES:
            histogram.Device = device
            yield Result(histogram)

    def assert_values(self, histogram, values):
        for result in self.compute_results(histogram):
            self.assertEqual(result.values, values)


class ComponentTest(InputTestCase):
    def assert_bins(self, histogram, values):
        counts, edges = np.histogram(values, 10)
        for result in self.compute_results(histogram):
            self.assert_array_equal(result["bin_edges"], edges)
            self.assert_array_equal(result.values, counts)

    def test_components_and_magnitudes(self):
        random = np.random.default_rng(1)
        for vectors in (
            random.normal(size=(300, 2)).astype(np.float32),
            random.normal(size=(300, 6)),
            random.integers(2**30 - 10**6, 2**30, (300, 3), np.int32),
        ):
            columns = vectors.T.astype(float)
            histogram = make_histogram(meshes.make_row(v=vectors), Component=1)
            self.assert_bins(histogram, columns[1])
            for magnitude in (-1, len(columns)):
                histogram.Component = magnitude
                self.assert_bins(histogram, compute_magnitudes(vectors))

    def test_component_is_ignored_for_a_scalar_array(self):
        for component in (-1, 1, 7):
            self.assert_bins(
                make_histogram(meshes.make_row(v=[-3.0, 1]), Component=component), [-3, 1]
            )

    def test_an_out_of_range_component_is_rejected(self):
        for component in (-2, 4):
            histogram = make_histogram(meshes.make_row(v=np.eye(3)), Component=component)
            self.assert_update_fails(histogram, "Component", str(component))


class ArraySelectionTest(InputTestCase):
    def test_an_empty_name_selects_the_active_scalars_at_update_time(self):
        grid = add_arrays(meshes.make_image((4, 1, 1)), "CELL", a=[0, 0, 1], b=[0, 1, 1])
        grid.GetCellData().SetActiveScalars("a")
        histogram = make_histogram(grid, BinCount=2)
        histogram.SelectInputArray = ["POINTS", ""]
        self.assert_values(histogram, [2, 1])
        grid.GetCellData().SetActiveScalars("b")
        self.assert_values(histogram, [1, 2])

    def test_active_scalars_without_a_name(self):
        grid = meshes.make_image((3, 1, 1))
        grid.GetPointData().SetScalars(meshes.make_array([0, 0, 1]))
        self.assert_values(make_histogram(grid, "", BinCount=2), [2, 1])

    def test_field_data(self):
        def add_field_data(data, values):
            return add_arrays(data, "FIELD", other=[1], v=values)

        for data in (
            add_field_data(meshes.make_image((9, 1, 1)), [0, 1, 1]),
            add_field_data(meshes.make_multiblock(meshes.make_row(w=[1])), [0, 1, 1]),
            add_field_data(
                meshes.make_multiblock(add_field_data(model.vtkTable(), [0, 1, 1])), [0, 1, 1]
            ),
        ):
            self.assert_values(make_histogram(data, "v", "FIELD", BinCount=2), [1, 2])

    def test_switching_the_association_switches_the_ghosts(self):
        grid = add_arrays(meshes.make_row(v=[0, 1, 1, 1]), "POINT", ghosts=[0, 0, DUPLICATE, 0])
        add_arrays(grid, "CELL", v=[0, 0, 1], ghosts=[DUPLICATE, 0, 0])
        histogram = make_histogram(grid, BinCount=2)
        self.assert_values(histogram, [1, 2])
        histogram.SelectInputArray = ["CELLS", "v"]
        self.assert_values(histogram, [1, 1])

    def test_an_array_without_a_mesh(self):
        data = add_arrays(model.vtkPolyData(), "POINT", v=[0, 1, 1])
        self.assert_values(make_histogram(data, BinCount=2), [1, 2])


class MissingDataTest(InputTestCase):
    def test_empty_inputs(self):
        for data in (model.vtkPolyData(), model.vtkTable(), meshes.make_multiblock(None)):
            histogram = make_histogram(data, BinCount=2, WeightByCellSize=1)
            for result in self.compute_results(histogram):
                self.assertEqual((result.values, result.tuple_counts), ([0, 0], {}))
                self.assert_array_equal(result["bin_edges"], [0, 0.5, 1])

    def test_all_nan_normalized(self):
        histogram = make_histogram(meshes.make_row(v=[np.nan] * 3), BinCount=2, Normalize=1)
        for result in self.compute_results(histogram):
            self.assertEqual((result.values, result.tuple_counts), ([0, 0], {"nan": 3}))

    def test_an_array_missing_from_all_blocks_logs_a_warning(self):
        data = meshes.make_multiblock(
            meshes.make_row(v=[1]), add_arrays(meshes.make_image((2, 1, 1)), "CELL", c=[1])
        )
        for histogram, tuple_counts in (
            (make_histogram(data, "typo"), {}),
            (make_histogram(data, WeightArray=["POINTS", "typo"]), {"skipped": 1}),
        ):
            with capture_messages() as log:
                self.assertEqual(Result(histogram).tuple_counts, tuple_counts)
            self.assertEqual((len(log.warnings), log.errors), (1, []))
            self.assertRegex(log.warnings[0], '"typo".*POINTS: "v"; CELLS: "c"')

    def test_blocks_without_the_weight_or_mask_log_one_warning(self):
        source = meshes.make_multiblock(
            meshes.make_row(v=[1], w=[3]), meshes.make_row(v=[1]), meshes.make_row(v=[1.0])
        )
        for setting, device in itertools.product(("WeightArray", "MaskArray"), DEVICES):
            histogram = make_histogram(source, Device=device, **{setting: ["POINTS", "w"]})
            with capture_messages() as log:
                self.assertEqual(Result(histogram).tuple_counts, {"binned": 1, "skipped": 2})
            self.assertEqual(len(log.warnings), 1)
            self.assertRegex(log.warnings[0], f'{setting} "w".*skipped')


class InvalidArrayTest(InputTestCase):
    def test_string_arrays_are_rejected(self):
        text = vtkStringArray()
        text.SetName("price")
        text.InsertNextValue("1,5")
        table = add_arrays(model.vtkTable(), "ROW", v=[1])
        table.AddColumn(text)
        histogram = make_histogram(table, "price", "ROWS", BinCount=1)
        self.assert_update_fails(histogram, "SelectInputArray", "price", "string")
        histogram.SelectInputArray, histogram.CalculateAverages = ["ROWS", "v"], 1
        self.assert_values(histogram, [1])
        histogram.StatisticArrays = ["price"]
        self.assert_update_fails(histogram, "StatisticArrays", "price", "string")

    def test_weights_and_masks(self):
        grid = add_arrays(
            meshes.make_row(v=[0, 1, 2], vector=np.eye(3), short=[1]), "CELL", c=[1, 1]
        )
        add_arrays(grid, "FIELD", f=[1, 1, 1])
        for setting in ("WeightArray", "MaskArray"):
            for array, word in (
                (["CELLS", "c"], "association"),
                (["POINTS", "f"], "association"),
                (["POINTS", "vector"], "3 components"),
                (["POINTS", "short"], "1 tuples"),
            ):
                self.assert_update_fails(
                    make_histogram(grid, **{setting: array}), setting, array[1], word
                )

    def test_tuple_counts_that_differ_from_the_mesh_are_rejected(self):
        self.assert_update_fails(make_histogram(meshes.make_row(a=[1, 2], v=[1, 2, 3])), "3 tuples")
        short_ghosts = add_arrays(meshes.make_row(v=[1, 2]), "POINT", ghosts=[0])
        self.assert_update_fails(make_histogram(short_ghosts), "vtkGhostType")


class AverageTest(InputTestCase):
    def test_averages_cover_all_other_arrays_except_the_ghost_array(self):
        grid = meshes.make_row(v=[0, 1, 1], z=[1, 2, 4], b=np.eye(3), s=[1, 1, 1])
        add_arrays(grid, "POINT", ghosts=[0, 0, 0])
        histogram = make_histogram(
            grid, BinCount=2, CalculateAverages=1, StatisticArrays=["s", "s"]
        )
        averages = [f"{name}_{statistic}" for name in "bzs" for statistic in ("total", "average")]
        for result in self.compute_results(histogram):
            self.assertEqual(list(result.columns)[2:], [*averages, "s_stddev", "s_min", "s_max"])
            self.assert_array_equal(result["z_average"], [1, 3])
            self.assert_array_equal(result["b_total"], [[1, 0, 0], [0, 1, 1]])

    def test_an_array_missing_from_half_the_blocks(self):
        dataset = meshes.make_multiblock(
            meshes.make_row(v=[1, 2], ten=[10, 10]), meshes.make_row(v=[1, 2])
        )
        histogram = make_histogram(
            dataset, CalculateAverages=1, Binning="Edges", BinEdges=[0, 1, 2]
        )
        for result in self.compute_results(histogram):
            self.assertEqual(result.values, [0, 4])
            self.assert_array_equal(result["ten_average"], [np.nan, 10])

    def test_an_array_whose_components_differ_among_blocks(self):
        dataset = meshes.make_multiblock(
            meshes.make_row(v=[1], odd=[1]), meshes.make_row(v=[1], odd=[[1, 2]])
        )
        histogram = make_histogram(dataset, CalculateAverages=1)
        self.assertEqual(list(Result(histogram).columns), ["bin_extents", "bin_values"])
        self.assertIn("odd", self.log.warnings[0])
        histogram.StatisticArrays = ["odd"]
        self.assert_update_fails(histogram, "StatisticArrays", "odd", "components")


class CachingTest(InputTestCase):
    def test_a_numpy_array_edited_in_place(self):
        def check(device):
            values = np.array([0.0, 0, 1])
            grid = meshes.make_image((3, 1, 1))
            array = numpy_to_vtk(values)
            array.SetName("v")
            grid.GetPointData().AddArray(array)
            for data in (grid, meshes.make_multiblock(grid)):
                histogram = make_histogram(data, BinCount=2, Device=device)
                values[:] = [0, 0, 1]
                self.assertEqual(Result(histogram).values, [2, 1])
                values[:] = [4, 8, 8]
                data.Modified()
                histogram.GetClientSideObject().Update()
                self.assertEqual(Result(histogram).values, [1, 2])
                self.assert_array_equal(Result(histogram)["bin_edges"], [4, 6, 8])

        self.run_on_each_device(check)

    def test_filters_share_device_buffers(self):
        source = make_source(
            meshes.make_multiblock(*[meshes.make_row(v=np.arange(999.0)) for _ in range(3)])
        )
        settings = {"SelectInputArray": ["POINTS", "v"], "Device": "OpenGL"}
        first = simple.GPUHistogram(source, **settings)
        self.assertEqual(Result(first)["uploaded_bytes"], 3 * 999 * 8)
        second = simple.GPUHistogram(source, **settings, WeightArray=["POINTS", "v"])
        first.BinCount = 7
        for histogram in (first, second):
            self.assertEqual(Result(histogram)["uploaded_bytes"], 0)
