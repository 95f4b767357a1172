"""Positions, cell sizes and point volumes."""

import itertools

import meshes
import numpy as np
from meshes import DUPLICATE, HIDDEN_CELL, add_arrays, add_ids
from paraview import simple
from support import Result, TestCase, make_source
from vtkmodules import vtkCommonDataModel as model
from vtkmodules.vtkCommonCore import vtkIdList
from vtkmodules.vtkFiltersCore import vtkImageDataToExplicitStructuredGrid

X, Y, Z = np.array([0, 1, 3, 3.5]), np.array([5.0, 3, 2]), np.array([-1, 0.25])
ORIGIN = [0.5, -1, 0.125]


def compute_midpoints(coordinates):
    return (coordinates[1:] + coordinates[:-1]) / 2


def compute_point_lengths(coordinates):
    return np.convolve(np.abs(np.diff(coordinates)), [0.5, 0.5])


class CellSizeTest(TestCase):
    def assert_sizes(self, data, association, sizes, skipped=0, **settings):
        histogram = simple.GPUHistogram(
            make_source(data),
            SelectInputArray=[association, "id"],
            Binning="Edges",
            BinEdges=list(range(len(sizes) + 1)),
            WeightByCellSize=1,
            **settings,
        )

        def check(device):
            histogram.Device = device
            result = Result(histogram)
            self.assert_array_equal(result.values, sizes)
            self.assertEqual(result.tuple_counts.get("skipped", 0), skipped)

        self.run_on_each_device(check)

    def test_nonuniform_grids_with_a_decreasing_axis(self):
        volumes = np.abs(meshes.make_grid_points(*map(np.diff, (X, Y, Z))).prod(axis=1))
        point_volumes = meshes.make_grid_points(*map(compute_point_lengths, (X, Y, Z))).prod(axis=1)
        for build in (meshes.make_rectilinear, meshes.make_curvilinear):
            self.assert_sizes(add_ids(build(X, Y, Z)), "CELLS", volumes)
            self.assert_sizes(add_ids(build(X, Y, Z)), "POINTS", point_volumes)

    def test_a_2d_image_has_areas_for_any_direction_matrix(self):
        grid = add_ids(meshes.make_image((3, 1, 2), spacing=(-2, 7, 3)))
        for direction in ([1, 0, 0, 0, 1, 0, 0, 0, 1], [0, -1, 0, 1, 0, 0, 0, 0, 1]):
            grid.SetDirectionMatrix(direction)
            self.assert_sizes(grid, "CELLS", [6, 6])
            self.assert_sizes(grid, "POINTS", [1.5, 3, 1.5] * 2)

    def test_sizes_multiply_the_weight(self):
        grid = add_arrays(
            add_ids(meshes.make_image((3, 1, 1), spacing=(0.1, 1, 1))), "CELL", w=[3, -7]
        )
        self.assert_sizes(grid, "CELLS", [3 * 0.1, -7 * 0.1], WeightArray=["CELLS", "w"])

    def test_hidden_and_ghost_cells_add_no_point_volume(self):
        for build in (meshes.make_rectilinear, meshes.make_curvilinear):
            grid = add_ids(build(X, [0.0], [0.0]))
            add_arrays(grid, "CELL", ghosts=[HIDDEN_CELL, 0, DUPLICATE])
            self.assert_sizes(grid, "POINTS", [0, 1, 1, 0], skipped=2)

    def test_point_volumes_in_long_blanked_grids(self):
        shown = np.random.default_rng(2).random((2, 2, 600)) < 0.6
        padded = np.pad(shown, 1).astype(int)
        cells = np.lib.stride_tricks.sliding_window_view(padded, (2, 2, 2)).sum((3, 4, 5)).ravel()
        coordinates = (np.arange(601.0), np.arange(3.0), 3 * np.arange(3.0))
        for grid in (
            meshes.make_image((601, 3, 3), spacing=(1, 1, 3)),
            meshes.make_rectilinear(*coordinates),
            meshes.make_curvilinear(*coordinates),
        ):
            add_arrays(add_ids(grid), "CELL", ghosts=~shown.ravel() * HIDDEN_CELL)
            self.assert_sizes(grid, "POINTS", cells * 3 / 8, skipped=(cells == 0).sum())

    def test_point_volumes_of_a_blanked_grid_match_an_unstructured_grid(self):
        random = np.random.default_rng(3)
        for spread in (1, 12):  # Adjacent cells of similar, then very different, sizes.
            coordinates = [np.cumsum(np.exp(spread * random.random(n))) for n in (300, 4, 3)]
            grid = add_ids(meshes.make_rectilinear(*coordinates))
            shown = random.random(grid.GetNumberOfCells()) < 0.7
            voxels = [
                (model.VTK_VOXEL, [grid.GetCell(cell).GetPointId(i) for i in range(8)])
                for cell in np.flatnonzero(shown)
            ]
            add_arrays(grid, "CELL", ghosts=~shown * HIDDEN_CELL)
            unstructured_source = make_source(
                add_ids(meshes.make_unstructured(meshes.make_grid_points(*coordinates), voxels))
            )
            settings = {"SelectInputArray": ["POINTS", "id"], "WeightByCellSize": 1}
            edges = list(range(grid.GetNumberOfPoints() + 1))
            result = Result(
                simple.GPUHistogram(
                    unstructured_source, Binning="Edges", BinEdges=edges, **settings
                )
            )
            self.assert_sizes(grid, "POINTS", result.values, skipped=result.tuple_counts["skipped"])

    def test_only_the_highest_dimension_has_a_size(self):
        xyz = [(0, 0, 0), (6, 0, 0), (0, 2, 0), (0, 0, 2), (9, 9, 9)]
        cells = [
            (model.VTK_TETRA, [0, 1, 2, 3]),
            (model.VTK_TRIANGLE, [0, 1, 4]),
            (model.VTK_TETRA, [1, 0, 2, 3]),
            (model.VTK_VERTEX, [4]),
        ]
        mesh = add_ids(meshes.make_unstructured(xyz, cells))
        self.assert_sizes(mesh, "CELLS", [4, 0, 4, 0], skipped=2)
        self.assert_sizes(mesh, "POINTS", [2, 2, 2, 2, 0], skipped=1)
        dataset = meshes.make_multiblock(add_ids(meshes.make_image((3, 2, 1))), mesh)
        self.assert_sizes(dataset, "CELLS", [4, 0, 4, 0], skipped=4)

    def test_an_explicit_structured_grid_with_a_blanked_cell(self):
        convert = vtkImageDataToExplicitStructuredGrid()
        convert.SetInputData(meshes.make_image((3, 2, 2), spacing=(1, 2, 4)))
        convert.Update()
        grid = add_ids(convert.GetOutput())
        grid.BlankCell(0)
        self.assert_sizes(grid, "CELLS", [0, 8], skipped=1)
        self.assert_sizes(grid, "POINTS", [0, 1, 1] * 4, skipped=4)

    def test_point_volumes_in_distant_partitions_with_overlapping_extents(self):
        for build in (meshes.make_rectilinear, meshes.make_curvilinear):
            first = add_arrays(build([0.0, 1, 3], [0.0], [0.0]), "POINT", id=[0, 1, 2])
            second = add_arrays(build([100.0, 104, 112], [0.0], [0.0]), "POINT", id=[3, 4, 5])
            second.SetExtent(2, 4, 0, 0, 0, 0)
            dataset = meshes.make_collection([first, second])
            self.assert_sizes(dataset, "POINTS", [0.5, 1.5, 1, 2, 6, 4])

    def test_an_l_shaped_polyhedron_with_every_winding_of_its_faces(self):
        outline = [(0, 0), (5, 0), (5, 1), (1, 1), (1, 5), (0, 5)]
        faces = [[5, 4, 3, 2, 1, 0], [6, 7, 8, 9, 10, 11]]
        faces += [[i, (i + 1) % 6, (i + 1) % 6 + 6, i + 6] for i in range(6)]
        mesh = meshes.make_unstructured([(x, y, z) for z in (0, 1) for x, y in outline], [])
        for steps in itertools.product((1, -1), repeat=len(faces)):
            face_stream = vtkIdList()
            face_stream.InsertNextId(len(faces))
            for face, step in zip(faces, steps, strict=True):
                for value in (len(face), *face[::step]):
                    face_stream.InsertNextId(value)
            mesh.InsertNextCell(model.VTK_POLYHEDRON, face_stream)
        histogram = simple.GPUHistogram(
            make_source(add_ids(mesh, "CELL")),
            SelectInputArray=["CELLS", "id"],
            Binning="Integers",
            WeightByCellSize=1,
        )

        def check(device):
            histogram.Device = device
            np.testing.assert_allclose(Result(histogram).values, [9] * 256, rtol=1e-14)

        self.run_on_each_device(check)

    def test_amr(self):
        dataset = meshes.make_amr([((0, 0, 0), (2, 1, 1))], [((0, 0, 0), (2, 2, 2))])
        self.assert_sizes(dataset, "CELLS", [0, 1] + [0.125] * 8, skipped=1)

    def test_hyper_trees(self):
        sizes = [0, 0] + [0.25] * 3 + [0.0625] * 3 + [0, 1]
        self.assert_sizes(meshes.make_hyper_trees({8}), "CELLS", sizes, skipped=3)

    def test_an_input_without_sized_cells_is_rejected(self):
        cloud = add_ids(meshes.make_unstructured(np.eye(3), [(model.VTK_VERTEX, [0])]))
        table = add_arrays(model.vtkTable(), "ROW", id=[1])
        for data, association in ((cloud, "POINTS"), (cloud, "CELLS"), (table, "ROWS")):
            histogram = simple.GPUHistogram(
                make_source(data), SelectInputArray=[association, "id"], WeightByCellSize=1
            )
            self.assert_update_fails(histogram, "WeightByCellSize")


