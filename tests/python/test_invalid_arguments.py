"""Each invalid property value produces one error that names it, and a recoverable empty output."""

import math

import meshes
import numpy as np
import support
from paraview import simple
from vtkmodules import vtkCommonDataModel as model

CUSTOM = {"UseCustomBinRanges": 1}
AXIS_CASES = [
    ({"BinCount": 0}, "BinCount", "0"),
    ({"BinCount": 2**24 + 1}, "BinCount", "16777217"),
    ({**CUSTOM, "CustomBinRanges": [3, 2]}, "CustomBinRanges", "3"),
    ({**CUSTOM, "CustomBinRanges": [0, math.inf]}, "CustomBinRanges", "inf"),
    ({**CUSTOM, "CustomBinRanges": [math.nan, 1]}, "CustomBinRanges", "nan"),
    ({**CUSTOM, "CustomBinRanges": [1, 1 + 2**-51]}, "CustomBinRanges", "1.0000000000000004"),
    ({**CUSTOM, "CustomBinRanges": [0, 10], "Scale": "Log"}, "CustomBinRanges", "0"),
    ({"Scale": "Symlog", "LinearThreshold": -2}, "LinearThreshold", "-2"),
    ({"Binning": "Width", "BinWidth": 0}, "BinWidth", "0"),
    ({"Binning": "Width", "BinWidth": 1e-10}, "BinWidth", "1e-10"),
    ({"Binning": "Edges", "BinEdges": [7]}, "BinEdges", ""),
    ({"Binning": "Edges", "BinEdges": [1, 3, 3]}, "BinEdges", "3"),
    ({"Binning": "Edges", "BinEdges": [1, math.nan]}, "BinEdges", "nan"),
    ({"PercentileRange": [60, 40]}, "PercentileRange", "60"),
    ({"PercentileRange": [0, 101]}, "PercentileRange", "101"),
    ({"Component": 7}, "Component", "7"),
    ({"Scale": 9}, "Scale", "9"),
    ({"Binning": 19}, "Binning", "19"),
    ({"Source": 8}, "Source", "8"),
]
COMMON_CASES = [
    ({"WeightArray": ["CELLS", "cell"]}, "WeightArray", "cell"),
    ({"WeightArray": ["POINTS", "vector"]}, "WeightArray", "vector"),
    ({"MaskArray": ["CELLS", "cell"]}, "MaskArray", "cell"),
    ({"DeviceMemoryLimit": -1}, "DeviceMemoryLimit", "-1"),
    ({"Device": 5}, "Device", "5"),
]
VECTOR = ["POINTS", "vector"]


