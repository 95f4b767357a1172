"""The numpy interface of the Python package, with the installed numpy as the oracle."""

import itertools
import math
import unittest
import warnings

import gpuhistogram
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

DEVICES = ("cpu", "opengl")
TYPES = ("i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8")
RULES = ("auto", "doane", "fd", "rice", "scott", "sqrt", "stone", "sturges")
NUMPY_VERSION = tuple(map(int, np.__version__.split(".")[:2]))


def generate_values(seed, size, dtype="f8"):
    generator = np.random.default_rng(seed)
    return np.clip(generator.gamma(2 + seed % 3, 12, size), 0, 120).astype(dtype)


class FunctionTestCase(unittest.TestCase):
    def assert_matches_numpy(self, name, *arguments, device="auto", rtol=0, **keywords):
        *actual_edges, actual = reversed(
            getattr(gpuhistogram, name)(*arguments, **keywords, device=device)
        )
        *expected_edges, expected = reversed(getattr(np, name)(*arguments, **keywords))
        if name == "histogramdd":
            actual_edges, expected_edges = actual_edges[0], expected_edges[0]
        self.assertEqual(
            [edges.dtype for edges in actual_edges], [edges.dtype for edges in expected_edges]
        )
        for axis, edges in enumerate(actual_edges):
            assert_array_equal(edges, expected_edges[axis])
        self.assertEqual((actual.dtype, actual.shape), (expected.dtype, expected.shape))
        assert_allclose(actual, expected, rtol=rtol)


class HistogramTest(FunctionTestCase):
    def test_every_type_on_both_devices(self):
        for seed, (dtype, device) in enumerate(itertools.product(TYPES, DEVICES)):
            with self.subTest(dtype=dtype, device=device):
                values = generate_values(seed, 5000, dtype)
                self.assert_matches_numpy("histogram", values, 17, device=device)
                self.assert_matches_numpy("histogram", values, 20, (10, 50), device=device)

    def test_edges_may_be_infinite_or_repeated(self):
        values = np.array([-np.inf, 0, 1, 1, 2, 3, 3, 4, np.inf, np.nan])
        for edges, device in itertools.product(
            ([0, 1, 1, 3, 3], [1, 1], [-np.inf, 1, np.inf], [0, 0, 0, 2.5], (1, 2)), DEVICES
        ):
            with self.subTest(edges=edges, device=device):
                self.assert_matches_numpy("histogram", values, edges, device=device)

    def test_small_and_constant_inputs(self):
        for values, bins in itertools.product(
            ([], [3], [2.5] * 4, 7, [[1, 2], [3, 5]]), (3, *RULES)
        ):
            with self.subTest(values=values, bins=bins), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                if NUMPY_VERSION >= (2, 3) or np.ptp(values or [0]) == 0:
                    self.assert_matches_numpy("histogram", values, bins)

    def test_rules(self):
        for seed, (rule, dtype, bounds) in enumerate(
            itertools.product(RULES, ("f4", "f8", "i4"), (None, (5, 60)))
        ):
            # Older versions have no lower limits on the width.
            if NUMPY_VERSION >= (2, 3) or (rule != "auto" and dtype != "i4"):
                with self.subTest(rule=rule, dtype=dtype, bounds=bounds), warnings.catch_warnings():
                    warnings.simplefilter("ignore", RuntimeWarning)
                    values = generate_values(seed, 4096 + seed % 2 * 905, dtype)
                    self.assert_matches_numpy("histogram", values, rule, bounds)

    def test_weights_of_every_kind(self):
        values = generate_values(0, 3000)
        for dtype in ("i4", "u2", "i8", "f4", "f8", "c16"):
            with self.subTest(dtype=dtype):
                weights = generate_values(1, 3000, dtype)
                weights = weights * (1 - 2j) if dtype == "c16" else weights
                rtol = {"f4": 1e-6, "f8": 1e-14, "c16": 1e-14}.get(dtype, 0)
                self.assert_matches_numpy("histogram", values, weights=weights, rtol=rtol)
        self.assert_matches_numpy("histogram", values, weights=values, density=True, rtol=1e-14)

    def test_sums_are_exact(self):
        weights = [1e30, 1.0, -1e30, 2**-40]
        for device in DEVICES:
            sums, _ = gpuhistogram.histogram([0] * 4, 1, weights=weights, device=device)
            self.assertEqual(sums[0], math.fsum(weights))
            sums, _ = gpuhistogram.histogram(
                [0] * 4, 1, weights=[-(2**53)] * 3 + [1], device=device
            )
            self.assertEqual(int(sums[0]), 1 - 3 * 2**53)

    def test_a_weight_that_is_not_finite_affects_only_its_bin(self):
        values = [0, 1, 1, 2, 2, 3, 4, 9, np.nan]
        weights = [1, np.nan, 1, np.inf, -np.inf, 2, np.inf, np.nan, np.nan]
        sums, _ = gpuhistogram.histogram(values, 4, (0, 4), weights=weights)
        assert_array_equal(sums, [1, np.nan, np.nan, np.inf])

    def test_any_memory_layout(self):
        cube = generate_values(0, (20, 30, 70))
        records = np.zeros(cube.size, [("flag", "u1"), ("value", "f8")])
        records["value"] = cube.ravel()
        for name, values in {
            "strided": cube.ravel()[::3],
            "reversed": cube[::-1, :, ::-2],
            "sliced": cube[1:, 2:-3, 5:],
            "transposed": cube.transpose(1, 0, 2),
            "Fortran": np.asfortranarray(cube),
            "broadcast": np.broadcast_to(cube[0, 0], cube.shape),
            "unaligned": records["value"],
            "big-endian": cube.astype(">f4"),
        }.items():
            with self.subTest(name):
                self.assert_matches_numpy("histogram", values, 31)
                weights = np.arange(values.size).reshape(values.shape)
                self.assert_matches_numpy("histogram", values, 31, weights=weights)

    def test_booleans_and_half_precision(self):
        assert_array_equal(gpuhistogram.histogram([True, False, True], 2)[0], [1, 2])
        values = generate_values(0, 1000, "f2")
        counts, edges = gpuhistogram.histogram(values, 7)
        self.assertEqual(edges.dtype, np.float16)
        assert_array_equal(counts, np.histogram(values.astype("f8"), edges.astype("f8"))[0])

    def test_masked_values_and_weights_are_skipped(self):
        values = np.ma.masked_greater(generate_values(0, 2000), 60)
        values.data[values.mask] = np.nan
        weights = np.ma.masked_less(generate_values(1, 2000, "i4"), 20)
        kept = ~(values.mask | weights.mask)
        for actual, expected in (
            (gpuhistogram.histogram(values, "scott"), np.histogram(values.compressed(), "scott")),
            (
                gpuhistogram.histogram(values, weights=weights),
                np.histogram(values.data[kept], weights=weights.data[kept]),
            ),
        ):
            assert_array_equal(actual[0], expected[0])
            assert_array_equal(actual[1], expected[1])


