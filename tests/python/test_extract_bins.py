"""GPUExtractBins against numpy and ParaView's own extraction."""

import tempfile

import meshes
import numpy as np
import support
from paraview import servermanager, simple
from vtkmodules import vtkCommonDataModel as model
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkIdList, vtkStringArray
from vtkmodules.vtkFiltersCore import vtkImageDataToExplicitStructuredGrid

RT_DATA = ["POINTS", "RTData"]


def extract_bins(source, histogram, bins, **settings):
    return support.get_output(
        simple.GPUExtractBins(Input=source, Histogram=histogram, Bins=bins, **settings)
    )


def get_cells(mesh, cells=None):
    """Returns the (type, point ids) pair of each of `cells` (default: all cells)."""
    points, found = vtkIdList(), []
    for cell in range(mesh.GetNumberOfCells()) if cells is None else map(int, cells):
        mesh.GetCellPoints(cell, points)
        ids = [points.GetId(index) for index in range(points.GetNumberOfIds())]
        found.append((mesh.GetCellType(cell), ids))
    return found


def get_cell_points(mesh, cell):
    ((_, points),) = get_cells(mesh, [cell])
    return [mesh.GetPoint(point) for point in points]


class PointExtractionTest(support.TestCase):
    def setUp(self):
        super().setUp()
        self.source = simple.Elevation(Input=simple.Wavelet(), LowPoint=[-10, -7, -3])
        self.image = support.get_output(self.source)
        self.arrays = support.copy_arrays(self.image.GetPointData())

    def test_uniform_nonuniform_and_log_bins(self):
        for settings in (
            {},
            {"Scale": "Log"},
            {"Binning": "Equal Population"},
            {"Binning": "Edges", "BinEdges": [50, 51, 70, 100, 101, 140, 141, 142, 150, 160, 200]},
        ):
            histogram = simple.GPUHistogram(Input=self.source, SelectInputArray=RT_DATA, **settings)
            table = support.Result(histogram)
            bin_indices = support.compute_bin_indices(self.arrays["RTData"], table["bin_edges"])
            ids = np.flatnonzero(np.isin(bin_indices, [0, 4, 9]))
            self.assertEqual(len(ids), table["bin_values"][[0, 4, 9]].sum())
            for device in support.DEVICES:
                points = extract_bins(self.source, histogram, [9, 0, 4, 4], Device=device)
                found = support.copy_arrays(points.GetPointData())
                self.assert_array_equal(found["vtkOriginalPointIds"], ids)
                self.assert_array_equal(found["Elevation"], self.arrays["Elevation"][ids])
                self.assertEqual(
                    get_cell_points(points, len(ids) - 1), [self.image.GetPoint(ids[-1])]
                )

    def test_joint_bins_from_the_table_or_the_grid(self):
        joint = simple.GPUJointHistogram(
            Input=self.source, XArray=RT_DATA, XBinCount=4, YSource="Radius", Origin=[1, 2, 3]
        )
        table = support.Result(joint)
        radii = np.linalg.norm(
            meshes.make_grid_points(*[np.arange(-10, 11)] * 3) - [1, 2, 3], axis=1
        )
        bin_indices = support.compute_bin_indices(self.arrays["RTData"], table["bin_edges_x"])
        bin_indices += 4 * support.compute_bin_indices(radii, table["bin_edges_y"])
        for port, device in enumerate(support.DEVICES):
            histogram = servermanager.OutputPort(joint, port)
            points = extract_bins(self.source, histogram, [81, 122], Device=device)
            ids = support.copy_arrays(points.GetPointData())["vtkOriginalPointIds"]
            self.assert_array_equal(ids, np.flatnonzero(np.isin(bin_indices, [81, 122])))
            self.assertGreater(len(ids), 0)

    def test_extraction_uses_the_mask_and_range_options_of_the_histogram(self):
        source = support.make_table_source(v=[-1.0, 0, 1, 2, 3, 2], m=[1, 1, 1, 1, 1, 0])
        settings = {"SelectInputArray": ["ROWS", "v"], "MaskArray": ["ROWS", "m"]}
        settings |= {"Binning": "Edges", "BinEdges": [0, 2]}
        for extra_settings, rows in (
            ({}, [1, 2, 3]),
            ({"IncludeUpperBound": 0}, [1, 2]),
            ({"ClampOutliers": 1}, [0, 1, 2, 3, 4]),
        ):
            table = extract_bins(
                source, simple.GPUHistogram(Input=source, **settings, **extra_settings), [0]
            )
            self.assert_array_equal(
                support.copy_arrays(table.GetRowData())["vtkOriginalRowIds"], rows
            )

    def test_an_empty_bin_list_extracts_nothing(self):
        histogram = simple.GPUHistogram(Input=self.source)
        self.assertEqual(extract_bins(self.source, histogram, []).GetNumberOfPoints(), 0)

    def test_a_table_that_was_saved_to_a_file(self):
        histogram = simple.GPUHistogram(Input=self.source, SelectInputArray=RT_DATA)
        with tempfile.TemporaryDirectory() as directory:
            simple.SaveData(f"{directory}/table.vtt", histogram)
            points = extract_bins(self.source, simple.OpenDataFile(f"{directory}/table.vtt"), [3])
        self.assertEqual(points.GetNumberOfPoints(), support.Result(histogram).values[3])

    def test_input_may_be_the_histogram_or_its_source(self):
        histogram = simple.GPUHistogram(Input=self.source)
        for input_proxy in (histogram, self.source):
            extract = simple.GPUExtractBins(Input=input_proxy, Bins=[3])
            self.assertEqual((extract.Input, extract.Histogram), (self.source, histogram))


