"""Factories for small VTK data objects. They need neither ParaView nor the plugin."""

import itertools

import numpy as np
from vtkmodules import vtkCommonDataModel as model
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkBitArray, vtkPoints

DUPLICATE, HIDDEN_POINT, REFINED, HIDDEN_CELL = 1, 2, 8, 32
HEXAHEDRON_CORNERS = [(x, y, z) for z in (0, 1) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))]


def make_array(values, name=None):
    array = numpy_to_vtk(np.ascontiguousarray(values), deep=True)
    array.SetName(name)
    return array


def add_arrays(data, kind, ghosts=None, **arrays):
    """Adds arrays to the "POINT", "CELL", "FIELD", "ROW", "VERTEX" or "EDGE" data."""
    if ghosts is not None:
        arrays["vtkGhostType"] = np.array(ghosts, np.uint8)
    for name, values in arrays.items():
        data.GetAttributesAsFieldData(getattr(data, kind)).AddArray(make_array(values, name))
    return data


def add_ids(data, *kinds, **extra_arrays):
    """Adds the index array "id" to each association in `kinds` (default: points and cells)."""
    for kind in kinds or ("POINT", "CELL"):
        add_arrays(
            data, kind, id=np.arange(data.GetNumberOfElements(getattr(data, kind))), **extra_arrays
        )
    return data


def make_points(xyz):
    points = vtkPoints()
    points.SetData(make_array(np.array(xyz, float).reshape(-1, 3)))
    return points


def make_grid_points(x, y, z):
    """Returns the point coordinates of a grid, with x varying fastest."""
    return np.array([point[::-1] for point in itertools.product(z, y, x)])


def make_image(dimensions, origin=(0, 0, 0), spacing=(1, 1, 1), kind=model.vtkImageData):
    grid = kind()
    grid.SetDimensions(*dimensions)
    grid.SetOrigin(*origin)
    grid.SetSpacing(*spacing)
    return grid


def make_row(**arrays):
    """Returns a one-dimensional image with the point arrays `arrays`."""
    return add_arrays(make_image((len(next(iter(arrays.values()))), 1, 1)), "POINT", **arrays)


def make_rectilinear(x, y, z):
    grid = model.vtkRectilinearGrid()
    grid.SetDimensions(len(x), len(y), len(z))
    grid.SetXCoordinates(make_array(x))
    grid.SetYCoordinates(make_array(y))
    grid.SetZCoordinates(make_array(z))
    return grid


def make_curvilinear(x, y, z):
    grid = model.vtkStructuredGrid()
    grid.SetDimensions(len(x), len(y), len(z))
    grid.SetPoints(make_points(make_grid_points(x, y, z)))
    return grid


def make_unstructured(xyz, cells):
    """Each element of `cells` is a (cell type, point ids) pair."""
    grid = model.vtkUnstructuredGrid()
    grid.SetPoints(make_points(xyz))
    grid.Allocate(1)
    for kind, ids in cells:
        grid.InsertNextCell(kind, len(ids), [int(item) for item in ids])
    return grid


def make_particles(x, **arrays):
    """Points on the x axis, without cells."""
    xyz = np.column_stack([x, np.zeros((len(x), 2))])
    return add_arrays(make_unstructured(xyz, []), "POINT", **arrays)


def make_multiblock(*blocks):
    dataset = model.vtkMultiBlockDataSet()
    dataset.SetNumberOfBlocks(len(blocks))
    for index, block in enumerate(blocks):
        dataset.SetBlock(index, block)
    return dataset


def make_collection(*blocks):
    """Each block is a list of partitions."""
    dataset = model.vtkPartitionedDataSetCollection()
    dataset.SetNumberOfPartitionedDataSets(len(blocks))
    for index, partitions in enumerate(blocks):
        for partition_index, partition in enumerate(partitions):
            dataset.SetPartition(index, partition_index, partition)
    return dataset


def make_amr(*levels, loaded=lambda level, index: True):
    """Each level lists its blocks as (first cell, cell counts); level n has cells 2^-n wide.

    The cells of all the blocks, loaded or not, are numbered in the array "id".
    """
    dataset = model.vtkOverlappingAMR()
    counts = [len(blocks) for blocks in levels]
    if hasattr(model, "vtkAMRDataObject"):
        dataset.Initialize(counts)
    else:
        dataset.Initialize(len(counts), counts)
    dataset.SetOrigin([0, 0, 0])
    first_id = 0
    for level, blocks in enumerate(levels):
        width = 0.5**level
        dataset.SetSpacing(level, [width] * 3)
        for index, (low, cells) in enumerate(blocks):
            low, cells = np.array(low), np.array(cells)
            box = model.vtkAMRBox(low.tolist(), (low + cells - 1).tolist())
            dataset.SetAMRBox(level, index, box)
            grid = make_image(cells + 1, low * width, [width] * 3, model.vtkUniformGrid)
            add_arrays(grid, "CELL", id=first_id + np.arange(grid.GetNumberOfCells()))
            first_id += grid.GetNumberOfCells()
            if loaded(level, index):
                dataset.SetDataSet(level, index, grid)
    return dataset


def make_hyper_trees(masked=()):
    """Two unit squares side by side, as nodes 0 and 9. Nodes 1 to 4 split 0, and 5 to 8 split 1."""
    grid = model.vtkHyperTreeGrid()
    grid.SetDimensions(3, 2, 1)
    grid.SetBranchFactor(2)
    grid.SetXCoordinates(make_array([0.0, 1, 2]))
    grid.SetYCoordinates(make_array([0.0, 1]))
    grid.SetZCoordinates(make_array([0.0]))
    cursor = model.vtkHyperTreeGridNonOrientedCursor()
    grid.InitializeNonOrientedCursor(cursor, 0, True)
    cursor.SetGlobalIndexStart(0)
    cursor.SubdivideLeaf()
    cursor.ToChild(0)
    cursor.SubdivideLeaf()
    grid.InitializeNonOrientedCursor(cursor, 1, True)
    cursor.SetGlobalIndexStart(9)
    mask = vtkBitArray()
    for node in range(10):
        mask.InsertNextValue(int(node in masked))
    grid.SetMask(mask)
    return add_arrays(grid, "CELL", id=np.arange(10))


def make_path_graph(count):
    """Vertex i is at (i, 0, 0). Vertices and edges are numbered in the array "id"."""
    graph = model.vtkMutableUndirectedGraph()
    graph.SetNumberOfVertices(count)
    for vertex in range(1, count):
        graph.AddEdge(vertex - 1, vertex)
    graph.SetPoints(make_points(make_grid_points(range(count), [0], [0])))
    add_arrays(graph, "VERTEX", id=np.arange(count))
    return add_arrays(graph, "EDGE", id=np.arange(count - 1))


def get_leaves(data):
    if not data.IsA("vtkCompositeDataSet"):
        return [data]
    found, item = [], data.NewIterator()
    item.InitTraversal()
    while not item.IsDoneWithTraversal():
        found.append(item.GetCurrentDataObject())
        item.GoToNextItem()
    return found
