"""A small data set, partitioned over the ranks. Each factory returns the piece of one rank.

The points have the arrays "v" and "w", and the cells "c".
"""

import itertools

import meshes
import numpy as np
from meshes import DUPLICATE, HIDDEN_CELL, add_arrays
from vtkmodules import vtkCommonDataModel as model

CELLS = (7, 4, 3)
POINTS = tuple(count + 1 for count in CELLS)
_random = np.random.default_rng(3)
AXIS_COORDINATES = [np.cumsum(_random.uniform(0.5, 2, count)) for count in POINTS]
JITTER = _random.uniform(-0.1, 0.1, (np.prod(POINTS), 3))
V, W = _random.normal(size=np.prod(POINTS)), 10 ** _random.uniform(-20, 20, np.prod(POINTS))
C = _random.normal(size=np.prod(CELLS))
BLANKED = _random.random(np.prod(CELLS)) < 0.3
OWNER = _random.integers(0, 30, np.prod(CELLS))


def _compute_ids(size, ranges):
    return np.ravel_multi_index(meshes.make_grid_points(*ranges).T, size, order="F")


def _add_arrays(data, points, cells):
    add_arrays(data, "POINT", v=V[points], w=W[points]).GetPointData().SetActiveScalars("v")
    return add_arrays(data, "CELL", c=C[cells])


def _compute_extent(part, parts):
    """Returns the cell index ranges of a partition. Adjacent slabs form T-junctions."""
    slabs = (parts + 1) // 2
    boundaries = np.linspace(0, CELLS[0], slabs + 1).astype(int)
    slab, side = divmod(part, 2)
    is_split = 2 * slab + 1 < parts
    y = [(0, 1 + slab), (1 + slab, CELLS[1])][side] if is_split else (0, CELLS[1])
    return [boundaries[slab : slab + 2], y, (0, CELLS[2])]


def _make_grid(build, part, parts, ghost_layers=0, blanked=False):
    owned = _compute_extent(part, parts)
    box = [
        (max(low - ghost_layers, 0), min(high + ghost_layers, count))
        for (low, high), count in zip(owned, CELLS, strict=True)
    ]
    grid = build(
        *[
            coordinates[low : high + 1]
            for coordinates, (low, high) in zip(AXIS_COORDINATES, box, strict=True)
        ]
    )
    grid.SetExtent(*np.ravel(box))
    cells = _compute_ids(CELLS, [range(*bounds) for bounds in box])
    if ghost_layers or blanked:
        is_duplicate = ~np.isin(cells, _compute_ids(CELLS, [range(*bounds) for bounds in owned]))
        add_arrays(
            grid, "CELL", ghosts=is_duplicate * DUPLICATE | (BLANKED[cells] & blanked) * HIDDEN_CELL
        )
    return _add_arrays(
        grid, _compute_ids(POINTS, [range(low, high + 1) for low, high in box]), cells
    )


def make_rectilinear(rank, rank_count):
    return _make_grid(meshes.make_rectilinear, rank, rank_count)


def make_rectilinear_with_ghost_cells(rank, rank_count):
    return _make_grid(meshes.make_rectilinear, rank, rank_count, ghost_layers=1)


def make_blanked(rank, rank_count):
    return _make_grid(meshes.make_rectilinear, rank, rank_count, blanked=True)


def make_blanked_image(rank, rank_count):
    def build(*coordinates):
        return meshes.make_image(map(len, coordinates), spacing=(0.1, 0.7, 1.3))

    return _make_grid(build, rank, rank_count, blanked=True)


def make_curvilinear(rank, rank_count):
    return _make_grid(meshes.make_curvilinear, rank, rank_count)


def make_zero_based_extents(rank, rank_count):
    grid = make_curvilinear(rank, rank_count)
    low = np.repeat(grid.GetExtent()[::2], 2)
    grid.SetExtent(*(grid.GetExtent() - low))
    return grid


def _make_hexahedra(cells):
    first = np.transpose(np.unravel_index(cells, CELLS, order="F"))
    corners = first[:, None] + meshes.HEXAHEDRON_CORNERS
    ids = np.ravel_multi_index(corners.reshape(-1, 3).T, POINTS, order="F")
    points, local = np.unique(ids, return_inverse=True)
    mesh = meshes.make_unstructured(
        (meshes.make_grid_points(*AXIS_COORDINATES) + JITTER)[points],
        [(model.VTK_HEXAHEDRON, item) for item in local.reshape(-1, 8)],
    )
    return _add_arrays(mesh, points, cells), points