class CellExtractionTest(support.TestCase):
    def check_extraction(self, source):
        """Checks the extraction of the cells centered in the first and last third along x."""
        histogram = simple.GPUHistogram(Input=source, Source="X", PositionOf="Cells", BinCount=3)
        dataset, subset = support.get_output(source), extract_bins(source, histogram, [0, 2])
        ids = support.copy_arrays(subset.GetCellData())["vtkOriginalCellIds"]
        self.assertEqual(len(ids), sum(support.Result(histogram).values[::2]))
        self.assertTrue(0 < len(ids) < dataset.GetNumberOfCells())
        self.assertEqual(ids.tolist(), sorted(ids))
        for output_index, cell in enumerate(ids):
            self.assertEqual(subset.GetCellType(output_index), dataset.GetCellType(cell))
            self.assertEqual(
                sorted(get_cell_points(subset, output_index)),
                sorted(get_cell_points(dataset, cell)),
            )
        used = {corner for cell in ids for corner in get_cell_points(dataset, cell)}
        self.assertEqual(subset.GetNumberOfPoints(), len(used))
        for output_index, point in enumerate(
            support.copy_arrays(subset.GetPointData())["vtkOriginalPointIds"]
        ):
            self.assertEqual(subset.GetPoint(output_index), dataset.GetPoint(point))
        return dataset, subset

    def test_images_surfaces_and_tetrahedra(self):
        wavelet = simple.Wavelet(WholeExtent=[0, 7, 0, 5, 0, 4])
        for source in (wavelet, simple.Sphere(), simple.Tetrahedralize(Input=wavelet)):
            dataset, subset = self.check_extraction(source)
            points = support.copy_arrays(subset.GetPointData())
            for name, values in support.copy_arrays(dataset.GetPointData()).items():
                self.assert_array_equal(points[name], values[points["vtkOriginalPointIds"]])

    def test_a_large_explicit_structured_grid_with_32_bit_ids(self):
        convert = vtkImageDataToExplicitStructuredGrid()
        convert.SetInputData(meshes.make_image((61, 61, 61)))
        convert.Update()
        grid = convert.GetOutput()
        grid.GetCells().ConvertTo32BitStorage()
        source = support.make_source(grid)
        histogram = simple.GPUHistogram(Input=source, Source="X", PositionOf="Cells", BinCount=1)
        dataset, subset = (
            vtk_to_numpy(mesh.GetCells().GetConnectivityArray())
            for mesh in (grid, extract_bins(source, histogram, [0]))
        )
        self.assert_array_equal(subset, dataset)

    def test_amr_cells_refined_by_an_unloaded_level_are_extracted(self):
        block = [((0, 0, 0), (2, 2, 2))]
        amr = meshes.make_amr(block, block, loaded=lambda level, _: level == 0)
        meshes.add_arrays(meshes.get_leaves(amr)[0], "CELL", ghosts=[meshes.REFINED] + [0] * 7)
        source, settings = support.make_source(amr), {"SelectInputArray": ["CELLS", "id"]}
        histogram = simple.GPUHistogram(Input=source, BinCount=1, **settings)
        extract = simple.GPUExtractBins(Input=source, Histogram=histogram, Bins=[0])
        (subset,) = meshes.get_leaves(support.get_output(extract))
        self.assertEqual([subset.GetCellType(cell) for cell in range(8)], [model.VTK_VOXEL] * 8)
        again = simple.GPUHistogram(Input=extract, **settings)
        self.assertEqual(support.Result(again).tuple_counts, {"binned": 8})

    def test_polyhedra_keep_their_faces(self):
        mesh = model.vtkUnstructuredGrid()
        tetrahedron = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]])
        mesh.SetPoints(
            meshes.make_points(np.concatenate([tetrahedron + [-2 * x, 0, 0] for x in range(3)]))
        )
        for first in (8, 4, 0):
            faces = vtkIdList()
            faces.InsertNextId(4)
            for face in ((0, 2, 1), (0, 1, 3), (1, 2, 3), (0, 3, 2)):
                for number in (3, *np.add(face, first)):
                    faces.InsertNextId(number)
            mesh.InsertNextCell(model.VTK_POLYHEDRON, faces)
        _, subset = self.check_extraction(support.make_source(mesh))
        self.assertEqual(subset.GetCell(1).GetNumberOfFaces(), 4)


