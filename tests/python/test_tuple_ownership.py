"""All four filters count each sample once. Each sample has a unique id and its own bin."""

import itertools

import meshes
import numpy as np
from meshes import DUPLICATE, HIDDEN_CELL, HIDDEN_POINT, REFINED, add_arrays, add_ids
from paraview import simple
from support import Result, TestCase, copy_arrays, get_output, make_source
from vtkmodules import vtkCommonDataModel as model

BIN_COUNT = 200
EDGES = list(range(BIN_COUNT + 1))
COARSE = [((0, 0, 0), (2, 2, 2))]
ATTRIBUTE_TYPES = {
    "POINTS": "POINT",
    "CELLS": "CELL",
    "ROWS": "ROW",
    "VERTICES": "VERTEX",
    "EDGES": "EDGE",
}


def list_ids_except(count, *missing):
    return [item for item in range(count) if item not in missing]


def iterate_unmasked_leaves(cursor):
    if cursor.IsMasked():
        return
    if cursor.IsLeaf():
        yield cursor.GetGlobalNodeIndex()
        return
    for child in range(cursor.GetNumberOfChildren()):
        cursor.ToChild(child)
        yield from iterate_unmasked_leaves(cursor)
        cursor.ToParent()


def get_ids(leaf, association):
    if not leaf.IsA("vtkHyperTreeGrid"):
        return copy_arrays(leaf.GetAttributes(getattr(leaf, ATTRIBUTE_TYPES[association]))).get(
            "id", []
        )
    nodes, cursor = [], model.vtkHyperTreeGridNonOrientedCursor()
    for tree in range(leaf.GetMaxNumberOfTrees()):
        leaf.InitializeNonOrientedCursor(cursor, tree)
        nodes.extend(iterate_unmasked_leaves(cursor))
    return copy_arrays(leaf.GetCellData())["id"][sorted(nodes)]


class OwnershipTestCase(TestCase):
    def assert_counted(self, data, association, ids, skipped=0, **settings):
        source = make_source(data)
        array = [association, "id"]
        single = {"SelectInputArray": array, "Binning": "Edges", "BinEdges": EDGES}
        joint = {"XArray": array, "XBinning": "Edges", "XBinEdges": EDGES}
        histograms = [
            simple.GPUHistogram(source, **single, **settings),
            simple.GPUHistogramOverTime(source, **single, **settings),
            simple.GPUJointHistogram(source, **joint, YArray=array, YBinCount=1, **settings),
        ]
        extract = simple.GPUExtractBins(Input=source, Histogram=histograms[0], Bins=EDGES[:-1])
        tuple_counts = {"binned": len(ids), "skipped": skipped}

        def check(device):
            for histogram in histograms:
                histogram.Device = device
                result = Result(histogram)
                self.assertEqual(np.repeat(range(BIN_COUNT), result.values).tolist(), sorted(ids))
                self.assertEqual(
                    result.tuple_counts, {name: n for name, n in tuple_counts.items() if n}
                )
            extract.Device = device
            found = [
                item
                for leaf in meshes.get_leaves(get_output(extract))
                for item in get_ids(leaf, association)
            ]
            self.assertEqual(found, ids)

        self.run_on_each_device(check)


class GhostTest(OwnershipTestCase):
    def test_points(self):
        ghosts = [0, DUPLICATE, HIDDEN_POINT, DUPLICATE | HIDDEN_POINT, 0]
        grid = add_ids(meshes.make_image((5, 1, 1)), "POINT", ghosts=ghosts)
        self.assert_counted(grid, "POINTS", [0, 4], skipped=1)

    def test_cells_with_ghost_flags_that_do_not_hide_them(self):
        ghosts = [0, DUPLICATE, 2, 4, REFINED, 16, HIDDEN_CELL, HIDDEN_CELL | DUPLICATE]
        grid = add_ids(meshes.make_image((3, 3, 3)), "CELL", ghosts=ghosts)
        self.assert_counted(grid, "CELLS", [0, 2, 3, 5], skipped=2)

    def test_a_masked_duplicate_is_neither_binned_nor_skipped(self):
        grid = meshes.make_row(keep=[0.0, -0.0, 1e-320, np.nan])
        add_ids(grid, "POINT", ghosts=[DUPLICATE, 0, 0, 0])
        self.assert_counted(grid, "POINTS", [2, 3], skipped=1, MaskArray=["POINTS", "keep"])

    def test_a_blanked_point_hides_its_cells(self):
        for grid in (
            meshes.make_curvilinear(range(4), range(3), [0]),
            meshes.make_image((4, 1, 3), kind=model.vtkUniformGrid),
        ):
            add_ids(grid)
            grid.BlankPoint(1)
            grid.BlankCell(5)
            self.assert_counted(grid, "CELLS", [2, 3, 4], skipped=3)
            self.assert_counted(grid, "POINTS", list_ids_except(12, 1), skipped=1)


