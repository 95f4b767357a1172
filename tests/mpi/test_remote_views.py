"""A pvserver client renders the same images as a single process."""

import unittest
from pathlib import Path

import numpy as np
from test_clusters import BIN, make_client_server_command, run_and_load_results

SCRIPT = Path(__file__).with_name("draw_views.py")


class RemoteViewTest(unittest.TestCase):
    def test_images_and_selected_bins_match_a_local_session(self):
        local = run_and_load_results(lambda file: [BIN / "pvpython", "--dr", SCRIPT, file])
        remote = run_and_load_results(lambda file: make_client_server_command(file, SCRIPT))
        self.assertEqual((local.pop("bins"), remote["bins"]), ([3, 8], [3, 8]))
        for kind, pixels in local.items():
            self.assertGreater(np.ptp(pixels, axis=2).mean(), 2, "Nothing is coloured.")
            np.testing.assert_array_equal(remote[kind], pixels, kind)