class PositionTest(TestCase):
    def assert_positions(self, data, expected, **settings):
        """Asserts that each sample, in id order, lies exactly on the lower edge of its bin."""
        offsets = np.array(expected, float) - ORIGIN
        x, y, z = offsets.T
        sources = {"X": x, "Y": y, "Z": z, "Radius": np.sqrt(x * x + y * y + z * z)}
        histogram = simple.GPUHistogram(
            make_source(data), Origin=ORIGIN, Binning="Edges", StatisticArrays=["id"], **settings
        )

        def check(device):
            for source, values in sources.items():
                edges = np.unique([values, np.nextafter(values, np.inf)])
                histogram.Device, histogram.Source = device, source
                histogram.BinEdges = edges.tolist()
                result = Result(histogram)
                self.assert_array_equal(result.values, np.histogram(values, edges)[0])
                totals = np.histogram(values, edges, weights=np.arange(len(values)))[0]
                self.assert_array_equal(result["id_total"], totals)

        self.run_on_each_device(check)

    def test_grids(self):
        for build in (meshes.make_rectilinear, meshes.make_curvilinear):
            grid = add_ids(build(X, Y, Z))
            self.assert_positions(grid, meshes.make_grid_points(X, Y, Z))
            centers = meshes.make_grid_points(*map(compute_midpoints, (X, Y, Z)))
            self.assert_positions(grid, centers, PositionOf="Cells")

    def test_a_rotated_image_with_a_nonzero_extent_start(self):
        grid = meshes.make_image((1, 1, 1), origin=(1, 2, 3), spacing=(0.5, 2, 1))
        grid.SetExtent(-1, 1, 2, 3, 0, 0)
        add_ids(grid)
        for direction in ([1, 0, 0, 0, 1, 0, 0, 0, 1], [0, 0, 1, 1, 0, 0, 0, -1, 0]):
            grid.SetDirectionMatrix(direction)
            points = np.array([grid.GetPoint(item) for item in range(6)])
            self.assert_positions(grid, points)
            self.assert_positions(grid, (points[:2] + points[4:]) / 2, PositionOf="Cells")

    def test_a_blanked_cell_does_not_shift_other_positions(self):
        grid = add_arrays(meshes.make_curvilinear(X, [0], [0]), "CELL", id=[9, 0, 1])
        grid.BlankCell(0)
        self.assert_positions(grid, [(2, 0, 0), (3.25, 0, 0)])

    def test_hyper_trees(self):
        grid = add_arrays(meshes.make_hyper_trees({1, 2, 3}), "CELL", id=[0] * 9 + [1])
        self.assert_positions(grid, [(0.75, 0.75, 0), (1.5, 0.5, 0)])

    def test_vertices(self):
        self.assert_positions(
            meshes.make_path_graph(3), meshes.make_grid_points(range(3), [0], [0])
        )

    def test_particles_in_joint_bins(self):
        xyz = [*meshes.make_grid_points(range(4), range(4), [0]), (0, 0, 0), (-1e300, 1, 0)]
        cloud = add_arrays(
            meshes.make_unstructured(xyz, []), "POINT", ghosts=[0] * 16 + [DUPLICATE, 0]
        )
        joint = simple.GPUJointHistogram(
            make_source(cloud), XSource="X", YSource="Y", XBinCount=2, YBinCount=2
        )
        joint.XUseCustomBinRanges, joint.XCustomBinRanges = 1, [0, 3]

        def check(device):
            joint.Device = device
            result = Result(joint)
            self.assertEqual(result.values, [4, 4, 4, 4])
            self.assertEqual(result.tuple_counts, {"binned": 16, "underflow": 1})

        self.run_on_each_device(check)

    def test_auto_uses_the_association_of_the_other_arrays(self):
        source = make_source(add_ids(meshes.make_image((3, 3, 1))))
        self.assertEqual(
            Result(simple.GPUHistogram(source, Source="X")).tuple_counts, {"binned": 9}
        )
        weighted = simple.GPUHistogram(source, Source="X", WeightArray=["CELLS", "id"])
        self.assertEqual(Result(weighted).tuple_counts, {"binned": 4})
        weighted.PositionOf = "Points"
        self.assert_update_fails(weighted, "WeightArray", "PositionOf")

    def test_invalid_arguments(self):
        table = make_source(add_arrays(model.vtkTable(), "ROW", id=[1]))
        self.assert_update_fails(simple.GPUHistogram(table, Source="Radius"), "Source", "Radius")
        nan_origin = simple.GPUHistogram(
            make_source(meshes.make_row(id=[1])), Source="X", Origin=[np.nan, 0, 0]
        )
        self.assert_update_fails(nan_origin, "Origin", "nan")