class LargeInputTest(support.TestCase):
    """Inputs that span many parallel chunks, some empty, checked with the input's accessors."""

    def generate_grids(self):
        for size in ((70, 61, 73), (1, 410, 390), (390, 1, 410), (1, 1, 140_000)):
            coordinates = [np.linspace(0.3, 2, count) ** 2 for count in size]
            image = meshes.make_image(size, origin=(0.1, -7, 1e6), spacing=(0.3, 0.7, 1 / 3))
            image.SetExtent(-3, size[0] - 4, 5, size[1] + 4, 0, size[2] - 1)
            yield from (
                image,
                meshes.make_rectilinear(*coordinates),
                meshes.make_curvilinear(*coordinates),
            )
        rotated = meshes.make_image((50, 60, 70))
        rotated.SetDirectionMatrix(0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1)
        yield rotated

    def generate_meshes(self):
        """Yields meshes with three cell types, with 32-bit and with 64-bit ids."""
        random = np.random.default_rng(1)
        xyz = random.random((300_000, 3))
        kinds = {1: model.VTK_VERTEX, 3: model.VTK_TRIANGLE, 4: model.VTK_TETRA}
        sizes = random.choice(list(kinds), 30_000)
        cells = [(kinds[size], random.integers(len(xyz), size=size)) for size in sizes]
        for storage in ("ConvertTo32BitStorage", "ConvertTo64BitStorage"):
            mesh = meshes.make_unstructured(xyz, cells)
            getattr(mesh.GetCells(), storage)()
            yield mesh

    def extract_subset(self, dataset, kind):
        """Returns ids near both ends, including the first and last, and their extraction."""
        count = dataset.GetNumberOfElements(getattr(dataset, kind))
        selected = np.random.default_rng(0).random(count) < 0.3
        selected[count // 6 : -count // 6] = False
        selected[[0, -1]] = True
        source = support.make_source(meshes.add_arrays(dataset, kind, v=selected.astype(float)))
        histogram = simple.GPUHistogram(Input=source, SelectInputArray=[kind + "S", "v"])
        return np.flatnonzero(selected), simple.GPUExtractBins(
            source, Histogram=histogram, Bins=[9]
        )

    def check_points(self, dataset, subset, ids):
        self.assert_array_equal(
            support.copy_arrays(subset.GetPointData())["vtkOriginalPointIds"], ids
        )
        expected = [dataset.GetPoint(point) for point in ids]
        self.assert_array_equal(vtk_to_numpy(subset.GetPoints().GetData()), expected)

    def test_points(self):
        for dataset in self.generate_grids():
            ids, extract = self.extract_subset(dataset, "POINT")
            subset = support.get_output(extract)
            self.check_points(dataset, subset, ids)
            self.assertEqual(get_cells(subset), [(model.VTK_VERTEX, [i]) for i in range(len(ids))])

    def test_cells(self):
        for dataset in (*self.generate_grids(), *self.generate_meshes()):
            ids, extract = self.extract_subset(dataset, "CELL")
            subset, expected = support.get_output(extract), get_cells(dataset, ids)
            used = sorted({point for _, points in expected for point in points})
            self.check_points(dataset, subset, used)
            found = [
                (kind, [used[point] for point in points]) for kind, points in get_cells(subset)
            ]
            self.assertTrue(found == expected, dataset.GetClassName())

    def test_a_rectilinear_grid_without_coordinates_is_rejected(self):
        for kind in ("POINT", "CELL"):
            grid = model.vtkRectilinearGrid()
            grid.SetDimensions(90, 80, 70)
            self.assert_update_fails(self.extract_subset(grid, kind)[1], "Input")


class DataObjectTypeTest(support.TestCase):
    def test_rows_keep_their_string_columns(self):
        source = support.make_table_source(v=[5, 1, 4])
        names = vtkStringArray()
        names.SetName("name")
        for name in ("five", "one", "four"):
            names.InsertNextValue(name)
        support.get_output(source).AddColumn(names)
        histogram = simple.GPUHistogram(Input=source, SelectInputArray=["ROWS", "v"], BinCount=2)
        rows = support.copy_arrays(extract_bins(source, histogram, [1]).GetRowData())
        self.assertEqual(rows["name"], ["five", "four"])

    def test_amr_output_type_matches_extract_selection(self):
        enzo = simple.EnzoReader(
            FileNames=[support.get_data_path("enzo/moving7_0010.hierarchy")],
            Level=7,
            CellArrayStatus=["Density"],
        )
        histogram = simple.GPUHistogram(
            Input=enzo, SelectInputArray=["CELLS", "Density"], Scale="Log"
        )
        table = support.Result(histogram, 0)
        reference = simple.ExtractSelection(
            Input=enzo, Selection=simple.IDSelectionSource(IDs=[0, 0])
        )
        for device in support.DEVICES:
            subset = extract_bins(enzo, histogram, [2, 6], Device=device)
            self.assertEqual(subset.GetClassName(), support.get_output(reference).GetClassName())
            blocks = [support.copy_arrays(leaf.GetCellData()) for leaf in meshes.get_leaves(subset)]
            densities = np.concatenate([block["Density"] for block in blocks])
            found = np.histogram(densities.astype(float), table["bin_edges"])[0]
            self.assert_array_equal(found, table["bin_values"] * np.isin(range(10), [2, 6]))
