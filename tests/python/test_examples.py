"""Runs each example and checks its results and its screenshot."""

import os
import runpy
import sys
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
import support
from paraview import simple


def get_point_array(source, name, time=None):
    return support.copy_arrays(support.get_output(source, time=time).GetPointData())[name]


class ExampleTest(support.TestCase):
    def run_example(self, name):
        """Returns the script's global variables and its histogram table."""
        script = support.ROOT / "examples" / f"{name}.py"
        self.addCleanup(os.chdir, Path.cwd())
        with (
            tempfile.TemporaryDirectory() as output_directory,
            mock.patch.object(sys, "argv", [script, support.PLUGIN]),
        ):
            os.chdir(output_directory)
            variables = runpy.run_path(str(script))
            pixels = support.read_image(f"{name}.png")
        self.addCleanup(simple.Delete, variables["view"])
        if "data_directory" in variables:
            self.addCleanup(variables["data_directory"].cleanup)
        self.assertGreater((np.ptp(pixels, axis=2) > 60).mean(), 0.005, f"{name}.png is blank.")
        self.assertEqual(self.log.warnings, [])
        return variables, support.Result(variables["histogram"])

    def test_every_example_is_tested_and_documented(self):
        documentation = (support.ROOT / "docs/recipes.md").read_text()
        for script in (support.ROOT / "examples").glob("*.py"):
            self.assertIn(f"test_{script.stem}", dir(self))
            self.assertIn(script.name, documentation)

    def test_percentile_colours(self):
        variables, _ = self.run_example("percentile_colours")
        values = get_point_array(variables["field"], "Spiked")
        points = variables["display"].LookupTable.RGBPoints
        expected = np.percentile(values, [1, 99], method="averaged_inverted_cdf")
        np.testing.assert_allclose([points[0], points[-4]], expected)

    def test_value_against_gradient(self):
        variables, table = self.run_example("value_against_gradient")
        lengths = np.linalg.norm(get_point_array(variables["gradient"], "Gradient"), axis=1)
        np.testing.assert_allclose(table["bin_edges_y"][-1], lengths.max())

    def test_over_time(self):
        variables, table = self.run_example("over_time")
        counts, _ = np.histogram(
            get_point_array(variables["series"], "RTData", 3), table["bin_edges"]
        )
        self.assert_array_equal(table["bin_values"].reshape(24, 48)[3], counts)

    def test_extract_bins(self):
        variables, table = self.run_example("extract_bins")
        self.assertEqual(
            support.get_output(variables["extract"]).GetNumberOfCells(), sum(table.values[7:])
        )
