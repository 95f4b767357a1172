"""AllTimeSteps and GPUHistogramOverTime."""

import itertools
import tempfile
from pathlib import Path

import meshes
import numpy as np
import support
from paraview import simple
from vtkmodules.vtkIOLegacy import vtkUnstructuredGridWriter
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridWriter

TIMES = [0.0, 1.0, 2.5, 4.0, 10.0]


def generate_values(time):
    return np.linspace(0, 1, 20 + int(time)) ** 2 + time


def write_points(path, **arrays):
    cloud = meshes.make_unstructured(np.zeros((len(arrays["v"]), 3)), [])
    is_legacy = path.suffix == ".vtk"
    writer = vtkUnstructuredGridWriter() if is_legacy else vtkXMLUnstructuredGridWriter()
    writer.SetInputData(meshes.add_arrays(cloud, "POINT", **arrays))
    writer.SetFileName(str(path))
    writer.Write()


def write_pvd(directory, times):
    steps = "".join(f'<DataSet timestep="{time}" file="{time}.vtu"/>' for time in times)
    series = Path(directory, "series.pvd")
    series.write_text(f'<VTKFile type="Collection"><Collection>{steps}</Collection></VTKFile>')
    return str(series)


def write_series(directory):
    """Writes points whose values and count vary with time. Only times after 2 have "late"."""
    for time in TIMES:
        values = generate_values(time)
        late = {"late": values} if time > 2 else {}
        write_points(Path(directory, f"{time}.vtu"), v=values, **late)
    return write_pvd(directory, TIMES)


V = ["POINTS", "v"]
ALL_VALUES = np.concatenate([generate_values(time) for time in TIMES])
EDGES = np.linspace(0, 11, 11)
#: A pooled scan ends at the current time, 2.5.
POOLED_READS = [4.0, 10.0, 0.0, 1.0, 2.5]


