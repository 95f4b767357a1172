# The Python package `gpuhistogram`, with the filters for the Python that the host's VTK is wrapped for.

function(gpuhist_wrap_python)
  vtk_module_python_default_destination(site_packages)
  set(package ${site_packages}/gpuhistogram)
  file(RELATIVE_PATH to_module /${package} /${gpuhist_module_destination})
  list(TRANSFORM CMAKE_INSTALL_RPATH APPEND /${to_module})
  vtk_module_wrap_python(
    MODULES GPUHistogram::Filters
    TARGET GPUHistogram::Python
    PYTHON_PACKAGE gpuhistogram
    MODULE_DESTINATION ${site_packages}
    INSTALL_HEADERS OFF
    BUILD_STATIC OFF)
  gpuhist_add_python_package(${package})
endfunction()

gpuhist_wrap_python()
