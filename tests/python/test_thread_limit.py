"""The thread limit, end to end. It needs a process in which no worker thread has started yet."""

import os

import numpy as np
import support
from paraview import simple
from vtkmodules.vtkCommonCore import vtkSMPTools


class ThreadLimitTest(support.TestCase):
    def count_started_threads(self):
        values = np.random.default_rng(1).random(1 << 21)
        histogram = simple.GPUHistogram(
            Input=support.make_table_source(v=values), SelectInputArray=["ROWS", "v"], Device="CPU"
        )
        thread_ids = set(os.listdir("/proc/self/task"))
        self.assert_array_equal(support.Result(histogram)["bin_values"], np.histogram(values)[0])
        return len(set(os.listdir("/proc/self/task")) - thread_ids)

    def test_workers_start_only_without_a_limit_of_one(self):
        os.environ["VTK_SMP_MAX_THREADS"] = "1"
        self.assertEqual(self.count_started_threads(), 0)
        del os.environ["VTK_SMP_MAX_THREADS"]
        vtkSMPTools.Initialize(1)
        self.assertEqual(self.count_started_threads(), 0)
        vtkSMPTools.Initialize(0)
        self.assertEqual(self.count_started_threads() > 0, len(os.sched_getaffinity(0)) > 1)
