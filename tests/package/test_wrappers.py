"""An incremental build regenerates a wrapper when a macro in the base class header changes."""

import subprocess
import tempfile
import unittest
from pathlib import Path

from test_package import CMAKE, TEST_DIRECTORY

PROJECT = {
    "CMakeLists.txt": f"""
        cmake_minimum_required(VERSION 3.21)
        project(Wrapped LANGUAGES C CXX)
        set(GPUHISTOGRAM_PYTHON ON)
        set(BUILD_SHARED_LIBS ON)
        include(GNUInstallDirs)
        include("{TEST_DIRECTORY.parents[1]}/cmake/Layers.cmake")
        include("{TEST_DIRECTORY.parents[1]}/cmake/Host.cmake")
        vtk_module_scan(MODULE_FILES ${{PROJECT_SOURCE_DIR}}/module/vtk.module
          REQUEST_MODULES Wrapped PROVIDES_MODULES modules)
        vtk_module_build(MODULES Wrapped)
        vtk_module_wrap_python(MODULES Wrapped TARGET Wrappers PYTHON_PACKAGE wrapped
          INSTALL_HEADERS OFF)""",
    "module/CMakeLists.txt": "gpuhist_add_module(Wrapped)",
    "module/vtk.module": "NAME\n Wrapped\nDEPENDS\n VTK::CommonCore",
    "module/Empty.cxx": "",
    "module/vtkDerived.h": '#include "vtkBase.h"\nclass vtkDerived { public: vtkMethodMacro() };',
}


class WrapperTest(unittest.TestCase):
    def test_wrappers_are_regenerated_when_an_included_macro_changes(self):
        with tempfile.TemporaryDirectory() as directory:
            source, build = Path(directory), Path(directory, "build")
            (source / "module").mkdir()
            for name, text in PROJECT.items():
                (source / name).write_text(text + "\n")
            for method in ("FirstMethod", "SecondMethod"):
                macro = f"#define vtkMethodMacro() void {method}() {{}}\n"
                (source / "module/vtkBase.h").write_text(macro)
                if not build.exists():
                    subprocess.run([*CMAKE, "-S", source, "-B", build], check=True)
                subprocess.run([CMAKE[0], "--build", build], check=True)
                (wrapper,) = build.glob("**/vtkDerivedPython.cxx")
                self.assertTrue(method in wrapper.read_text(), method)