class TimeSeriesTest(support.TestCase):
    def setUp(self):
        super().setUp()
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.source = simple.PVDReader(FileName=write_series(directory.name))
        self.source.UpdatePipeline(2.5)
        self.read_times = []
        self.source.GetClientSideObject().AddObserver("StartEvent", self.record_read)

    def record_read(self, reader, _):
        executive = reader.GetExecutive()
        self.read_times.append(reader.GetOutputInformation(0).Get(executive.UPDATE_TIME_STEP()))

    def make_pooled(self, **settings):
        return simple.GPUHistogram(
            Input=self.source, SelectInputArray=V, AllTimeSteps=1, **settings
        )

    def make_over_time(self, array=V, **settings):
        return simple.GPUHistogramOverTime(Input=self.source, SelectInputArray=array, **settings)

    def test_a_single_step_histogram_uses_the_requested_time(self):
        histogram = simple.GPUHistogram(Input=self.source, SelectInputArray=V)
        joint = simple.GPUJointHistogram(Input=self.source, XArray=V, YArray=V)
        for time in (4.0, 0.0):
            result = support.Result(histogram, time)
            self.assert_array_equal(result["bin_values"], np.histogram(generate_values(time))[0])
            self.assertEqual(support.Result(joint, time)["bin_edges_y"][0], time)

    def test_pooled(self):
        for device in support.DEVICES:
            result = support.Result(self.make_pooled(Device=device, Percentiles=[50]))
            self.assert_array_equal(result["bin_edges"], EDGES)
            self.assert_array_equal(result["bin_values"], np.histogram(ALL_VALUES)[0])
            self.assertEqual(result["percentiles"], np.median(ALL_VALUES))

    def test_pooled_joint(self):
        joint = simple.GPUJointHistogram(Input=self.source, XArray=V, YArray=V, AllTimeSteps=1)
        diagonal = support.Result(joint)["bin_values"].reshape(64, 64).diagonal()
        self.assert_array_equal(diagonal, np.histogram(ALL_VALUES, 64)[0])

    def test_pooling_can_be_disabled(self):
        histogram = self.make_pooled()
        histogram.UpdatePipeline(1.0)
        histogram.AllTimeSteps = 0
        for time in (1.0, 4.0):
            self.assertEqual(support.Result(histogram, time)["bin_edges"][0], time)

    def test_over_time(self):
        counts = np.array([np.histogram(generate_values(time), EDGES)[0] for time in TIMES])
        for device in support.DEVICES:
            histogram = self.make_over_time(Device=device)
            result = support.Result(histogram)
            self.assertEqual(list(result.columns), ["time", "bin_extents", "bin_values"])
            self.assert_array_equal(result["time"], np.repeat(TIMES, 10))
            np.testing.assert_allclose(result["bin_extents"], np.tile(EDGES[1:] - 0.55, 5))
            self.assert_array_equal(result["bin_values"], counts.ravel())
            self.assert_array_equal(result["binned"], counts.sum(axis=1))
            grid = support.get_output(histogram, 1)
            self.assertEqual(grid.GetDimensions(), (6, 11, 1))
            self.assert_array_equal(
                support.copy_arrays(grid.GetCellData())["bin_values"], counts.T.ravel()
            )

    def test_each_step_is_normalized_separately_and_may_omit_the_array(self):
        result = support.Result(self.make_over_time(["POINTS", "late"], Normalize=1))
        np.testing.assert_allclose(result["bin_values"].reshape(5, 10).sum(axis=1), [0, 0, 1, 1, 1])
        self.assertEqual(self.log.warnings, [])

    def test_an_array_missing_from_all_steps_logs_one_warning(self):
        self.assertEqual(support.Result(self.make_over_time(["POINTS", "never"])).tuple_counts, {})
        self.assertEqual(len(self.log.warnings), 1)

    def test_data_without_time_is_one_step(self):
        result = support.Result(simple.GPUHistogramOverTime(Input=simple.Wavelet()))
        self.assertEqual((set(result["time"]), result.tuple_counts), ({0}, {"binned": 21**3}))

    def test_a_custom_range_needs_one_scan_and_restores_the_input_time(self):
        custom_range = {"UseCustomBinRanges": 1, "CustomBinRanges": [0, 11]}
        for histogram, reads in (
            (self.make_pooled(**custom_range), POOLED_READS),
            (self.make_over_time(**custom_range), [*TIMES, 2.5]),
        ):
            self.read_times.clear()
            histogram.UpdatePipeline(2.5)
            self.assertEqual(self.read_times, reads)
            point_data = self.source.GetClientSideObject().GetOutputDataObject(0).GetPointData()
            self.assert_array_equal(support.copy_arrays(point_data)["v"], generate_values(2.5))

    def test_a_bin_count_change_reads_only_nonresident_steps(self):
        for device, limit, reads in (("CPU", 0, POOLED_READS), ("OpenGL", 10, [])):
            histogram = self.make_pooled(
                Device=device, DeviceMemoryLimit=limit, Percentiles=[50], CacheTimeSteps=1
            )
            histogram.UpdatePipeline(2.5)
            self.read_times.clear()
            histogram.BinCount = 7
            result = support.Result(histogram, 2.5)
            self.assertEqual(self.read_times, reads)
            self.assert_array_equal(result["bin_values"], np.histogram(ALL_VALUES, 7)[0])
            self.assertEqual(result["percentiles"], np.median(ALL_VALUES))

    def test_reloaded_files_are_read_again(self):
        histogram = self.make_pooled(Device="OpenGL", DeviceMemoryLimit=10, CacheTimeSteps=1)
        histogram.UpdatePipeline(2.5)
        directory = Path(self.source.FileName).parent
        (directory / "10.0.vtu").write_bytes((directory / "0.0.vtu").read_bytes())
        simple.ReloadFiles(self.source)
        self.assertEqual(support.Result(histogram, 2.5)["bin_edges"][-1], 5)

    def test_a_time_change_does_not_recompute(self):
        for histogram, port in (
            (self.make_pooled(), 0),
            (self.make_over_time(), 0),
            (self.make_over_time(), 1),
        ):
            initial_mtime = support.get_output(histogram, port, 2.5).GetMTime()
            for time in TIMES:
                self.source.UpdatePipeline(time)
                self.assertEqual(
                    support.get_output(histogram, port, time).GetMTime(), initial_mtime
                )

    def test_progress_increases_and_cancellation_leaves_the_pipeline_usable(self):
        algorithm = self.make_pooled().GetClientSideObject()
        progress = []

        def cancel_midway(*_):
            progress.append(algorithm.GetProgress())
            if 0.3 < progress[-1] < 1:
                algorithm.SetAbortExecute(1)

        observer = algorithm.AddObserver("ProgressEvent", cancel_midway)
        algorithm.UpdateTimeStep(2.5)
        self.assertEqual(algorithm.GetOutput().GetNumberOfColumns(), 0)
        self.assertEqual(progress, sorted(progress))
        self.assertLess(len(self.read_times), 2 * len(TIMES))
        self.assertEqual(self.read_times[-1], 2.5)
        algorithm.RemoveObserver(observer)
        algorithm.UpdateTimeStep(2.5)
        values = support.copy_arrays(algorithm.GetOutput().GetRowData())["bin_values"]
        self.assert_array_equal(values, np.histogram(ALL_VALUES)[0])

    def test_a_pooled_histogram_extracts_from_the_current_step(self):
        extract = simple.GPUExtractBins(
            Input=self.source, Histogram=self.make_pooled(), Bins=[1, 3]
        )
        for time in (4.0, 1.0, 0.0):
            values = generate_values(time)
            expected = values[np.isin(support.compute_bin_indices(values, EDGES), [1, 3])]
            found = support.copy_arrays(support.get_output(extract, time=time).GetPointData())
            self.assert_array_equal(found["v"], expected)


