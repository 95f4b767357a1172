"""Files from the VTK data collection, against numpy."""

import math

import meshes
import numpy as np
from paraview import simple
from support import (
    DEVICES,
    Result,
    TestCase,
    compute_bin_indices,
    compute_magnitudes,
    copy_arrays,
    get_data_path,
    get_output,
)

BIN_COUNT = 37


def get_values(source, kind, name, time=None):
    leaves = meshes.get_leaves(get_output(source, time=time))
    return np.concatenate(
        [copy_arrays(leaf.GetAttributes(getattr(leaf, kind)))[name] for leaf in leaves]
    ).astype(float)


class RealDataTest(TestCase):
    def assert_matches_numpy(self, source, array, values, weights=None, time=None, **settings):
        finite = np.isfinite(values)
        counts, edges = np.histogram(values[finite], BIN_COUNT)
        if weights is not None:
            bins = compute_bin_indices(values, edges)
            counts = [math.fsum(weights[finite & (bins == item)]) for item in range(BIN_COUNT)]
        histogram = simple.GPUHistogram(
            source, SelectInputArray=array, BinCount=BIN_COUNT, **settings
        )
        for device in DEVICES:
            histogram.Device = device
            result = Result(histogram, time)
            self.assert_array_equal(result["bin_edges"], edges)
            self.assert_array_equal(result.values, counts)
            self.assertEqual(result["nan"], np.isnan(values).sum())
        return result

    def assert_volume(self, source, array, tolerance):
        """Asserts that point and cell weights both sum to the volume from ParaView's Cell Size."""
        volume = np.abs(get_values(simple.CellSize(source), "CELL", "Volume")).sum()
        for settings in ({"SelectInputArray": array}, {"Source": "Z", "PositionOf": "Cells"}):
            histogram = simple.GPUHistogram(source, WeightByCellSize=1, **settings)
            self.assertAlmostEqual(sum(Result(histogram).values) / volume, 1, delta=tolerance)

    def test_disk(self):
        disk = simple.OpenDataFile(get_data_path("disk_out_ref.ex2"))
        temperature, pressure, velocity = (
            get_values(disk, "POINT", name) for name in ("Temp", "Pres", "V")
        )
        self.assert_matches_numpy(disk, ["POINTS", "V"], compute_magnitudes(velocity), Component=-1)
        self.assert_matches_numpy(
            disk, ["POINTS", "Temp"], temperature, pressure, WeightArray=["POINTS", "Pres"]
        )
        self.assert_volume(disk, ["POINTS", "Temp"], 1e-4)

    def test_quadratic_cells(self):
        notch = simple.OpenDataFile(get_data_path("notch_stress.vtk"))
        array = ["POINTS", "Nodal Stress"]
        stress = get_values(notch, "POINT", array[1])
        self.assert_matches_numpy(notch, array, stress[:, 5], Component=5)
        self.assert_matches_numpy(notch, array, compute_magnitudes(stress), Component=6)
        self.assert_volume(notch, array, 1e-3)

    def test_sea_temperature(self):
        sea = simple.NetCDFReader(
            FileName=[get_data_path("tos_O1_2001-2002.nc")], ReplaceFillValueWithNan=1
        )
        for time in sea.TimestepValues[::11]:
            values = get_values(sea, "CELL", "tos", time)
            self.assertTrue(np.isnan(values).any())
            self.assert_matches_numpy(sea, ["CELLS", "tos"], values, time=time)

    def test_cosmology(self):
        enzo = simple.EnzoReader(
            FileNames=[get_data_path("enzo/moving7_0010.hierarchy")],
            Level=7,
            CellArrayStatus=["Density"],
        )
        array = ["CELLS", "Density"]
        shown = get_values(enzo, "CELL", "vtkGhostType") == 0
        density = get_values(enzo, "CELL", "Density")[shown]
        result = self.assert_matches_numpy(enzo, array, density)
        self.assertEqual(result.tuple_counts, {"binned": 27077, "skipped": 3283})
        volume = simple.GPUHistogram(enzo, SelectInputArray=array, BinCount=1, WeightByCellSize=1)
        for level in (7, 2, 0):
            enzo.Level = level
            self.assertAlmostEqual(Result(volume).values[0], 1, places=12)

    def test_uint8_volumes(self):
        for name in ("HeadMRVolume.mhd", "ironProt.vtk"):
            volume = simple.OpenDataFile(get_data_path(name))
            array = volume.PointData[0].Name
            self.assert_matches_numpy(volume, ["POINTS", array], get_values(volume, "POINT", array))

    def test_every_column_of_a_table(self):
        cars = simple.OpenDataFile(get_data_path("cars.csv"))
        columns = copy_arrays(get_output(cars).GetRowData())
        string_columns = [name for name, values in columns.items() if isinstance(values, list)]
        self.assertTrue(0 < len(string_columns) < len(columns))
        for name, values in columns.items():
            if name in string_columns:
                histogram = simple.GPUHistogram(cars, SelectInputArray=["ROWS", name])
                self.assert_update_fails(histogram, name, "string")
            else:
                self.assert_matches_numpy(cars, ["ROWS", name], values.astype(float))
