"""CSV files with an unnamed column, which ParaView's own array list domain crashes on."""

import os
import tempfile
import unittest

from paraview import simple
from support import Result, TestCase, copy_arrays, get_output

INDEX_COLUMN = ",mass,count\n0,1.5,2\n1,2.5,4\n2,2.5,4\n"
TRAILING_SEPARATOR = "mass,count,\n1.5,2,\n2.5,4,\n2.5,4,\n"


@unittest.skipIf(
    os.environ["GPUHISTOGRAM_HOST_VERSION"] == "6.0.1",
    "this ParaView crashes on the reader's own data information, without any filter or plugin",
)
class UnnamedColumnTest(TestCase):
    def check_filters(self, path, device):
        reader = simple.CSVReader(FileName=path)
        reader.UpdatePipeline()
        for make in (simple.GPUHistogramOverTime, simple.GPUHistogram):
            histogram = make(reader, BinCount=2, CalculateAverages=1, Device=device)
            self.assertEqual(list(histogram.SelectInputArray), ["ROWS", "count"])
            self.assertEqual(Result(histogram).values, [1, 2])
            self.assert_array_equal(Result(histogram)["mass_average"], [1.5, 2.5])
        extract = simple.GPUExtractBins(Input=reader, Histogram=histogram, Bins=[1], Device=device)
        self.assert_array_equal(copy_arrays(get_output(extract).GetRowData())["mass"], [2.5, 2.5])
        joint = simple.GPUJointHistogram(reader, XBinCount=2, YBinCount=2, Device=device)
        self.assertEqual((joint.XArray[1], joint.YArray[1]), ("count", "mass"))
        self.assertEqual(Result(joint).values, [1, 0, 0, 2])

    def test_all_filters(self):
        for text in (INDEX_COLUMN, TRAILING_SEPARATOR):
            with self.subTest(text=text), tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
                print(text, end="", file=file, flush=True)
                self.run_on_each_device(lambda device: self.check_filters(file.name, device))
