"""numpy's histogram functions. They cache nothing between calls."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._binning import Range, bin_one_axis, bin_several_axes, bin_two_axes
from ._samples import Column, Samples, combine_masks, require_same_shape


def _make_samples(arrays: Iterable[ArrayLike], weights: ArrayLike | None, device: str) -> Samples:
    axes = [Column(array) for array in arrays]
    weight_column = None if weights is None else Column(weights)
    columns = [*axes, weight_column] if weight_column else axes
    require_same_shape(columns)
    return Samples(axes, weight_column, combine_masks(columns), device)


def histogram(
    a: ArrayLike,
    bins: ArrayLike | str = 10,
    range: Range = None,
    density: bool | None = None,
    weights: ArrayLike | None = None,
    *,
    device: str = "auto",
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Returns the bins and the edges of the flattened array `a`, as `numpy.histogram` does.

    `device` is "auto", "opengl" or "cpu". Masked values are skipped.
    """
    if weights is None and isinstance(a, np.ndarray) and a.flags.f_contiguous:
        a = a.T  # The order does not matter, and this one is contiguous.
    return bin_one_axis(_make_samples([a], weights, device), bins, range, density)


def histogram2d(
    x: ArrayLike,
    y: ArrayLike,
    bins: ArrayLike | Sequence[ArrayLike] = 10,
    range: Sequence[Range] | None = None,
    density: bool | None = None,
    weights: ArrayLike | None = None,
    *,
    device: str = "auto",
) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Returns the bins and the edges of each axis, as `numpy.histogram2d` does."""
    return bin_two_axes(_make_samples([x, y], weights, device), bins, range, density)


def histogramdd(
    sample: ArrayLike | Sequence[ArrayLike],
    bins: ArrayLike | Sequence[ArrayLike] = 10,
    range: Sequence[Range] | None = None,
    density: bool | None = None,
    weights: ArrayLike | None = None,
    *,
    device: str = "auto",
) -> tuple[NDArray[Any], list[NDArray[Any]]]:
    """Returns the bins and a list of edges, as `numpy.histogramdd` does, for up to eight axes.

    `sample` is an array with one row for each tuple, or a sequence with one array for each axis.
    """
    arrays: Any = sample
    if not isinstance(sample, (list, tuple)):
        arrays = np.asanyarray(sample)
        if arrays.ndim > 2:
            raise ValueError(f"sample has the shape {arrays.shape}; expected (N, D).")
        arrays = arrays.T if arrays.ndim == 2 else [arrays]
    elif not sample or np.ndim(sample[0]) == 0:
        arrays = [sample]
    return bin_several_axes(_make_samples(arrays, weights, device), bins, range, density)