class InvalidPointTest(OwnershipTestCase):
    def test_points_cells_and_rows(self):
        valid = np.int8([1, 0, 1])
        for data, association in (
            (meshes.make_image((3, 1, 1)), "POINTS"),
            (meshes.make_image((4, 1, 1)), "CELLS"),
            (model.vtkTable(), "ROWS"),
        ):
            add_arrays(data, ATTRIBUTE_TYPES[association], id=[0, 1, 2], vtkValidPointMask=valid)
            self.assert_counted(data, association, [0, 2], skipped=1)

    def test_cells_whose_values_are_averaged_with_an_invalid_point(self):
        grid = meshes.make_row(v=[2.0, 2, 2, 0], vtkValidPointMask=np.int8([1, 1, 1, 0]))
        histogram = simple.GPUHistogram(make_source(grid), SelectInputArray=["CELLS", "v"])
        self.assert_tuple_counts(histogram, {"binned": 2, "skipped": 1})

    def test_probe_filters(self):
        """Each filter samples x = -1.5, -0.5, ..., 5.5 in a source that spans 0 to 4."""
        source = make_source(add_arrays(meshes.make_image((5, 2, 2)), "POINT", v=np.full(20, 7.0)))
        line = {"Point1": [-1.5, 0.5, 0.5], "Point2": [5.5, 0.5, 0.5], "Resolution": 7}
        probe = simple.ProbeLocation(source)
        probe.ProbeType.Center = line["Point1"]
        to_image = simple.ResampleToImage(
            source,
            UseInputBounds=0,
            SamplingDimensions=[8, 2, 2],
            SamplingBounds=[-1.5, 5.5, 0.25, 0.75, 0.25, 0.75],
        )
        to_line = simple.ResampleWithDataset(
            SourceDataArrays=source, DestinationMesh=simple.Line(**line)
        )
        plot = simple.PlotOverLine(source, SamplingPattern="Sample Uniformly", **line)
        for sampled, expected in (
            (to_line, {"binned": 4, "skipped": 4}),
            (plot, {"binned": 4, "skipped": 4}),
            (to_image, {"binned": 16, "skipped": 16}),
            (probe, {"skipped": 1}),
        ):
            with self.subTest(filter=sampled.GetXMLName()):
                histogram = simple.GPUHistogram(sampled, SelectInputArray=["POINTS", "v"])
                self.assert_tuple_counts(histogram, expected)

    def assert_tuple_counts(self, histogram, expected):
        def check(device):
            histogram.Device = device
            self.assertEqual(Result(histogram).tuple_counts, expected)

        self.run_on_each_device(check)


class AmrTest(OwnershipTestCase):
    FINE = [((0, 0, 0), (2, 2, 2))]

    def test_unmarked(self):
        self.assert_counted(
            meshes.make_amr(COARSE, self.FINE), "CELLS", list_ids_except(16, 0), skipped=1
        )

    def test_marked(self):
        dataset = meshes.make_amr(COARSE, self.FINE)
        add_arrays(meshes.get_leaves(dataset)[0], "CELL", ghosts=[REFINED] + [0] * 7)
        self.assert_counted(dataset, "CELLS", list_ids_except(16, 0), skipped=1)

    def test_marked_for_a_level_that_is_not_loaded(self):
        dataset = meshes.make_amr(COARSE, self.FINE, loaded=lambda level, _: level == 0)
        add_arrays(meshes.get_leaves(dataset)[0], "CELL", ghosts=[REFINED] + [0] * 7)
        self.assert_counted(dataset, "CELLS", list_ids_except(8))

    def test_three_levels_and_a_block_that_spans_two_parents(self):
        coarse = [((0, 0, 0), (2, 1, 1)), ((2, 0, 0), (2, 1, 1))]
        dataset = meshes.make_amr(coarse, [((2, 0, 0), (4, 2, 2))], [((6, 2, 2), (2, 2, 2))])
        self.assert_counted(dataset, "CELLS", list_ids_except(28, 1, 2, 4 + 13), skipped=3)

    def test_flat(self):
        dataset = meshes.make_amr([((0, 0, 0), (2, 2, 0))], [((2, 0, 0), (2, 2, 0))])
        self.assert_counted(dataset, "CELLS", list_ids_except(8, 1), skipped=1)

    def test_ghost_layers_do_not_blank_coarse_cells(self):
        dataset = meshes.make_amr(COARSE, [((0, 0, 0), (4, 2, 2))])
        add_arrays(meshes.get_leaves(dataset)[1], "CELL", ghosts=[0, 0, DUPLICATE, DUPLICATE] * 4)
        fine = [8 + item for item in range(16) if item % 4 < 2]
        self.assert_counted(dataset, "CELLS", list_ids_except(8, 0) + fine, skipped=1)