class ChangingFileTest(support.TestCase):
    def setUp(self):
        super().setUp()
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.directory = Path(directory.name)

    def write_steps(self, steps, suffix="vtu"):
        paths = [self.directory / f"{time}.{suffix}" for time in range(len(steps))]
        for path, values in zip(paths, steps, strict=True):
            write_points(path, v=values)
        return [str(path) for path in paths]

    def open_pvd(self, steps):
        self.write_steps(steps)
        return simple.PVDReader(FileName=write_pvd(self.directory, range(len(steps))))

    def test_a_new_bin_count_reads_the_rewritten_files(self):
        random = np.random.default_rng(0)
        for device, dtype, time in itertools.product(support.DEVICES, "dB", (0, 0.5, 2)):
            steps = random.integers(0, 80, (3, 5000)).astype(dtype)
            settings = {"Device": device, "DeviceMemoryLimit": 10}
            single = {"SelectInputArray": V, **settings}
            pooled = simple.GPUHistogram(
                self.open_pvd(steps), AllTimeSteps=1, Percentiles=[50], **single
            )
            over_time = simple.GPUHistogramOverTime(self.open_pvd(steps), **single)
            joint = simple.GPUJointHistogram(
                self.open_pvd(steps), XArray=V, YArray=V, AllTimeSteps=1, **settings
            )
            for histogram in (pooled, over_time, joint):
                histogram.UpdatePipeline(time)
            steps *= 3
            self.write_steps(steps)
            pooled.BinCount = over_time.BinCount = joint.XBinCount = 7
            counts, edges = np.histogram(steps, 7)
            with self.subTest(device=device, dtype=dtype, time=time):
                result = support.Result(pooled, time)
                self.assert_array_equal(result["bin_edges"], edges)
                self.assert_array_equal(result["bin_values"], counts)
                self.assertEqual(result["percentiles"], np.median(steps))
                expected = np.ravel([np.histogram(step, edges)[0] for step in steps])
                self.assert_array_equal(support.Result(over_time, time)["bin_values"], expected)
                result = support.Result(joint, time)
                self.assert_array_equal(result["bin_edges_x"], edges)
                self.assert_array_equal(result["bin_values"].reshape(-1, 7).sum(axis=0), counts)

    def test_random_attributes_give_a_consistent_table_or_an_error(self):
        source = simple.RandomAttributes(self.open_pvd(np.zeros((3, 50))))
        support.set_properties(source, GeneratePointScalars=1, DataType="Float")
        for cache in (0, 1):
            settings = {
                "SelectInputArray": ["POINTS", "RandomPointScalars"],
                "AllTimeSteps": 1,
                "CacheTimeSteps": cache,
            }
            streamed = simple.GPUHistogram(source, Device="CPU", **settings)
            self.assert_update_fails(streamed, "Input changed between two reads of time step")
            resident = simple.GPUHistogram(source, Device="OpenGL", DeviceMemoryLimit=1, **settings)
            self.assertEqual(support.Result(resident).tuple_counts, {"binned": 150})

    def test_a_deleted_file_is_an_error_that_names_its_step(self):
        for device, step in itertools.product(support.DEVICES, range(3)):
            reader = self.open_pvd(np.ones((3, 4)))
            reader.UpdatePipeline(0)
            settings = {"SelectInputArray": V, "Device": device}
            histograms = (
                simple.GPUHistogramOverTime(reader, **settings),
                simple.GPUHistogram(reader, AllTimeSteps=1, **settings),
            )
            (self.directory / f"{step}.vtu").unlink()
            for histogram in histograms:
                with self.subTest(device=device, step=step), support.capture_messages() as log:
                    self.assertEqual(support.Result(histogram, 0).columns, {})
                    (error,) = (text for text in log.errors if "vtkGPUHistogram" in text)
                    self.assertIn(f"time step {step} (time {step})", error)

    def test_scaled_times_select_each_step_once(self):
        step_count = 50
        steps = np.arange(step_count, dtype=float).reshape(-1, 1)
        readers = (
            self.open_pvd(steps),
            simple.XMLUnstructuredGridReader(FileName=self.write_steps(steps)),
            simple.LegacyVTKReader(FileNames=self.write_steps(steps, "vtk")),
        )
        for reader, shift, device in itertools.product(readers, (0, 1000.3), support.DEVICES):
            scaled = simple.TemporalShiftScale(reader, Scale=0.1, PostShift=shift)
            histogram = simple.GPUHistogramOverTime(
                scaled, SelectInputArray=V, Binning="Integers", Device=device
            )
            with self.subTest(reader=reader.GetXMLName(), shift=shift, device=device):
                counts = support.Result(histogram)["bin_values"]
                self.assert_array_equal(counts, np.eye(step_count).ravel())

    def test_generated_and_interpolated_time_steps_are_accepted(self):
        reader = self.open_pvd(np.array([[0.0], [2.0], [4.0]]))
        interpolated = simple.TemporalInterpolator(reader, DiscreteTimeStepInterval=0.5)
        generated = simple.GenerateTimeSteps(
            support.make_table_source(v=[1.0]), TimeStepValues=[0, 1, 2]
        )
        for source, array, expected in (
            (interpolated, V, [1, 1, 1, 1, 1]),
            (generated, ["ROWS", "v"], [3]),
        ):
            histogram = simple.GPUHistogram(
                source, SelectInputArray=array, AllTimeSteps=1, Binning="Integers"
            )
            self.assertEqual(support.Result(histogram, 0).values, expected)


class SeaTemperatureTest(support.TestCase):
    def test_all_24_steps(self):
        reader = simple.NetCDFReader(
            FileName=[support.get_data_path("tos_O1_2001-2002.nc")], ReplaceFillValueWithNan=1
        )
        times = list(reader.TimestepValues)
        steps = np.array(
            [
                support.copy_arrays(support.get_output(reader, time=t).GetCellData())["tos"]
                for t in times
            ],
            dtype=float,
        )
        edges = np.linspace(np.nanmin(steps), np.nanmax(steps), 41)
        counts = np.array([np.histogram(step, edges)[0] for step in steps])
        self.assertEqual(counts.shape, (24, 40))
        for device in support.DEVICES:
            settings = {"SelectInputArray": ["CELLS", "tos"], "BinCount": 40, "Device": device}
            result = support.Result(simple.GPUHistogramOverTime(Input=reader, **settings))
            self.assert_array_equal(result["bin_values"], counts.ravel())
            self.assert_array_equal(result["nan"], np.isnan(steps).sum(axis=1))
            pooled = support.Result(simple.GPUHistogram(Input=reader, AllTimeSteps=1, **settings))
            self.assert_array_equal(pooled["bin_values"], counts.sum(axis=0))