class SeveralAxesTest(FunctionTestCase):
    def test_two_axes(self):
        x, y, weights = (
            generate_values(0, 4000, "f4"),
            generate_values(1, 4000, "i2"),
            generate_values(2, 4000),
        )
        for bins, device in itertools.product(
            (7, (5, 9), [0, 20, 30, 100], (4, [0, 20, 90])), DEVICES
        ):
            with self.subTest(bins=bins, device=device):
                self.assert_matches_numpy("histogram2d", x, y, bins, device=device)
        self.assert_matches_numpy(
            "histogram2d", x, y, 6, [(0, 50), None], density=True, weights=weights, rtol=1e-13
        )

    def test_one_to_eight_axes(self):
        for axis_count in range(1, 9):
            with self.subTest(axis_count=axis_count):
                sample = generate_values(axis_count, (3000, axis_count))
                bins = [2 + axis % 3 for axis in range(axis_count)]
                self.assert_matches_numpy("histogramdd", sample, bins)
                self.assert_matches_numpy("histogramdd", list(sample.T), 3, weights=np.arange(3000))
        self.assert_matches_numpy("histogramdd", [1, 2, 5.0])
        self.assert_matches_numpy("histogramdd", np.empty((0, 2)), 2)


class InvalidArgumentTest(unittest.TestCase):
    def test_the_error_names_the_value(self):
        values = np.arange(4.0)
        for error, pattern, function, arguments, keywords in (
            (ValueError, "contains nan", "histogram", ([1, np.nan],), {}),
            (ValueError, "contains nan", "histogram", ([np.nan], "auto"), {}),
            (ValueError, "axis 1 contains inf", "histogram2d", ([1, 2], [1, np.inf]), {}),
            (ValueError, "0 bins", "histogram", (values, 0), {}),
            (ValueError, "1000000000000 bins", "histogram", (values, 10**12), {}),
            (ValueError, "25000000 bins", "histogram2d", (values, values, 5000), {}),
            (ValueError, "1 follows 2", "histogram", (values, [0, 2, 1]), {}),
            (ValueError, "nan follows 0", "histogram", (values, [0, np.nan]), {}),
            (ValueError, r"\(2, 1\)", "histogram", (values, 3, (2, 1)), {}),
            (ValueError, "no 10 bins", "histogram", ([1, 1 + 2**-52],), {}),
            (ValueError, "'best'", "histogram", (values, "best"), {}),
            (ValueError, r"\(4,\) and \(3,\)", "histogram", (values,), {"weights": values[1:]}),
            (ValueError, "'cuda'", "histogram", (values,), {"device": "cuda"}),
            (ValueError, "9 axes", "histogramdd", (np.zeros((2, 9)),), {}),
            (TypeError, "2.5", "histogram", (values, 2.5), {}),
            (TypeError, "weights", "histogram", (values, "fd"), {"weights": values}),
            (TypeError, "<U1", "histogram", (["a"],), {}),
            (TypeError, "complex128", "histogram", ([1j],), {}),
        ):
            with self.subTest(pattern), self.assertRaisesRegex(error, pattern):
                getattr(gpuhistogram, function)(*arguments, **keywords)