class HyperTreeTest(OwnershipTestCase):
    def test_leaves(self):
        self.assert_counted(
            meshes.make_hyper_trees(), "CELLS", list_ids_except(10, 0, 1), skipped=2
        )

    def test_masked_leaves(self):
        self.assert_counted(meshes.make_hyper_trees({6, 9}), "CELLS", [2, 3, 4, 5, 7, 8], skipped=4)

    def test_a_masked_parent_hides_its_children(self):
        self.assert_counted(meshes.make_hyper_trees({1}), "CELLS", [2, 3, 4, 9], skipped=6)


class CompositeTest(OwnershipTestCase):
    @staticmethod
    def make_halves():
        """Returns the partitions with extents 0 to 2 and 2 to 4 of a one-dimensional image."""
        left, right = meshes.make_row(id=[0, 1, 2]), meshes.make_row(id=[2, 3, 4])
        right.SetExtent(2, 4, 0, 0, 0, 0)
        return left, right

    def test_partial_arrays_of_mixed_types(self):
        dataset = meshes.make_collection(
            [
                meshes.make_row(id=np.uint8([0, 1]), w=[1, 1]),
                meshes.make_row(other=[2, 3], w=[1, 1]),
            ],
            [],
            [meshes.make_row(id=[4.5, 5.5]), meshes.make_row(id=np.float32([6, 7]), w=[1, 0])],
        )
        self.assert_counted(dataset, "POINTS", [0, 1, 6], skipped=3, MaskArray=["POINTS", "w"])

    def test_a_block_without_the_weight_is_skipped(self):
        dataset = meshes.make_multiblock(
            meshes.make_row(id=[0, 1, 2]), meshes.make_row(id=[3, 4], w=[1, 1])
        )
        self.assert_counted(dataset, "POINTS", [3, 4], skipped=3, WeightArray=["POINTS", "w"])

    def test_a_shared_point_counts_in_the_partition_that_has_the_mask(self):
        left, right = self.make_halves()
        dataset = meshes.make_collection([left, add_arrays(right, "POINT", w=[1, 1, 1])])
        self.assert_counted(dataset, "POINTS", [2, 3, 4], skipped=2, MaskArray=["POINTS", "w"])

    def test_adjacent_blocks_are_separate_samples(self):
        left, right = self.make_halves()
        for dataset in (
            meshes.make_multiblock(left, None, right),
            meshes.make_collection([left], [right]),
        ):
            self.assert_counted(dataset, "POINTS", [0, 1, 2, 2, 3, 4])

    def test_partitions_of_one_block_share_their_points(self):
        self.assert_counted(meshes.make_collection(self.make_halves()), "POINTS", [0, 1, 2, 3, 4])

    def test_coincident_partitions_are_separate_samples(self):
        def line():
            return add_ids(
                meshes.make_unstructured(np.eye(3)[:2], [(model.VTK_LINE, [0, 1])]), "POINT"
            )

        dataset = meshes.make_collection(
            [line(), line()], [meshes.make_row(id=[2]), meshes.make_row(id=[3, 4])]
        )
        self.assert_counted(dataset, "POINTS", [0, 1, 0, 1, 2, 3, 4])

    def test_a_table_among_meshes(self):
        table = add_arrays(model.vtkTable(), "ROW", id=[3, 4])
        dataset = meshes.make_multiblock(meshes.make_row(id=[1]), meshes.make_multiblock(table))
        self.assert_counted(dataset, "ROWS", [3, 4])
        self.assert_counted(dataset, "POINTS", [1])