class InvalidArgumentTest(support.TestCase):
    def setUp(self):
        super().setUp()
        image = meshes.make_row(vector=np.arange(15.0).reshape(5, 3), signed=np.arange(-2.0, 3))
        meshes.add_arrays(image, "CELL", cell=np.arange(4.0))
        meshes.add_arrays(image, "FIELD", field=np.arange(4.0))
        self.source = support.make_source(image)

    def check_cases(self, proxy, cases):
        valid = support.Result(proxy).values
        for settings, name, value in cases:
            with self.subTest(**settings):
                before = {key: proxy.GetProperty(key).GetData() for key in settings}
                support.set_properties(proxy, **settings)
                self.assert_update_fails(proxy, name, value)
                support.set_properties(proxy, **before)
                self.assertEqual(support.Result(proxy).values, valid)

    def test_histogram(self):
        cases = [
            *AXIS_CASES,
            *COMMON_CASES,
            ({"Percentiles": [50, -1]}, "Percentiles", "-1"),
            ({"Percentiles": [50], "WeightArray": ["POINTS", "signed"]}, "Percentiles", "negative"),
            ({"Source": "Radius", "Origin": [0, math.nan, 0]}, "Origin", "nan"),
            ({"Accumulation": 3}, "Accumulation", "3"),
        ]
        for device in support.DEVICES:
            self.check_cases(
                simple.GPUHistogram(Input=self.source, SelectInputArray=VECTOR, Device=device),
                cases,
            )

    def test_over_time(self):
        over_time = simple.GPUHistogramOverTime(Input=self.source, SelectInputArray=VECTOR)
        self.check_cases(over_time, AXIS_CASES + COMMON_CASES)

    def test_joint(self):
        cases = [
            ({f"Y{key}": value for key, value in settings.items()}, f"Y{name}", value)
            for settings, name, value in AXIS_CASES
        ] + [
            ({"Dimensions": 4}, "Dimensions", "4"),
            ({"YArray": ["CELLS", "cell"]}, "YArray", "cell"),
            ({"XBinCount": 4097, "YBinCount": 4096}, "XBinCount", "4097"),
            ({"XBinCount": 2**24, "YBinCount": 2**24}, "YBinCount", "16777216"),
        ]
        joint = simple.GPUJointHistogram(Input=self.source, XArray=VECTOR, YArray=VECTOR)
        self.check_cases(joint, cases + COMMON_CASES)

    def test_the_grid_of_a_failed_update_is_empty_and_not_recomputed(self):
        joint = simple.GPUJointHistogram(Input=self.source, XArray=VECTOR, XBinCount=0)
        with support.capture_messages() as log:
            for port in (1, 0, 1):
                self.assertEqual(
                    support.get_output(joint, port).GetFieldData().GetNumberOfArrays(), 0
                )
            joint.GetClientSideObject().Update(1)
        self.assertEqual(len(log.errors), 1)
        self.assertEqual(support.get_output(joint, 1).GetNumberOfCells(), 0)

    def test_extract_bins(self):
        def histogram(kind, array):
            return kind(Input=self.source, SelectInputArray=array)

        valid = histogram(simple.GPUHistogram, VECTOR)
        for table, bins, words in (
            (valid, [10], ["Bins", "10"]),
            (valid, [0, -1], ["Bins", "-1"]),
            (support.make_table_source(bin_values=[1, 2]), [0], ["Histogram"]),
            (histogram(simple.Histogram, VECTOR), [0], ["Histogram"]),
            (histogram(simple.GPUHistogramOverTime, VECTOR), [0], ["Histogram"]),
            (histogram(simple.GPUHistogram, ["FIELD", "field"]), [0], ["Histogram", "field"]),
        ):
            with self.subTest(words=words):
                extract = simple.GPUExtractBins(Input=self.source, Histogram=table, Bins=bins)
                self.assert_update_fails(extract, *words)
                extract.Histogram, extract.Bins = valid, [0]
                self.assertEqual(support.get_output(extract).GetNumberOfPoints(), 1)

    def test_extract_bins_of_values_whose_mesh_is_missing(self):
        without_points = model.vtkStructuredGrid()
        without_points.SetDimensions(2, 3, 1)
        invalid_connectivity = meshes.make_unstructured(
            np.eye(3), [(model.VTK_LINE, [0, 10**7])] * 2
        )
        for data, kind, count, word in (
            (model.vtkPolyData(), "POINT", 2, "POINTS"),
            (model.vtkImageData(), "CELL", 2, "CELLS"),
            (model.vtkUndirectedGraph(), "EDGE", 2, "EDGES"),
            (without_points, "POINT", 6, "POINTS"),
            (without_points, "CELL", 2, "cell 0"),
            (invalid_connectivity, "CELL", 2, "cell 0"),
        ):
            with self.subTest(data=data.GetClassName(), kind=kind):
                source = support.make_source(meshes.add_arrays(data, kind, v=np.ones(count)))
                array = [f"{kind}S", "v"]
                histogram = simple.GPUHistogram(Input=source, SelectInputArray=array, BinCount=1)
                extract = simple.GPUExtractBins(Input=source, Histogram=histogram, Bins=[0])
                self.assert_update_fails(extract, "Input", word)

    def test_extract_bins_with_corrupted_field_data(self):
        valid = simple.GPUHistogram(Input=self.source, SelectInputArray=VECTOR, BinCount=2)
        settings = support.Result(valid)["request_settings"].tolist()
        for name, values in (
            ("bin_edges", []),
            ("bin_edges", [0.0]),
            ("bin_edges", [0.0, 1.0, 1.0]),
            ("bin_edges", [0.0, np.nan, 1.0]),
            ("request_settings", settings[:-1]),
            ("request_settings", [*settings, 0.0]),
            ("request_settings", [*settings[:-2], 1e10, 1.0]),
            ("request_settings", [*settings[:-2], np.nan, 1.0]),
        ):
            with self.subTest(name=name, values=values):
                table = support.get_output(valid).NewInstance()
                table.DeepCopy(support.get_output(valid))
                array = table.GetFieldData().GetArray(name)
                array.Reset()
                for value in values:
                    array.InsertNextValue(value)
                extract = simple.GPUExtractBins(
                    Input=self.source, Histogram=support.make_source(table), Bins=[0]
                )
                self.assert_update_fails(extract, "Histogram is not an output")

    def test_extract_bins_without_a_histogram(self):
        self.assert_update_fails(simple.GPUExtractBins(Input=self.source), "Histogram")
