"""Caching, memory, threads, signals and forks in the Python package."""

import os
import re
import signal
import subprocess
import sys
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gpuhistogram
import numpy as np
from numpy.testing import assert_array_equal


def get_resident_mebibytes(field="VmRSS"):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) // 1024


class DatasetTest(unittest.TestCase):
    def test_repeated_queries_get_an_index_that_is_freed_with_the_data_set(self):
        generator = np.random.default_rng(0)
        x = np.ma.masked_less(generator.standard_normal(2**24), -2)
        expected = np.histogram(x.compressed(), 99)
        dataset = gpuhistogram.Dataset(x=x)
        for bins in range(100, 400):
            dataset.histogram("x", bins, device="cpu")
        actual = dataset.histogram("x", 99, device="cpu")
        self.assertEqual(dataset.last_execution, ("cpu", "index"))
        assert_array_equal(actual[0], expected[0])
        resident = get_resident_mebibytes()
        del dataset
        self.assertLess(get_resident_mebibytes(), resident - 100)

    def test_the_methods_match_the_functions(self):
        x, y, w = np.random.default_rng(1).integers(0, 50, (3, 1000))
        dataset = gpuhistogram.Dataset(x=x, y=y, self=w)
        assert_array_equal(
            dataset.histogram2d("x", "y", weights="self", device="opengl")[0],
            np.histogram2d(x, y, weights=w)[0],
        )
        self.assertEqual(dataset.last_execution, ("own context", "scan"))
        assert_array_equal(
            dataset.histogramdd(["y", "self", "x"], 4)[0], np.histogramdd([y, w, x], 4)[0]
        )
        with self.assertRaisesRegex(KeyError, "'z'"):
            dataset.histogram("z")


class RuntimeTest(unittest.TestCase):
    def test_the_functions_see_values_that_were_edited_in_place(self):
        values = np.zeros(2**18, np.float32)
        for device in ("auto", "opengl"):
            for count in range(1, 60):
                values[:] = np.arange(values.size) < count
                self.assertEqual(gpuhistogram.histogram(values, 2, device=device)[0][1], count)

    def test_a_strided_array_is_not_copied(self):
        values = np.broadcast_to(np.arange(1000.0), (100_000, 1000))
        Path("/proc/self/clear_refs").write_text("5")
        peak = get_resident_mebibytes("VmHWM")
        counts, _ = gpuhistogram.histogram(values, 4, weights=values, device="cpu")
        self.assertEqual(counts.sum(), 100_000 * 499_500)
        self.assertLess(get_resident_mebibytes("VmHWM"), peak + 50)

    def test_threads_may_call_concurrently(self):
        values = np.random.default_rng(2).random(200_000)
        dataset = gpuhistogram.Dataset(x=values)

        def compute_counts(bins):
            return dataset.histogram("x", bins, device="opengl" if bins % 8 == 0 else "auto")[0]

        with ThreadPoolExecutor(4) as executor:
            for bins, counts in enumerate(executor.map(compute_counts, range(1, 200)), 1):
                assert_array_equal(counts, np.histogram(values, bins)[0])

    def test_an_interrupt_cancels_a_query_that_would_take_minutes(self):
        values = np.broadcast_to(np.arange(1000.0), (10**9, 1000))
        # A process that was started in the background ignores the signal.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        start = time.monotonic()
        with self.assertRaises(KeyboardInterrupt):
            gpuhistogram.histogram(values, device="cpu")
        self.assertLess(time.monotonic() - start, 30)

    def test_a_forked_process_uses_the_cpu(self):
        script = """
import os, sys, numpy, gpuhistogram
values = numpy.arange(2.0**20)
gpuhistogram.histogram(values, device="opengl")
if os.fork():
    sys.exit(os.wait()[1] != 0)
print(gpuhistogram.histogram(values, 2)[0])
try:
    gpuhistogram.histogram(values, device="opengl")
except gpuhistogram.DeviceError as error:
    print(error, flush=True)
os._exit(0)
"""
        output = subprocess.check_output([sys.executable, "-c", script], text=True, timeout=120)
        self.assertRegex(output, r"\[524288 524288\]\n.*forked")

    def test_without_a_driver_only_opengl_fails(self):
        script = "import gpuhistogram as g; print(g.histogram([1], 1)[0])\n"
        script += "g.histogram([1], device='opengl')"
        environment = {**os.environ, "__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent"}
        run = subprocess.run(
            [sys.executable, "-c", script], env=environment, capture_output=True, text=True
        )
        self.assertEqual(run.stdout, "[1]\n")
        self.assertIn("DeviceError: Device is OpenGL, which cannot run here.", run.stderr)

    def test_the_library_exports_only_its_interface(self):
        library = Path(gpuhistogram.__file__).with_name("libgpuhistogram.so")
        symbols = subprocess.check_output(["nm", "-D", "--defined-only", "-j", library], text=True)
        declared = re.findall(r"(gpuhist_\w+)\(", library.with_name("gpuhistogram.h").read_text())
        self.assertCountEqual(symbols.split(), declared)
