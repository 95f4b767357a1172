"""Context selection, reuse and loss in each ParaView executable."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SCENARIOS = str(Path(__file__).with_name("scenarios.py"))
ONLY_GL_3_3 = {"MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_GLSL_VERSION_OVERRIDE": "330"}
# The compute extensions remain available, as on NVIDIA when the application requests 3.2.
REPORTS_GL_3_2 = {"MESA_GL_VERSION_OVERRIDE": "3.2"}
NO_DISPLAY = {"DISPLAY": None}
NO_DRIVER = {"DISPLAY": None, "__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent"}


class ApplicationTestCase(unittest.TestCase):
    command: list[str]

    def assert_scenario_passes(self, scenario, changes=None, launcher=()):
        program, *arguments = self.command
        with tempfile.NamedTemporaryFile("r") as status:
            environment = {**os.environ, "SCENARIO": scenario, "VERDICT": status.name}
            environment.update(changes or {})
            process = subprocess.run(
                [*launcher, Path(os.environ["GPUHISTOGRAM_HOST_BIN"], program), "--dr", *arguments],
                env={name: value for name, value in environment.items() if value is not None},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                timeout=300,
            )
            self.assertEqual((status.read(), process.returncode), ("passed", 0), process.stdout)
        self.assertNotIn("ERR|", process.stdout)


class ViewTestMixin:
    def test_views_are_opened_and_closed(self):
        self.assert_scenario_passes("open_and_close_views")

    def test_current_view_stays_current(self):
        self.assert_scenario_passes("check_current_view_is_restored")

    def test_session_is_reset(self):
        self.assert_scenario_passes("reset_session")

    def test_a_view_that_reports_opengl_3_2_is_used(self):
        self.assert_scenario_passes("check_current_view_is_restored", REPORTS_GL_3_2)


class ScriptTestMixin:
    def test_no_display(self):
        self.assert_scenario_passes("use_any_context", NO_DISPLAY)

    def test_no_display_and_no_driver(self):
        self.assert_scenario_passes("fall_back_to_cpu", NO_DRIVER)

    def test_opengl_3_3(self):
        self.assert_scenario_passes("fall_back_to_cpu", ONLY_GL_3_3)

    def test_another_thread(self):
        self.assert_scenario_passes("update_on_another_thread")


class PvpythonTest(ViewTestMixin, ScriptTestMixin, ApplicationTestCase):
    command = ["pvpython", SCENARIOS]

    @unittest.skipIf(os.environ["GPUHISTOGRAM_HOST_VERSION"] < "6", "it cannot render headless")
    def test_headless_views_are_opened_and_closed(self):
        self.assert_scenario_passes("open_and_close_views", NO_DISPLAY)


class PvbatchTest(ScriptTestMixin, ApplicationTestCase):
    command = ["pvbatch", SCENARIOS]

    def test_process_window_needs_no_view(self):
        self.assert_scenario_passes("use_process_window")

    def test_a_display_without_opengl(self):
        self.assert_scenario_passes(
            "use_any_context", launcher=["xvfb-run", "-a", "-s", "-extension GLX"]
        )


@unittest.skipUnless(os.environ["GPUHISTOGRAM_TEST_GUI"] == "1", "the GUI is not tested")
class GuiTest(ViewTestMixin, ApplicationTestCase):
    command = ["paraview", f"--script={SCENARIOS}", "--exit"]
