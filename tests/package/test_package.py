"""The archive in the directory GPUHISTOGRAM_PACKAGE is relocatable.

This runs in the host's plain Python. GPUHISTOGRAM_CMAKE is the command that configures a project
for the same host.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TEST_DIRECTORY = Path(__file__).resolve().parent
CMAKE = shlex.split(os.environ.get("GPUHISTOGRAM_CMAKE", "cmake -G Ninja"))
HOST_BIN = os.environ.get("GPUHISTOGRAM_HOST_BIN")

PARAVIEW_SCRIPT = """
histogram = GPUHistogram(Input=Wavelet(), Device="OpenGL")
print("binned", servermanager.Fetch(histogram).GetFieldData().GetArray("binned").GetValue(0))
"""
VTK_SCRIPT = """
from gpuhistogram import vtkGPUHistogram
from vtkmodules.vtkImagingCore import vtkRTAnalyticSource
source, histogram = vtkRTAnalyticSource(), vtkGPUHistogram()
histogram.SetInputConnection(source.GetOutputPort())
histogram.SetDevice(1)
histogram.Update()
print("binned", histogram.GetOutputDataObject(0).GetFieldData().GetArray("binned").GetValue(0))
"""


class PackageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.work_directory = Path(tempfile.mkdtemp(prefix="moved here "))
        cls.addClassCleanup(shutil.rmtree, cls.work_directory)
        (archive,) = Path(os.environ["GPUHISTOGRAM_PACKAGE"]).glob("*.tar.gz")
        subprocess.run(["tar", "-xf", archive, "-C", cls.work_directory], check=True)
        (cls.prefix,) = cls.work_directory.iterdir()

    def run_command(self, *command, **environment):
        process = subprocess.run(
            command,
            cwd=self.work_directory,
            env={**os.environ, **environment},
            capture_output=True,
            text=True,
        )
        self.assertEqual(process.returncode, 0, process.stdout + process.stderr)
        return process.stdout

    def run_pvpython(self, script, **environment):
        file = self.work_directory / "script.py"
        file.write_text("from paraview.simple import *\n" + script)
        return self.run_command(f"{HOST_BIN}/pvpython", "--dr", file, **environment)

    def build_project(self, source):
        build = self.work_directory / source.name
        package = f"-DGPUHistogram_DIR={self.prefix}/lib/cmake/GPUHistogram"
        self.run_command(*CMAKE, "-S", source, "-B", build, package)
        self.run_command(CMAKE[0], "--build", build)
        return build

    @unittest.skipUnless(HOST_BIN, "the host is not ParaView")
    def test_plugin_loads_from_the_plugin_path(self):
        output = self.run_pvpython(
            PARAVIEW_SCRIPT, PV_PLUGIN_PATH=str(self.prefix / "lib/GPUHistogram")
        )
        self.assertIn("binned 9261", output)

    @unittest.skipUnless(HOST_BIN, "the host is not ParaView")
    def test_a_copy_of_the_plugin_directory_loads_through_the_plugin_manager(self):
        directory = shutil.copytree(self.prefix / "lib/GPUHistogram", self.work_directory / "alone")
        load = f"LoadPlugin({str(directory / 'GPUHistogram.so')!r}, ns=globals())"
        self.assertIn("binned 9261", self.run_pvpython(load + PARAVIEW_SCRIPT))

    def test_python_package_imports(self):
        (package,) = self.prefix.glob("lib/**/gpuhistogram")
        python = f"{HOST_BIN}/pvpython" if HOST_BIN else sys.executable
        output = self.run_command(python, "-c", VTK_SCRIPT, PYTHONPATH=str(package.parent))
        self.assertIn("binned 9261", output)

    def test_library_dependencies_resolve_inside_the_package(self):
        libraries = list(self.prefix.glob("lib/**/*.so"))
        found = "".join(self.run_command("ldd", library) for library in libraries)
        self.assertNotIn("not found", found)
        modules = re.findall(r"libvtkGPUHistogramFilters\S* => (.*) \(", found)
        self.assertTrue(modules)
        for module in modules:
            self.assertTrue(Path(module).resolve().is_relative_to(self.prefix.resolve()), module)

    def test_no_library_searches_the_current_directory(self):
        for prefix in filter(None, (self.prefix, os.environ.get("GPUHISTOGRAM_BUILD"))):
            sections = self.run_command("readelf", "--dynamic", *Path(prefix).glob("lib/**/*.so"))
            search_paths = re.findall(r"Library r(?:un)?path: \[(.*)\]", sections)
            self.assertTrue(search_paths)
            for entry in ":".join(search_paths).split(":"):
                self.assertRegex(entry, r"^(/|\$ORIGIN)", search_paths)

    @unittest.skipUnless(HOST_BIN, "the host is not ParaView")
    def test_shared_state_exists_in_one_library(self):
        for name in ("BlockFreeList", "setSharedBuffer", "getProcessSession"):
            owners = [
                library.name
                for library in self.prefix.glob("lib/GPUHistogram/*.so")
                if name in self.run_command("nm", "--demangle", "--defined-only", library)
            ]
            self.assertEqual(owners, ["libvtkGPUHistogramFilters.so"], name)

    def test_a_program_links_the_vtk_module(self):
        self.assertEqual(
            self.run_command(self.build_project(TEST_DIRECTORY / "consumer") / "consumer"), "3 1"
        )

    def test_the_streaming_example_builds_and_runs(self):
        build = self.build_project(TEST_DIRECTORY.parents[1] / "examples/streaming")
        self.assertIn("16777216 samples binned", self.run_command(build / "streaming"))
