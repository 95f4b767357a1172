"""Device="Auto" on a GPU driver that executes nothing; see scripts/test-drivers."""

import tempfile
import time
from pathlib import Path

import numpy as np
from paraview import simple
from support import Result, TestCase, copy_arrays, get_output
from vtkmodules.vtkCommonCore import vtkLogger


class NoOpDriverTest(TestCase):
    def setUp(self):
        super().setUp()
        self.source = simple.Wavelet(WholeExtent=[0, 161] * 3)
        self.values = copy_arrays(get_output(self.source).GetPointData())["RTData"].astype(float)

    def test_auto_falls_back_to_the_cpu(self):
        histogram = simple.GPUHistogram(self.source, HostMemoryLimit=1)
        with tempfile.TemporaryDirectory() as directory:
            log = Path(directory, "log")
            vtkLogger.LogToFile(str(log), vtkLogger.TRUNCATE, vtkLogger.VERBOSITY_INFO)
            deadline = time.monotonic() + 60
            while "falls back" not in log.read_text():
                self.assertLess(time.monotonic(), deadline, "Auto never tried the GPU.")
                histogram.BinCount = 5 + histogram.BinCount % 2
                self.assertEqual(sum(Result(histogram).values), self.values.size)
            vtkLogger.EndLogToFile(str(log))
            self.assertRegex(log.read_text(), "radeonsi.*known-answer test")
        histogram.BinCount = 4
        counts, edges = np.histogram(self.values, 4)
        result = Result(histogram)
        self.assertEqual(result["device"], ["cpu"])
        self.assert_array_equal(result["bin_edges"], edges)
        self.assert_array_equal(result.values, counts)
        extraction = simple.GPUExtractBins(Input=self.source, Histogram=histogram, Bins=[0])
        self.assertEqual(get_output(extraction).GetNumberOfPoints(), counts[0])

    def test_opengl_names_the_renderer_and_the_check(self):
        histogram = simple.GPUHistogram(self.source, Device="OpenGL")
        self.assert_update_fails(histogram, "radeonsi", "known-answer test")
