"""Drives ParaView's GUI through its XML event player."""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

WINDOW = "pqClientMainWindow"
PANEL = f"{WINDOW}/propertiesDock/propertiesPanel"
PROPERTIES = (
    f"{PANEL}/scrollArea/qt_scrollarea_viewport/scrollAreaWidgetContents/PropertiesFrame/ProxyPanel"
)
FRAMES = (
    f"{WINDOW}/centralwidget/MultiViewWidget/CoreWidget/qt_tabwidget_stackedwidget"
    "/MultiViewWidget1/Container"
)
SHELL = f"{WINDOW}/pythonShellDock"
CONTROL_KEY = 0x04000000


class Session:
    """Records GUI events, which `play()` replays in ParaView."""

    def __init__(self):
        self._events = ElementTree.Element("pqevents")
        self._toggle_shell()
        self.run_python("import json, support; recorded = {}")
        self._toggle_shell()

    def _add_event(self, widget, command, arguments=""):
        ElementTree.SubElement(
            self._events, "pqevent", object=widget, command=command, arguments=str(arguments)
        )

    def _toggle_shell(self):
        self._add_event(f"{WINDOW}/menubar", "activate", "menu_View")
        self._add_event(f"{WINDOW}/menubar/menu_View", "activate", "Python Shell")

    def run_python(self, code):
        self._add_event(f"{SHELL}/pythonShell/consoleWidget", "executeCommand", code)

    def record_value(self, name, expression):
        """Evaluates `expression` in the Python shell; `play()` returns its value under `name`."""
        self.run_python(f"recorded[{name!r}] = {expression}")

    def add_filter(self, name):
        self._add_event(f"{WINDOW}/menubar", "activate", "menuFilters")
        self._add_event(f"{WINDOW}/menubar/menuFilters/GPU Histogram", "activate", name)

    def apply(self):
        self._add_event(f"{PANEL}/Accept", "activate")

    def undo(self):
        self._add_event(f"{WINDOW}/MainControlsToolbar/actionUndo", "activate")

    def redo(self):
        self._add_event(f"{WINDOW}/MainControlsToolbar/actionRedo", "activate")

    def select_option(self, name, text):
        self._add_event(f"{PROPERTIES}/{name}/ComboBox", "activated", text)

    def set_integer(self, name, number):
        self._add_event(f"{PROPERTIES}/{name}/IntRangeWidget/LineEdit", "set_string", number)

    def enable_checkbox(self, name):
        self._add_event(f"{PROPERTIES}/{name}/CheckBox", "set_boolean", "true")

    def click_button(self, name):
        self._add_event(f"{PROPERTIES}/{name}/1QPushButton0", "activate")

    def expect_widget_property(self, widget, name, expected):
        """`widget` is a path relative to the filter's panel, and `name` is a Qt property."""
        ElementTree.SubElement(
            self._events,
            "pqcheck",
            object=f"{PROPERTIES}/{widget}",
            property=name,
            arguments=expected,
        )

    def expect_panel(self, shown="", hidden=""):
        for names, visible in ((shown, "true"), (hidden, "false")):
            for name in names.split():
                self.expect_widget_property(name, "visible", visible)

    def reset(self):
        self._add_event(f"{PANEL}/Reset", "activate")

    def select_tool(self, frame, tool):
        self._add_event(f"{FRAMES}/Frame.{frame}/{tool}", "set_boolean", "true")

    def drag(self, frame, start, end, keys=0):
        """`start` and `end` are normalized view coordinates, with the origin at the top left."""
        viewport = f"{FRAMES}/Frame.{frame}/CentralWidgetFrame/Viewport"
        self._add_event(viewport, "mousePress", f"({start[0]},{start[1]},1,1,{keys})")
        self._add_event(viewport, "mouseMove", f"({end[0]},{end[1]},1,0,{keys})")
        self._add_event(viewport, "mouseRelease", f"({end[0]},{end[1]},1,0,{keys})")

    def play(self):
        """Raises if an event or a check fails, or if ParaView logs an error or a warning."""
        with tempfile.TemporaryDirectory() as directory:
            recorded, script = Path(directory, "recorded.json"), Path(directory, "events.xml")
            self.run_python(f"_ = support.Path({str(recorded)!r}).write_text(json.dumps(recorded))")
            ElementTree.ElementTree(self._events).write(script)
            run = subprocess.run(
                [
                    Path(os.environ["GPUHISTOGRAM_HOST_BIN"], "paraview"),
                    "--dr",
                    f"--test-script={script}",
                    "--exit",
                ],
                env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[1] / "python")},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                timeout=300,
                check=False,
            )
            if run.returncode != 0 or re.search(r"ERR\||WARN\||Traceback|critical", run.stdout):
                raise AssertionError(run.stdout)
            return json.loads(recorded.read_text())
