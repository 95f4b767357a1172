"""Property names, defaults and enumeration values that scripts and saved states rely on."""

import os
import subprocess
from pathlib import Path

import numpy as np
import support
from paraview import servermanager, simple

AXIS = {
    "Source": "Array",
    "Scale": "Linear",
    "LinearThreshold": 1,
    "Binning": "Count",
    "BinWidth": 1,
    "BinEdges": [],
    "UseCustomBinRanges": 0,
    "PercentileRange": [0, 100],
}
DEVICE = {"Device": "Auto", "DeviceMemoryLimit": 0, "HostMemoryLimit": 0}
SHARED = {
    **DEVICE,
    "Origin": [0, 0, 0],
    "PositionOf": "Auto",
    "CacheTimeSteps": 0,
    "IncludeUpperBound": 1,
    "ClampOutliers": 0,
    "Normalize": 0,
    "Density": 0,
    "WeightArray": ["POINTS", ""],
    "MaskArray": ["POINTS", ""],
    "WeightByCellSize": 0,
    "StatisticArrays": [],
    "IncludeEdges": 0,
}
SINGLE_AXIS = {
    **SHARED,
    **AXIS,
    "BinCount": 10,
    "CenterBinsAroundMinAndMax": 0,
    "CalculateAverages": 0,
    "Accumulation": "None",
}
PARAVIEW_PROPERTIES = ("SelectInputArray", "Component", "CustomBinRanges")
LABELS = {
    "GPUHistogram": "GPU Histogram",
    "GPUJointHistogram": "GPU Joint Histogram",
    "GPUHistogramOverTime": "GPU Histogram Over Time",
    "GPUExtractBins": "GPU Extract Bins",
}


def get_properties(proxy, names=None):
    values = {name: proxy.GetPropertyValue(name) for name in names or proxy.ListProperties()}
    values.pop("Input", None)
    return {
        name: list(value) if isinstance(value, servermanager.VectorProperty) and len(value) != 1
        else value
        for name, value in values.items()
    }  # fmt: skip


def make_updated_wavelet():
    wavelet = simple.Wavelet()
    wavelet.UpdatePipeline()
    return wavelet


class DefaultValueTest(support.TestCase):
    def test_histogram(self):
        wavelet = make_updated_wavelet()
        reference = get_properties(simple.Histogram(Input=wavelet), PARAVIEW_PROPERTIES)
        expected = {**SINGLE_AXIS, **reference, "Percentiles": [], "AllTimeSteps": 0}
        self.assertEqual(get_properties(simple.GPUHistogram(Input=wavelet)), expected)

    def test_over_time(self):
        wavelet = make_updated_wavelet()
        reference = get_properties(simple.Histogram(Input=wavelet), PARAVIEW_PROPERTIES)
        over_time = simple.GPUHistogramOverTime(Input=wavelet)
        self.assertEqual(get_properties(over_time), {**SINGLE_AXIS, **reference})

    def test_joint(self):
        expected = {**SHARED, "Dimensions": 2, "AllTimeSteps": 0}
        for axis in "XYZ":
            expected |= {axis + name: value for name, value in {**AXIS, "BinCount": 64}.items()}
        actual = get_properties(simple.GPUJointHistogram(Input=make_updated_wavelet()))
        for axis in "XYZ":
            for name in ("Array", "Component", "CustomBinRanges"):
                del actual[axis + name]
        self.assertEqual(actual, expected)

    def test_extract_bins(self):
        extract = simple.GPUExtractBins(Input=make_updated_wavelet())
        self.assertEqual(get_properties(extract, [*DEVICE, "Bins"]), {**DEVICE, "Bins": []})

    def test_active_scalars_of_an_input_that_has_not_been_updated(self):
        histogram = simple.GPUHistogram(Input=simple.Wavelet())
        self.assertEqual(support.Result(histogram).tuple_counts, {"binned": 21**3})
        self.assertEqual(self.log.warnings, [])

    def test_a_vector_defaults_to_its_first_component(self):
        source = support.make_table_source(v=np.arange(12.0).reshape(4, 3))
        edges = support.Result(simple.GPUHistogram(Input=source))["bin_edges"]
        self.assertEqual((edges[0], edges[-1]), (0, 9))

    def test_joint_axes_default_to_different_arrays(self):
        for has_run in (False, True):
            source = simple.Elevation(Input=simple.Wavelet())
            if has_run:
                source.UpdatePipeline()
            joint = simple.GPUJointHistogram(Input=source)
            self.assertEqual({joint.XArray[1], joint.YArray[1]}, {"RTData", "Elevation"})
        for name, other in (("RTData", "Elevation"), ("Elevation", "RTData")):
            joint = simple.GPUJointHistogram(Input=source, XArray=["POINTS", name])
            self.assertEqual(joint.YArray[1], other)

    def test_the_default_array_is_from_the_input_not_the_active_source(self):
        wavelet = make_updated_wavelet()
        support.make_table_source(other=[1.0])
        self.assertEqual(simple.GPUHistogram(Input=wavelet).SelectInputArray[1], "RTData")


