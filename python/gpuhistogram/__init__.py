"""Exact histograms with numpy's interface, and the VTK filters where they were built."""

from importlib.util import find_spec as _find_spec

if _find_spec(f"{__name__}.vtkGPUHistogramFilters"):
    from .vtkGPUHistogramFilters import *  # noqa: F403

# The VTK filters also work in a Python without numpy.
if _find_spec("numpy"):
    from ._dataset import Dataset as Dataset
    from ._functions import histogram as histogram
    from ._functions import histogram2d as histogram2d
    from ._functions import histogramdd as histogramdd
    from ._library import DeviceError as DeviceError
