"""Runs each script in docs/recipes.md and compares its results with independent values."""

import contextlib
import io
import math
import os
import re
import sys
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
import support
from paraview import simple


def read_recipes():
    """Returns the Python code of each section, keyed by its heading in snake case."""
    recipes = {}
    for section in (support.ROOT / "docs/recipes.md").read_text().split("\n## ")[1:]:
        heading = section.partition("\n")[0]
        if blocks := re.findall(r"```python\n(.*?)```", section, re.DOTALL):
            recipes[re.sub(r"\W+", "_", heading.lower())] = "\n".join(blocks)
    return recipes


def get_cell_arrays(source):
    return support.copy_arrays(support.get_output(source).GetCellData())


def get_point_arrays(source):
    return support.copy_arrays(support.get_output(source).GetPointData())


class RecipeTest(support.TestCase):
    def run_recipe(self, name):
        """Runs the recipe in a temporary directory. Returns its variables and its histogram."""
        output_directory = tempfile.TemporaryDirectory()
        self.addCleanup(output_directory.cleanup)
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(output_directory.name)
        variables = {}
        with (
            mock.patch.object(sys, "argv", [name, support.PLUGIN]),
            contextlib.redirect_stdout(io.StringIO()),
        ):
            exec(compile(read_recipes()[name], name, "exec"), variables)
        if "view" in variables:
            self.addCleanup(simple.Delete, variables["view"])
            (screenshot,) = Path.cwd().glob("*.png")
            is_colored = np.ptp(support.read_image(str(screenshot)), axis=2) > 60
            self.assertGreater(is_colored.mean(), 0.005, f"{screenshot.name} is blank.")
        self.assertEqual(self.log.warnings, [])
        return variables, support.Result(variables["histogram"])

    def test_every_recipe_has_a_test(self):
        for name in read_recipes():
            self.assertIn(f"test_{name}", dir(self))

    def test_volume_weighted_pdf(self):
        variables, table = self.run_recipe("volume_weighted_pdf")
        density = get_cell_arrays(variables["gas"])["Density"]
        volumes = np.tile(np.diff(np.exp(np.arange(-20, 21) / 10)), 40 * 40)
        edges = np.geomspace(density.min(), density.max(), 33)
        expected, _ = np.histogram(density, edges, weights=volumes, density=True)
        # The tolerance covers point coordinates that are stored as float32.
        np.testing.assert_allclose(table["bin_values"], expected, rtol=1e-5)

    def test_phase_plot(self):
        variables, table = self.run_recipe("phase_plot")
        cells = get_cell_arrays(variables["gas"])
        axes = [cells["Temperature"], cells["Density"]]
        edges = [np.geomspace(values.min(), values.max(), 65) for values in axes]
        # Every cell has volume 1, so its mass equals its density.
        expected, _ = np.histogramdd(axes, edges, weights=cells["Density"])
        np.testing.assert_allclose(table["bin_values"], expected.ravel(), rtol=1e-12)

    def test_profile(self):
        variables, table = self.run_recipe("profile")
        values = get_point_arrays(variables["wavelet"])["RTData"].astype(float)
        radii = np.linalg.norm(np.mgrid[-20:21, -20:21, -20:21], axis=0).ravel()
        shells = [values[radii // 2 == index] for index in range(18)]
        for suffix, reduce in (("min", np.min), ("average", np.mean), ("max", np.max)):
            expected = [reduce(shell) for shell in shells]
            np.testing.assert_allclose(table[f"RTData_{suffix}"], expected, rtol=1e-12)

    def test_fraction_above_a_threshold(self):
        variables, _ = self.run_recipe("fraction_above_a_threshold")
        values = get_cell_arrays(variables["cells"])["RTData"]
        self.assertEqual(variables["fraction"], np.count_nonzero(values >= 200) / values.size)

    def test_area_weighting_on_a_sphere(self):
        variables, _ = self.run_recipe("area_weighting_on_a_sphere")
        self.assertAlmostEqual(variables["area"], 4 * math.pi, delta=0.002)
        # The mean of z^2 over the unit sphere is 1/3.
        self.assertAlmostEqual(variables["mean"], 300 - 45 / 3, delta=0.01)
        unweighted_mean = get_cell_arrays(variables["globe"])["Temperature"].mean()
        self.assertAlmostEqual(unweighted_mean, 277.6, delta=0.05)

    def test_export_with_full_precision(self):
        variables, _ = self.run_recipe("export_with_full_precision")
        values = get_point_arrays(variables["wavelet"])["RTData"].astype(float)
        counts, edges = np.histogram(values, 30)
        saved = np.genfromtxt("histogram.csv", delimiter=",", names=True)
        self.assert_array_equal(saved["bin_values"], counts / values.size)
        self.assert_array_equal(saved["bin_lower"], edges[:-1])
        self.assert_array_equal(saved["bin_upper"], edges[1:])
        self.assert_array_equal(variables["fractions"], counts / values.size)
        self.assert_array_equal(variables["edges"], edges)
