"""Files of format version 1 open completely.

The files in format1/ were saved by release 0.1.2 (commit b3c6a2e) on ParaView 5.11, and
expected.json is what that release computed from them. Never regenerate them.
"""

import json
from pathlib import Path

import numpy as np
import support
from paraview import simple
from released_format import describe_session, describe_table

DIRECTORY = Path(__file__).with_name("format1")
EXPECTED = json.loads((DIRECTORY / "expected.json").read_text())


class ReleasedFormatTest(support.TestCase):
    def setUp(self):
        super().setUp()
        simple.LoadState(str(DIRECTORY / "state.pvsm"))
        simple.RenderAllViews()

    def tearDown(self):
        for view in simple.GetViews():
            simple.Delete(view)
        super().tearDown()

    def assert_contains(self, actual, expected, path=""):
        """Later releases may add properties, columns and fields."""
        if not isinstance(expected, dict):
            np.testing.assert_array_equal(actual, expected, err_msg=path)
            return
        for key, value in expected.items():
            self.assertIn(key, actual, path)
            self.assert_contains(actual[key], value, f"{path}/{key}")

    def test_state_restores_properties_outputs_and_views(self):
        self.assert_contains(describe_session(), EXPECTED["state"])
        self.assertEqual(self.log.warnings, [])

    def test_tables_keep_their_arrays_and_select_the_same_points(self):
        for name, expected in EXPECTED["tables"].items():
            reader = simple.OpenDataFile(str(DIRECTORY / f"{name}.vtt"))
            self.assert_contains(describe_table(reader, simple.FindSource("source")), expected)