class PartitionTest(OwnershipTestCase):
    """Points are numbered across the partitions, so the expected ids identify each duplicate."""

    def assert_unique_points_count(self, *partitions):
        first_id_by_point, ids = {}, itertools.count()
        for partition in partitions:
            points = [partition.GetPoint(i) for i in range(partition.GetNumberOfPoints())]
            point_ids = [first_id_by_point.setdefault(point, next(ids)) for point in points]
            add_arrays(partition, "POINT", id=point_ids)
        expected = list(first_id_by_point.values())
        self.assert_counted(meshes.make_collection(partitions), "POINTS", expected)

    def test_overlapping_extents(self):
        for build in (meshes.make_rectilinear, meshes.make_curvilinear):
            for x in ([100.0, 101, 102], [1.0, 2, 3], [1.0, 2.5, 3], [2.0, 3, 4]):
                with self.subTest(build=build.__name__, x=x):
                    second = build(x, [0.0, 1], [0.0, 1])
                    second.SetExtent(1, 3, 0, 1, 0, 1)
                    first = build([0.0, 1, 2], [0.0, 1], [0.0, 1])
                    self.assert_unique_points_count(first, second)

    def test_images_with_different_origins_spacings_or_directions(self):
        for setter, value in (
            ("SetOrigin", [100, 0, 0]),
            ("SetOrigin", [1, 0, 0]),
            ("SetSpacing", [2, 1, 1]),
            ("SetDirectionMatrix", [0, -1, 0, 1, 0, 0, 0, 0, 1]),
        ):
            with self.subTest(setter=setter, value=value):
                second = meshes.make_image((3, 2, 2))
                second.SetExtent(1, 3, 0, 1, 0, 1)
                getattr(second, setter)(value)
                self.assert_unique_points_count(meshes.make_image((3, 2, 2)), second)

    def test_global_ids_that_collide_at_different_coordinates(self):
        def make_line(x, global_ids):
            line = meshes.make_unstructured(
                meshes.make_grid_points(x, [0], [0]), [(model.VTK_LINE, [0, 1])]
            )
            line.GetPointData().SetGlobalIds(meshes.make_array(global_ids, "global"))
            return line

        self.assert_unique_points_count(make_line([0, 1], [0, 1]), make_line([1, 2], [1, 0]))

    def test_coincident_particles(self):
        for second_x, second_ids, expected in (
            ([0, 1, 2], [3, 4, 5], [0, 1, 2, 3, 4, 5]),
            ([9, 2, 1], [3, 4, 5], [0, 1, 2, 3, 4, 5]),
            ([9, 2, 1], [3, 2, 5], [0, 1, 2, 3, 2, 5]),
            ([9, 2, 1], [3, 2, 1], [0, 1, 2, 3]),
        ):
            with self.subTest(x=second_x, ids=second_ids):
                first = meshes.make_particles([0, 1, 2], id=[0, 1, 2])
                second = meshes.make_particles(second_x, id=second_ids)
                self.assert_counted(meshes.make_collection([first, second]), "POINTS", expected)

    def test_few_duplicates_among_many_mixed_particles(self):
        random = np.random.default_rng(5)
        x = random.integers(0, 2**22, 200_000).astype(float)
        partitions = [random.permutation(np.unique(part)) for part in np.split(x, 100)]
        data = meshes.make_collection([meshes.make_particles(part, v=part) for part in partitions])
        histogram = simple.GPUHistogram(make_source(data), SelectInputArray=["POINTS", "v"])

        def check(device):
            histogram.Device = device
            self.assert_array_equal(Result(histogram).values, np.histogram(np.unique(x))[0])

        self.run_on_each_device(check)


class GraphTest(OwnershipTestCase):
    def test_vertices(self):
        self.assert_counted(meshes.make_path_graph(4), "VERTICES", [0, 1, 2, 3])

    def test_edges(self):
        graph = add_arrays(meshes.make_path_graph(4), "EDGE", keep=[1, 0, 1])
        self.assert_counted(graph, "EDGES", [0, 2], skipped=1, MaskArray=["EDGES", "keep"])
