"""Histograms of data that is distributed over MPI ranks. run_scenarios.py runs them."""

from pathlib import Path

from paraview import servermanager, simple
from support import capture_messages, copy_arrays

DIRECTORIES = [str(Path(__file__).resolve().parents[1] / name) for name in ("mpi", "python")]
PROCESS = servermanager.vtkProcessModule.GetProcessModule()
RANK = PROCESS.GetPartitionId()
IS_SYMMETRIC = PROCESS.GetSymmetricMPIMode()
DEVICE = "OpenGL" if IS_SYMMETRIC and RANK % 2 == 0 else "CPU"
PIECE_SCRIPT = """
import sys
sys.path[:0] = {directories}
import meshes, pieces
from vtkmodules.vtkParallelCore import vtkMultiProcessController
world = vtkMultiProcessController.GetGlobalController()
piece = pieces.{name}(world.GetLocalProcessId(), world.GetNumberOfProcesses())
is_whole = piece is not None and piece.IsA("vtkCompositeDataSet")
self.GetOutputDataObject(0).ShallowCopy(piece if is_whole else meshes.make_multiblock(piece))
"""
TWO_TIME_STEPS = """
keys, info = self.GetExecutive(), self.GetOutputInformation(0)
info.Set(self.CAN_HANDLE_PIECE_REQUEST(), 1)
info.Set(keys.TIME_STEPS(), [0.0, 1.0], 2)
info.Set(keys.TIME_RANGE(), [0.0, 1.0], 2)
"""
AMR, COLLECTION = "vtkHierarchicalBoxDataSet", "vtkPartitionedDataSetCollection"
results = {}


def make_source(name, kind="vtkMultiblockDataSet"):
    return simple.ProgrammableSource(
        OutputDataSetType=kind,
        Script=PIECE_SCRIPT.format(directories=DIRECTORIES, name=name),
        ScriptRequestInformation=TWO_TIME_STEPS,
    )


def record_result(name, histogram):
    with capture_messages() as log:
        histogram.UpdatePipeline()
    table = (
        servermanager.Fetch(histogram, 0)
        if servermanager.ActiveConnection.IsRemote()
        else histogram.GetClientSideObject().GetOutputDataObject(0)
    )
    results[name] = {
        **copy_arrays(table.GetRowData()),
        **copy_arrays(table.GetFieldData()),
        "rows": histogram.GetDataInformation().GetNumberOfRows(),
        "errors": len(log.errors),
        "warnings": len(log.warnings),
    }


def run_filter(name, source, array, filter_name="GPUHistogram", **settings):
    array_property = {"XArray" if "Joint" in filter_name else "SelectInputArray": array}
    proxy = getattr(simple, filter_name)(source, Device=DEVICE, **array_property, **settings)
    record_result(name, proxy)
    return proxy


def record_counts_and_sizes(name, source, points, cells):
    """Records counts, cell-size weights and radii for a point array and a cell array."""
    for array in (points, cells):
        statistic_settings = {"Percentiles": [1, 50, 99.5], "StatisticArrays": [array[1]]}
        proxy = run_filter(f"{name} {array[0]}", source, array, **statistic_settings)
        proxy.WeightByCellSize = 1
        record_result(f"{name} {array[0]} sizes", proxy)
        proxy.Source, proxy.PositionOf = "Radius", array[0].title()
        record_result(f"{name} {array[0]} radii", proxy)


def run_other_filters(name, source, array):
    run_filter(f"{name} over time", source, array, "GPUHistogramOverTime")
    pooled = run_filter(
        f"{name} pooled", source, array, AllTimeSteps=1, CacheTimeSteps=1, DeviceMemoryLimit=50
    )
    for count, percentiles in ((4, []), (5, [50]), (6, [50])):
        pooled.BinCount, pooled.Percentiles = count, percentiles
        record_result(f"{name} pooled in {count}", pooled)
    joint = run_filter(f"{name} joint", source, array, "GPUJointHistogram", YSource="X")
    extract = simple.GPUExtractBins(Input=source, Histogram=joint, Bins=list(range(7, 3000)))
    extract.Device = DEVICE
    extract.UpdatePipeline()
    information = extract.GetDataInformation()
    count = (
        information.GetNumberOfPoints() if array[0] == "POINTS" else information.GetNumberOfCells()
    )
    results[f"{name} extracted"] = {"count": count}