class ConstructorArgumentTest(support.TestCase):
    def test_a_range_that_equals_the_initial_value_is_kept(self):
        wavelet = make_updated_wavelet()
        values = support.copy_arrays(support.get_output(wavelet).GetPointData())["RTData"].astype(
            float
        )
        arguments = {"UseCustomBinRanges": 1, "CustomBinRanges": [0, 100], "BinCount": 4}
        joint = {axis + name: value for axis in "XYZ" for name, value in arguments.items()}
        expected = np.histogram(values, 4, (0, 100))[0]

        def check(device):
            for make in (simple.GPUHistogram, simple.GPUHistogramOverTime):
                result = support.Result(make(wavelet, Device=device, **arguments))
                self.assert_array_equal(result.values, expected)
            histogram = simple.GPUJointHistogram(wavelet, Device=device, Dimensions=3, **joint)
            self.assertEqual(get_properties(histogram, joint), joint)
            self.assert_array_equal(support.Result(histogram).values[:: 1 + 4 + 16], expected)

        self.run_on_each_device(check)

    def test_arguments_that_equal_their_defaults_are_kept(self):
        wavelet = make_updated_wavelet()
        for make in (simple.GPUHistogram, simple.GPUHistogramOverTime, simple.GPUJointHistogram):
            arguments = get_properties(make(wavelet))
            for name in arguments:
                if name.endswith("Array"):
                    arguments[name] = ["POINTS", ""]
                elif name.endswith("CustomBinRanges") and "Use" not in name:
                    arguments[name] = [0, 100]
                elif name.endswith("Component"):
                    arguments[name] = 0
            self.assertEqual(get_properties(make(wavelet, **arguments)), arguments)

    def test_a_heat_map_view_keeps_its_background(self):
        view = simple.CreateView("GPUHeatMapView", Background=[0, 0, 0.5])
        self.addCleanup(simple.Delete, view)
        self.assertEqual(list(view.Background), [0, 0, 0.5])
        self.assertEqual(view.UseColorPaletteForBackground, 0)

    def test_a_heat_map_view_keeps_arguments_that_equal_the_defaults_of_a_render_view(self):
        defaults = {
            "Background": [1, 1, 1],
            "OrientationAxesVisibility": 0,
            "UseColorPaletteForBackground": 0,
            "UseFXAA": 0,
        }
        render_view = simple.CreateView("RenderView")
        self.addCleanup(simple.Delete, render_view)
        for name, value in get_properties(render_view, defaults).items():
            with self.subTest(name=name):
                self.assertNotEqual(value, defaults[name])
                view = simple.CreateView("GPUHeatMapView", **{name: value})
                self.addCleanup(simple.Delete, view)
                self.assertEqual(get_properties(view, defaults), {**defaults, name: value})


class ProxyDefinitionTest(support.TestCase):
    def get_prototypes(self):
        manager = servermanager.ProxyManager()
        return {name: manager.GetPrototypeProxy("filters", name) for name in LABELS}

    def test_menu_labels(self):
        self.assertEqual({n: p.GetXMLLabel() for n, p in self.get_prototypes().items()}, LABELS)

    def test_every_property_has_help(self):
        for name, prototype in self.get_prototypes().items():
            for property_ in servermanager.PropertyIterator(prototype):
                with self.subTest(filter=name, property=property_.GetXMLName()):
                    self.assertGreater(
                        len(property_.GetDocumentation().GetDescription().split()), 4
                    )

    def test_the_reference_has_every_property(self):
        reference = (support.ROOT / "docs/reference.md").read_text()
        for name in LABELS:
            for property_ in getattr(simple, name)(Input=simple.Wavelet()).ListProperties():
                if not (name == "GPUJointHistogram" and property_[0] in "YZ"):
                    self.assertIn(f"`{property_}`", reference)

    def test_enumerations_number_from_zero(self):
        enumerations = {
            "Source": "Array,X,Y,Z,Radius",
            "PositionOf": "Auto,Points,Cells",
            "Scale": "Linear,Log,Symlog",
            "Binning": "Count,Width,Edges,Integers,Equal Population,"
            "Auto,Freedman-Diaconis,Sturges,Scott",
            "Accumulation": "None,Ascending,Descending",
            "Device": "Auto,OpenGL,CPU",
        }
        histogram = simple.GPUHistogram(Input=simple.Wavelet())
        for name, labels in enumerations.items():
            for number, text in enumerate(labels.split(",")):
                setattr(histogram, name, text)
                self.assertEqual(histogram.SMProxy.GetProperty(name).GetElement(0), number)


class PluginLoadingTest(support.TestCase):
    def test_paraview_can_load_every_library_in_the_plugin_directory(self):
        # Whether a dangling pointer into an unloaded library faults depends on its next address.
        for _ in range(3):
            run = subprocess.run(
                [
                    Path(os.environ["GPUHISTOGRAM_HOST_BIN"], "pvpython"),
                    *("--dr", "-c", "from paraview.simple import *; GPUHistogram(Wavelet())"),
                ],
                env={**os.environ, "PV_PLUGIN_PATH": str(Path(support.PLUGIN).parent)},
                capture_output=True,
                text=True,
                check=False,
            )
            self.assertEqual((run.returncode, run.stderr), (0, ""))
