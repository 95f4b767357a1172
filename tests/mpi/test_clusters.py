"""Results are bit-identical for any rank count, with pvbatch and with pvserver."""

import functools
import math
import os
import pickle
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
import pieces

BIN = Path(os.environ["GPUHISTOGRAM_HOST_BIN"])
SCENARIOS = Path(__file__).with_name("run_scenarios.py")
# Only Open MPI reads these variables. Ranks communicate through shared memory.
MPI_ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_btl": "self,vader",
}
RUN_DEPENDENT_FIELDS = {"device", "renderer", "uploaded_bytes", "duplicates"}
POINTS, CELLS = len(pieces.V), len(pieces.C)


def make_mpi_command(count, program, *arguments):
    return [os.environ["GPUHISTOGRAM_MPIEXEC"], "-n", count, BIN / program, "--dr", *arguments]


def run_and_load_results(make_command):
    # Variables that this interpreter's MPI runtime set must not reach the child's runtime.
    clean = {k: v for k, v in os.environ.items() if not k.startswith(("OMPI_", "PMIX_", "ORTE_"))}
    with tempfile.TemporaryDirectory() as directory:
        file = Path(directory) / "results"
        command = ["timeout", "-k", "5", "400", *map(str, make_command(file))]
        run = subprocess.run(
            command, env=clean | MPI_ENVIRONMENT, text=True, capture_output=True, check=False
        )
        if run.returncode != 0 or not file.exists():
            raise AssertionError(
                f"{command} ended with {run.returncode}:\n{run.stdout}{run.stderr}"
            )
        return pickle.loads(file.read_bytes())


@functools.cache
def run_pvbatch(rank_count):
    return run_and_load_results(
        lambda file: make_mpi_command(rank_count, "pvbatch", SCENARIOS, file)
    )


def make_client_server_command(file, client_script=SCENARIOS):
    """pvserver listens on every interface, so it runs in a loopback-only network namespace."""
    server = shlex.join(map(str, make_mpi_command(2, "pvserver", "--server-port=11111")))
    client = shlex.join(map(str, [BIN / "pvpython", "--dr", client_script, file, 11111]))
    script = f"ip link set lo up && {{ {server} & {client} && wait $!; }}"
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    return ["unshare", *as_root, "--net", "bash", "-c", script]


class SingleRankTest(unittest.TestCase):
    """Validates the single-rank results, which are the reference for the other runs."""

    def test_counts(self):
        expected = {"wavelet POINTS": 9261, "wavelet CELLS": 8000, "one cell": 8, "amr": 29}
        expected |= {"partitions POINTS": 2 * POINTS, "partitions CELLS": 2 * CELLS}
        expected |= {"global ids": POINTS, "field data": 3, "scattered points pooled": 2 * POINTS}
        expected |= {"sphere": 50, "whole array": POINTS, "partial array": POINTS * 4 // 5}
        expected |= {"distant grids": 2000, "coincident particles": 150, "converted": CELLS}
        expected |= {"partial weight": POINTS * 4 // 5}
        self.assertEqual({name: run_pvbatch(1)[name]["binned"][0] for name in expected}, expected)

    def test_values(self):
        counts, edges = np.histogram(pieces.V, 10)
        for name in ("scattered POINTS", "active scalars"):
            np.testing.assert_array_equal(run_pvbatch(1)[name]["bin_values"], counts)
        bins = np.digitize(pieces.V, edges[1:-1])
        sums = [math.fsum(pieces.W[bins == item]) for item in range(10)]
        for name in ("weighted", "after the error"):
            np.testing.assert_array_equal(run_pvbatch(1)[name]["bin_values"], sums)

    def test_averages_with_an_empty_bin(self):
        totals = [0, math.fsum(pieces.W)]
        np.testing.assert_array_equal(run_pvbatch(1)["empty first bin"]["w_total"], totals)
        averages = run_pvbatch(1)["empty first bin"]["w_average"]
        np.testing.assert_array_equal(averages, [np.nan, totals[1] / POINTS])

    def test_sizes(self):
        volume = math.prod(map(np.ptp, pieces.AXIS_COORDINATES))
        for name in ("rectilinear", "curvilinear", "separate_blocks"):
            for kind in ("POINTS", "CELLS"):
                self.assertAlmostEqual(
                    run_pvbatch(1)[f"{name} {kind} sizes"]["bin_values"].sum(), volume
                )
        self.assertEqual(run_pvbatch(1)["amr"]["bin_values"].sum(), 8)

    def test_extraction(self):
        for name in ("wavelet", "scattered points", "scattered cells", "amr"):
            counted = run_pvbatch(1)[f"{name} joint"]["bin_values"][7:3000].sum()
            self.assertGreater(counted, 0)
            self.assertEqual(run_pvbatch(1)[f"{name} extracted"]["count"], counted)

    def test_messages(self):
        warnings = {"typo": 1, "partial weight": 1}
        for kind, expected in (("errors", {"invalid weight": 1}), ("warnings", warnings)):
            message_counts = {
                name: result[kind] for name, result in run_pvbatch(1).items() if result.get(kind)
            }
            self.assertEqual(message_counts, expected)
        self.assertEqual(run_pvbatch(1)["invalid weight"]["rows"], 0)


class MultiRankTest(unittest.TestCase):
    def assert_matches_single_rank(self, results, ignored=()):
        def serialize_result(result):
            names = result.keys() - RUN_DEPENDENT_FIELDS - set(ignored)
            return {name: np.asarray(result[name]).tobytes() for name in names}

        self.assertEqual(results.keys(), run_pvbatch(1).keys())
        for name, expected in run_pvbatch(1).items():
            with self.subTest(name):
                differences = (
                    serialize_result(results[name]).items() ^ serialize_result(expected).items()
                )
                self.assertEqual({name for name, _ in differences}, set())

    def test_two_ranks(self):
        self.assert_matches_single_rank(run_pvbatch(2))

    def test_three_ranks(self):
        self.assert_matches_single_rank(run_pvbatch(3))

    def test_five_ranks(self):
        self.assert_matches_single_rank(run_pvbatch(5))

    def test_mixed_gpu_and_cpu_ranks(self):
        results = run_and_load_results(
            lambda file: make_mpi_command(3, "pvbatch", "--symmetric", SCENARIOS, file)
        )
        self.assertNotEqual(results["weighted"]["device"], ["cpu"])
        self.assert_matches_single_rank(results, ignored={"count"})

    def test_client_and_server(self):
        results = run_and_load_results(make_client_server_command)
        self.assertEqual(results["on the gpu"]["device"], ["host context"])
        self.assert_matches_single_rank(results, ignored={"errors", "warnings"})