def run_paraview_sources():
    def add_cell_data(source):
        return simple.PointDatatoCellData(source, PassPointData=1)

    points, cells = ["POINTS", "RTData"], ["CELLS", "RTData"]
    wavelet = add_cell_data(simple.Wavelet())
    record_counts_and_sizes("wavelet", wavelet, points, cells)
    run_other_filters("wavelet", wavelet, points)
    ghost_cells = getattr(simple, "GhostCells", None) or simple.GhostCellsGenerator
    record_counts_and_sizes(
        "ghosted wavelet", ghost_cells(wavelet, BuildIfRequired=0), points, cells
    )
    unstructured = simple.AppendDatasets(wavelet)
    record_counts_and_sizes("unstructured wavelet", unstructured, points, cells)
    record_counts_and_sizes(
        "ghosted unstructured", ghost_cells(unstructured, BuildIfRequired=0), points, cells
    )
    # Not RedistributeDataSet, which loses cells with the expat of Debian 12's updates.
    record_counts_and_sizes("redistributed", simple.D3(unstructured), points, cells)
    run_filter("sphere", simple.Sphere(), ["POINTS", "Normals"], Component=2)
    run_filter("one cell", simple.Wavelet(WholeExtent=[0, 1, 0, 1, 0, 1]), points)


def run_custom_sources():
    points, cells = ["POINTS", "v"], ["CELLS", "c"]
    for name in (
        "rectilinear",
        "rectilinear_with_ghost_cells",
        "blanked",
        "blanked_image",
        "curvilinear",
        "zero_based_extents",
        "scattered",
        "partially_marked_duplicates",
        "on_last_rank",
        "separate_blocks",
    ):
        record_counts_and_sizes(name, make_source(f"make_{name}"), points, cells)
    record_counts_and_sizes("partitions", make_source("make_partitions", COLLECTION), points, cells)
    partial = make_source("make_with_partial_array", COLLECTION)
    run_filter("whole array", partial, points)
    run_filter("partial array", partial, ["POINTS", "part"])
    run_filter("partial weight", partial, points, WeightArray=["POINTS", "part"])
    run_filter("distant grids", make_source("make_distant_grids", COLLECTION), points)
    run_filter("coincident particles", make_source("make_coincident_particles", COLLECTION), points)
    run_filter("converted", make_source("make_on_last_rank"), ["CELLS", "v"])
    run_filter("global ids", make_source("make_with_global_ids"), points)
    run_filter("field data", make_source("make_with_field_data"), ["FIELD", "f"])
    single_rank_source = make_source("make_on_last_rank")
    averaged = run_filter("averages", single_rank_source, ["POINTS", "w"], CalculateAverages=1)
    averaged.SelectInputArray = ["POINTS", ""]
    record_result("active scalars", averaged)
    wide = {"UseCustomBinRanges": 1, "CustomBinRanges": [-30, 10], "BinCount": 2}
    run_filter("empty first bin", single_rank_source, points, CalculateAverages=1, **wide)
    run_filter("typo", single_rank_source, ["POINTS", "typo"])
    scattered = make_source("make_scattered")
    weighted = run_filter("weighted", scattered, points, WeightArray=["POINTS", "w"])
    weighted.BinCount, weighted.Percentiles = 3, [50]
    record_result("weighted again", weighted)
    # In symmetric mode every rank must change a property, or only some ranks update.
    weighted.Device, weighted.BinCount = "OpenGL", 4
    record_result("on the gpu", weighted)
    run_other_filters("scattered points", scattered, points)
    run_other_filters("scattered cells", scattered, cells)
    amr = make_source("make_amr", AMR)
    run_filter("amr", amr, ["CELLS", "id"], WeightByCellSize=1)
    run_filter("amr everywhere", make_source("make_replicated_amr", AMR), ["CELLS", "id"])
    run_other_filters("amr", amr, ["CELLS", "id"])


def run_error_on_one_rank():
    source = make_source("make_invalid_on_last_rank")
    proxy = run_filter("invalid weight", source, ["POINTS", "v"], WeightArray=["POINTS", "odd"])
    proxy.WeightArray = ["POINTS", "w"]
    record_result("after the error", proxy)
    if IS_SYMMETRIC and RANK == 1:
        source.GetClientSideObject().GetOutputDataObject(0).GetBlock(0).Modified()
    proxy.BinCount = 4
    record_result("after an edit on one rank", proxy)


def run_time_series_edit_on_one_rank():
    source = make_source("make_scattered")
    proxy = run_filter(
        "series", source, ["POINTS", "v"], AllTimeSteps=1, CacheTimeSteps=1, DeviceMemoryLimit=50
    )
    proxy.Device = "OpenGL"
    for count in (3, 4, 5):
        if IS_SYMMETRIC and RANK == 1 and count == 4:
            source.GetClientSideObject().GetOutputDataObject(0).GetBlock(0).Modified()
        proxy.BinCount = count
        record_result(f"series in {count}", proxy)


def run_scenarios():
    run_paraview_sources()
    run_custom_sources()
    run_error_on_one_rank()
    run_time_series_edit_on_one_rank()
    return results
