"""Shared helpers of the pvpython tests. Importing this module loads the plugin."""

import contextlib
import os
import unittest
from pathlib import Path

import meshes
import numpy as np
from paraview import servermanager, simple
from vtkmodules.util import numpy_support
from vtkmodules.vtkCommonCore import vtkOutputWindow, vtkStringOutputWindow
from vtkmodules.vtkCommonDataModel import vtkTable
from vtkmodules.vtkIOImage import vtkPNGReader

PLUGIN = os.environ["GPUHISTOGRAM_PLUGIN"]
ROOT = Path(__file__).resolve().parents[2]
DEVICES = ("OpenGL", "CPU")
TUPLE_COUNT_FIELDS = ("skipped", "nan", "underflow", "overflow", "binned")

simple.LoadPlugin(PLUGIN, ns=vars(simple))


def get_data_path(name):
    """Returns the path of `name` in GPUHISTOGRAM_DATA. Skips the test if that is not set."""
    directory = os.environ.get("GPUHISTOGRAM_DATA")
    if not directory:
        raise unittest.SkipTest("GPUHISTOGRAM_DATA is not set")
    return str(Path(directory) / name)


def make_source(data):
    """Returns a source proxy whose output is the VTK data object `data`."""
    source = simple.TrivialProducer()
    source.GetClientSideObject().SetOutput(data)
    source.UpdatePipeline()
    return source


def make_table_source(**columns):
    """Returns a source proxy of a table with `columns`. Select them as ["ROWS", name]."""
    return make_source(meshes.add_arrays(vtkTable(), "ROW", **columns))


def set_properties(proxy, **settings):
    for name, value in settings.items():
        setattr(proxy, name, value)


def get_output(proxy, port=0, time=None):
    """Updates `proxy` and returns the VTK data object of output `port`."""
    servermanager.OutputPort(proxy, port).UpdatePipeline(time)
    return proxy.GetClientSideObject().GetOutputDataObject(port)


def copy_arrays(attributes):
    """Returns copies of the arrays, by name and in order. A string array becomes a list."""
    found = {}
    for index in range(attributes.GetNumberOfArrays()):
        array = attributes.GetAbstractArray(index)
        if array.IsNumeric():
            found[array.GetName()] = numpy_support.vtk_to_numpy(array).copy()
        else:
            found[array.GetName()] = [array.GetValue(i) for i in range(array.GetNumberOfValues())]
    return found


def compute_bin_indices(values, edges):
    """Returns the bin index of each value, or -1 for a value outside `edges`."""
    numbers = np.searchsorted(edges, values.astype(float), side="right") - 1
    numbers[values == edges[-1]] -= 1
    return np.where(numbers == len(edges) - 1, -1, numbers)


def compute_magnitudes(vectors):
    return np.sqrt(sum(column * column for column in vectors.T.astype(float)))


def read_image(path):
    """Returns the RGB pixels of a PNG file, with the bottom row first."""
    reader = vtkPNGReader()
    reader.SetFileName(path)
    reader.Update()
    width, height, _ = reader.GetOutput().GetDimensions()
    pixels = numpy_support.vtk_to_numpy(reader.GetOutput().GetPointData().GetScalars())
    return pixels.reshape(height, width, -1)[..., :3].astype(int)


class Result:
    """A copy of a histogram's table. `result[name]` is a column or an array of the field data."""

    def __init__(self, proxy, time=None):
        table = get_output(proxy, time=time)
        self.columns = copy_arrays(table.GetRowData())
        self.fields = copy_arrays(table.GetFieldData())

    def __getitem__(self, name):
        return self.columns[name] if name in self.columns else self.fields[name]

    @property
    def values(self):
        return self["bin_values"].tolist()

    @property
    def tuple_counts(self):
        """The nonzero tuple counts by category, summed over the time steps."""
        return {name: int(self[name].sum()) for name in TUPLE_COUNT_FIELDS if self[name].any()}


class MessageLog:
    def __init__(self, window):
        self._window = window

    def _find_by_prefix(self, word):
        text = "\n\n" + self._window.GetOutput()
        return [part.split("\n\n")[0] for part in text.split(f"\n\n{word}")[1:]]

    @property
    def errors(self):
        return self._find_by_prefix("ERROR")

    @property
    def warnings(self):
        return self._find_by_prefix("Warning")


@contextlib.contextmanager
def capture_messages():
    """Collects VTK's `errors` and `warnings`."""
    before, window = vtkOutputWindow.GetInstance(), vtkStringOutputWindow()
    vtkOutputWindow.SetInstance(window)
    try:
        yield MessageLog(window)
    finally:
        vtkOutputWindow.SetInstance(before)


class TestCase(unittest.TestCase):
    """Fails on an unexpected VTK error, and deletes the sources after each test."""

    def setUp(self):
        with contextlib.ExitStack() as stack:
            self.log = stack.enter_context(capture_messages())
            self.addCleanup(stack.pop_all().close)

    def tearDown(self):
        for source in sorted(simple.GetSources().values(), key=lambda s: -s.GetGlobalID()):
            simple.Delete(source)
        self.assertEqual(self.log.errors, [])

    def run_on_each_device(self, check):
        for device in DEVICES:
            with self.subTest(device=device):
                check(device)

    def assert_array_equal(self, actual, expected):
        """Asserts equal shapes and exactly equal values, with NaN equal to NaN."""
        self.assertEqual(np.shape(actual), np.shape(expected))
        np.testing.assert_array_equal(actual, expected)

    def assert_update_fails(self, proxy, *words):
        """Asserts that the update logs one error containing all `words` and outputs nothing."""
        with capture_messages() as log:
            result = get_output(proxy)
        self.assertEqual(len(log.errors), 1, log.errors)
        for word in words:
            self.assertIn(word, log.errors[0])
        for kind in (result.POINT, result.CELL, result.ROW, result.FIELD):
            self.assertEqual(result.GetNumberOfElements(kind), 0)