def make_scattered(rank, rank_count):
    """Warped cells, assigned to ranks at random."""
    return _make_hexahedra(np.flatnonzero(OWNER % rank_count == rank))[0]


def make_with_global_ids(rank, rank_count):
    """All points coincide, and the global ids are not representable as doubles."""
    mesh, points = _make_hexahedra(np.flatnonzero(OWNER % rank_count == rank))
    mesh.SetPoints(meshes.make_points(np.zeros((len(points), 3))))
    mesh.GetPointData().SetGlobalIds(meshes.make_array(points + 2**60, "ids"))
    return mesh


def make_partially_marked_duplicates(rank, rank_count):
    """Rank 0 marks the points that it shares with rank 1 as duplicates."""
    mesh, points = _make_hexahedra(np.flatnonzero(OWNER % rank_count == rank))
    others = (
        _make_hexahedra(np.flatnonzero(OWNER % rank_count == 1))[1]
        if rank == 0 < rank_count - 1
        else []
    )
    return add_arrays(mesh, "POINT", ghosts=np.isin(points, others) * DUPLICATE)


def make_on_last_rank(rank, rank_count):
    return make_scattered(0, 1) if rank == rank_count - 1 else None


def make_partitions(rank, rank_count):
    """Two coincident blocks, each in four partitions."""
    owned = range(rank, 4, rank_count)
    return meshes.make_collection(
        [_make_grid(meshes.make_rectilinear, part, 4) for part in owned],
        [_make_hexahedra(np.flatnonzero(part == OWNER * 4 // 30))[0] for part in owned],
    )


def make_distant_grids(rank, rank_count):
    """Two partitions of 10^3 points, 100 units apart, whose extents start at 0 and at 1."""
    grids = []
    for index in range(rank, 2, rank_count):
        grid = meshes.make_curvilinear(np.arange(10) + 100 * index, range(10), range(10))
        grid.SetExtent(index, index + 9, 0, 9, 0, 9)
        grids.append(add_arrays(grid, "POINT", v=np.arange(1000)))
    return meshes.make_collection(grids)


def make_coincident_particles(rank, rank_count):
    """Three partitions with the same 50 positions, in different orders, and different values."""
    return meshes.make_collection(
        [
            meshes.make_particles(np.roll(np.arange(50), index), v=np.full(50, index))
            for index in range(rank, 3, rank_count)
        ]
    )


def make_separate_blocks(rank, rank_count):
    """Four adjacent 3D blocks, and a 2D block, which has no cell size in a 3D input."""
    blocks = [_make_grid(meshes.make_rectilinear, part, 4) for part in range(4)]
    blocks.append(_add_arrays(meshes.make_image((2, 2, 1)), range(4), [0]))
    return meshes.make_multiblock(
        *[b if i % rank_count == rank else None for i, b in enumerate(blocks)]
    )


def make_amr(rank, rank_count):
    """Three levels, with each block on a different rank from its parent."""
    block_counter = itertools.count()
    return meshes.make_amr(
        [((0, 0, 0), (2, 2, 2))],
        [((0, 0, 0), (2, 2, 2)), ((2, 2, 2), (2, 2, 2))],
        [((0, 0, 0), (2, 2, 2))],
        loaded=lambda level, index: next(block_counter) % rank_count == rank,
    )


def make_replicated_amr(_rank, _ranks):
    return make_amr(0, 1)


def make_with_partial_array(rank, rank_count):
    """Only the second of two partitions has the array "part", so it owns the shared points."""
    grids = [_make_grid(meshes.make_curvilinear, part, 2) for part in range(2)]
    add_arrays(grids[1], "POINT", part=np.arange(grids[1].GetNumberOfPoints()))
    return meshes.make_collection(grids[rank::rank_count])


def make_with_field_data(rank, rank_count):
    return add_arrays(make_rectilinear(rank, rank_count), "FIELD", f=[1.0, 2, 2])


def make_invalid_on_last_rank(rank, rank_count):
    """On the last rank, the array "odd" has two components."""
    grid = make_rectilinear(rank, rank_count)
    return add_arrays(
        grid, "POINT", odd=np.ones((grid.GetNumberOfPoints(), 1 + (rank == rank_count - 1)))
    )
