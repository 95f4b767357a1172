"""GPUHistogram's table against numpy and math.fsum."""

import itertools
import math

import meshes
import numpy as np
import support
from paraview import simple

RANDOM = np.random.default_rng(7)
VALUES = RANDOM.normal(3, 2, 5000)
WEIGHTS = RANDOM.uniform(0.1, 1, 5000) * 10.0 ** RANDOM.integers(-8, 8, 5000)
OTHER = RANDOM.normal(1e6, 1, (5000, 2))


def sum_per_bin(terms, bins, count):
    return np.array([math.fsum(terms[bins == index]) for index in range(count)])


class HistogramTest(support.TestCase):
    def compute_results(self, values=VALUES, **settings):
        """Returns the table computed on each device."""
        source = support.make_table_source(
            v=values, w=WEIGHTS[: len(values)], o=OTHER[: len(values)]
        )
        return [
            support.Result(
                simple.GPUHistogram(
                    Input=source, SelectInputArray=["ROWS", "v"], Device=device, **settings
                )
            )
            for device in support.DEVICES
        ]

    def test_default_table(self):
        counts, edges = np.histogram(VALUES, 10)
        for result, devices in zip(
            self.compute_results(), (("host context", "own context"), ("cpu",)), strict=True
        ):
            self.assertEqual(list(result.columns), ["bin_extents", "bin_values"])
            self.assert_array_equal(
                result["bin_edges"], np.linspace(VALUES.min(), VALUES.max(), 11)
            )
            np.testing.assert_allclose(result["bin_extents"], (edges[1:] + edges[:-1]) / 2)
            self.assert_array_equal(result["bin_values"], counts)
            self.assertEqual(result.tuple_counts, {"binned": 5000})
            for name in ("bin_values", "uploaded_bytes", "duplicates", *support.TUPLE_COUNT_FIELDS):
                self.assertEqual(result[name].dtype, np.int64)
            self.assertNotIn("percentiles", result.fields)
            self.assertIn(result["device"][0], devices)
            self.assertEqual(len(result["renderer"]), 1)

    def test_column_order(self):
        statistic_names = ("total", "average", "stddev", "min", "max")
        for result in self.compute_results(
            IncludeEdges=1, Accumulation="Ascending", CalculateAverages=1, StatisticArrays=["o"]
        ):
            self.assertEqual(
                list(result.columns),
                ["bin_extents", "bin_values", "bin_lower", "bin_upper", "bin_accumulation"]
                + ["w_total", "w_average"]
                + [f"o_{statistic}" for statistic in statistic_names],
            )
            self.assert_array_equal(result["bin_lower"], result["bin_edges"][:-1])
            self.assert_array_equal(result["bin_upper"], result["bin_edges"][1:])

    def test_matches_paraview_histogram_on_finite_data(self):
        wavelet = simple.Wavelet()
        wavelet.UpdatePipeline()
        for settings in ({}, {"CenterBinsAroundMinAndMax": 1}, {"Normalize": 1, "BinCount": 37}):
            simple.SetActiveSource(wavelet)
            reference = support.Result(simple.Histogram(Input=wavelet, **settings))
            actual = support.Result(simple.GPUHistogram(Input=wavelet, **settings))
            for column in ("bin_extents", "bin_values"):
                np.testing.assert_allclose(actual[column], reference[column], rtol=1e-12)

    def test_custom_range_bounds(self):
        values = np.array([-5, 0, 0.5, 1, 2, 9, np.nan])
        custom = {"UseCustomBinRanges": 1, "CustomBinRanges": [0, 2], "BinCount": 2}
        for settings, counts, tuple_counts in (
            ({}, [2, 2], {"underflow": 1, "overflow": 1}),
            ({"IncludeUpperBound": 0}, [2, 1], {"underflow": 1, "overflow": 2}),
            ({"ClampOutliers": 1}, [3, 3], {}),
        ):
            for result in self.compute_results(values, **custom, **settings):
                self.assertEqual(result.values, counts)
                self.assertEqual(
                    result.tuple_counts, {"nan": 1, "binned": sum(counts), **tuple_counts}
                )

    def test_binning_rules_match_numpy(self):
        for rule, name in (("Freedman-Diaconis", "fd"), ("Sturges", "sturges"), ("Scott", "scott")):
            for result in self.compute_results(Binning=rule):
                self.assert_array_equal(result["bin_edges"], np.histogram_bin_edges(VALUES, name))
        counts = [len(np.histogram_bin_edges(VALUES, name)) for name in ("fd", "sturges")]
        for result in self.compute_results(Binning="Auto"):
            self.assertEqual(len(result["bin_edges"]), max(counts))

    def test_rules_do_not_alias_integers(self):
        values = np.random.default_rng(3).normal(120, 12, 512**2).astype(np.uint8)
        source = support.make_table_source(v=values)
        for device, rule in itertools.product(
            support.DEVICES, ("Auto", "Freedman-Diaconis", "Scott")
        ):
            result = support.Result(
                simple.GPUHistogram(
                    Input=source, SelectInputArray=["ROWS", "v"], Device=device, Binning=rule
                )
            )
            self.assert_array_equal(result["bin_values"], np.bincount(values)[values.min() :])
            self.assert_array_equal(
                result["bin_extents"], np.arange(values.min(), values.max() + 1)
            )

    def test_duplicates_counts_ghosts_but_not_hidden_points(self):
        image = meshes.add_arrays(
            meshes.make_image((5, 1, 1)), "POINT", ghosts=[0, 1, 1, 2, 0], v=np.arange(5.0)
        )
        for device, create_filter in itertools.product(
            support.DEVICES, (simple.GPUHistogram, simple.GPUHistogramOverTime)
        ):
            result = support.Result(
                create_filter(
                    Input=support.make_source(image),
                    SelectInputArray=["POINTS", "v"],
                    Device=device,
                )
            )
            self.assertEqual(result["duplicates"].tolist(), [2])
            self.assertEqual(result.tuple_counts, {"skipped": 1, "binned": 2})

    def test_integers_width_edges_and_equal_population_rules(self):
        integers = np.array([2, 5, 5, 3], dtype=np.int16)
        for result in self.compute_results(integers, Binning="Integers"):
            self.assertEqual(result["bin_extents"].tolist(), [2, 3, 4, 5])
            self.assertEqual(result.values, [1, 1, 0, 2])
        for result in self.compute_results(np.array([0, 0.4, 0.9]), Binning="Width", BinWidth=0.3):
            self.assertEqual(result.values, [1, 1, 1])
        for result in self.compute_results(Binning="Edges", BinEdges=[-1, 0, 5]):
            self.assert_array_equal(result["bin_values"], np.histogram(VALUES, [-1, 0, 5])[0])
        for result in self.compute_results(Binning="Equal Population", BinCount=4):
            self.assertEqual(result.values, [1250] * 4)

    def test_log_and_symlog(self):
        values = np.array([1e-6, 1e-5, 1e-4, 1e-3, 0, -1])
        for result in self.compute_results(values, Scale="Log", BinCount=3):
            self.assertEqual(result["bin_edges"].tolist(), [1e-6, 1e-5, 1e-4, 1e-3])
            self.assertEqual((result.values, result.tuple_counts["underflow"]), ([1, 1, 2], 2))
        for result in self.compute_results(Scale="Symlog", LinearThreshold=0.1):
            edges = result["bin_edges"]
            steps = np.diff(np.sign(edges) * np.log10(1 + abs(edges) / 0.1))
            np.testing.assert_allclose(steps, steps[0])
            self.assert_array_equal(result["bin_values"], np.histogram(VALUES, edges)[0])

    def test_percentiles(self):
        percentages = [0, 1, 25, 50, 99.5, 100]
        expected = np.percentile(VALUES, percentages, method="averaged_inverted_cdf")
        for result in self.compute_results(Percentiles=percentages, PercentileRange=[25, 50]):
            np.testing.assert_allclose(result["percentiles"], expected, rtol=1e-15)
            self.assert_array_equal(result["bin_edges"][[0, -1]], result["percentiles"][2:4])

    def test_weights_and_statistics(self):
        for result in self.compute_results(
            WeightArray=["ROWS", "w"], StatisticArrays=["o"], BinCount=5
        ):
            bins = support.compute_bin_indices(VALUES, result["bin_edges"])
            weights = sum_per_bin(WEIGHTS, bins, 5)
            self.assert_array_equal(result["bin_values"], weights)
            self.assertEqual(result.tuple_counts, {"binned": 5000})
            for component, other in enumerate(OTHER.T):
                totals = sum_per_bin(WEIGHTS * other, bins, 5)
                variance = (
                    sum_per_bin(WEIGHTS * (other - (totals / weights)[bins]) ** 2, bins, 5)
                    / weights
                )
                self.assert_array_equal(result["o_total"][:, component], totals)
                np.testing.assert_allclose(result["o_average"][:, component], totals / weights)
                np.testing.assert_allclose(result["o_stddev"][:, component], np.sqrt(variance))
                for statistic, extreme in (("o_min", np.min), ("o_max", np.max)):
                    expected = [extreme(other[bins == index]) for index in range(5)]
                    self.assert_array_equal(result[statistic][:, component], expected)

    def test_fractions_densities_and_accumulation(self):
        counts = np.histogram(VALUES, 10)[0]
        for result in self.compute_results(Accumulation="Descending"):
            self.assert_array_equal(result["bin_accumulation"], counts[::-1].cumsum()[::-1])
        for result in self.compute_results(Normalize=1):
            self.assert_array_equal(result["bin_values"], counts / 5000)
        for result in self.compute_results(Density=1, Accumulation="Ascending"):
            np.testing.assert_allclose(result["bin_values"], np.histogram(VALUES, density=True)[0])
            self.assert_array_equal(result["bin_accumulation"], counts.cumsum() / 5000)

    def test_input_field_data_is_not_copied_to_the_output(self):
        source = support.make_table_source(v=VALUES)
        meshes.add_arrays(support.get_output(source), "FIELD", percentiles=[1.0])
        histogram = simple.GPUHistogram(Input=source, SelectInputArray=["ROWS", "v"])
        self.assertNotIn("percentiles", support.Result(histogram).fields)

    def test_a_bin_count_change_uploads_nothing_with_a_shared_input(self):
        wavelet = simple.Wavelet()
        wavelet.UpdatePipeline()
        simple.Contour(Input=wavelet).UpdatePipeline()
        histogram = simple.GPUHistogram(Input=wavelet, Device="OpenGL")
        self.assertEqual(support.Result(histogram)["uploaded_bytes"], 4 * 21**3)
        histogram.BinCount = 11
        self.assertEqual(support.Result(histogram)["uploaded_bytes"], 0)
        wavelet.Maximum = 100
        self.assertEqual(support.Result(histogram)["uploaded_bytes"], 4 * 21**3)
