"""Resolves numpy's `bins`, `range` and `density` arguments for `Samples`."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import Any, Optional

import numpy as np
from numpy.typing import NDArray

from ._library import MAX_BIN_COUNT
from ._rules import RULES, apply_rule, make_uniform_edges
from ._samples import Samples

Range = Optional[Sequence[float]]


def _require_finite(samples: Samples, axis: int) -> None:
    for (values,) in samples.iterate_chunks(samples.axes[axis]):
        if not np.isfinite(values).all():
            value = values[~np.isfinite(values)][0]
            raise ValueError(
                f"The range is not finite: axis {axis} contains {value}. Give `range`."
            )


def _find_outer_edges(samples: Samples, axis: int, bounds: Range, dtype: Any) -> tuple[Any, Any]:
    """Without `bounds`, these are the extremes of the values, as scalars of `dtype`."""
    low: Any
    high: Any
    if bounds is None:
        low, high = samples.compute_range(axis)
        if math.isnan(low):
            low, high = 0, 1
        elif dtype.kind == "f":
            low, high = dtype.type(low), dtype.type(high)
        else:
            low, high = np.float64(low), np.float64(high)
    else:
        low, high = bounds
        if not (math.isfinite(low) and math.isfinite(high) and low <= high):
            raise ValueError(f"range is ({low}, {high}), but must be finite and not decreasing.")
    return (low - 0.5, high + 0.5) if low == high else (low, high)


def _validate_bin_count(bins: Any) -> int:
    try:
        count = operator.index(bins)
    except TypeError:
        raise TypeError(f"bins is {bins!r}, but must be an integer or an array of edges.") from None
    if not 1 <= count <= MAX_BIN_COUNT:
        raise ValueError(f"There would be {count} bins; expected 1 to {MAX_BIN_COUNT}.")
    return count


def _validate_edges(bins: Any) -> NDArray[Any]:
    edges = np.asarray(bins)
    if edges.ndim != 1 or len(edges) < 2:
        raise ValueError(
            f"bins has the shape {edges.shape}; expected a list of at least two edges."
        )
    return edges


def _compute_bins(
    samples: Samples, edges: Sequence[NDArray[Any]], automatic_axes: Sequence[int]
) -> NDArray[Any]:
    bin_count = math.prod(len(axis_edges) - 1 for axis_edges in edges)
    if bin_count > MAX_BIN_COUNT:
        raise ValueError(f"There would be {bin_count} bins; expected 1 to {MAX_BIN_COUNT}.")
    bins = samples.compute_bins(edges, samples.weights)
    # An automatic range excludes only the values that are not finite.
    if samples.report.nan or samples.report.underflow or samples.report.overflow:
        for axis in automatic_axes:
            _require_finite(samples, axis)
    return bins


def bin_one_axis(
    samples: Samples, bins: Any, bounds: Range, density: bool | None
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Implements `numpy.histogram`."""
    is_uniform = isinstance(bins, (int, str)) or np.ndim(bins) == 0
    if is_uniform:
        if not isinstance(bins, str):
            bins = _validate_bin_count(bins)
        elif bins not in RULES:
            raise ValueError(f"bins is {bins!r}, but the rules are {', '.join(RULES)}.")
        elif samples.weights:
            raise TypeError(f"bins is {bins!r}, but a rule cannot be used with weights.")
        low, high = _find_outer_edges(samples, 0, bounds, samples.axes[0].dtype)
        if isinstance(bins, str):
            bins = _validate_bin_count(apply_rule(bins, samples, low, high, bounds is None))
        edges = make_uniform_edges(samples, low, high, bins)
        if not (edges[:-1] < edges[1:]).all():
            raise ValueError(f"The range ({low}, {high}) has no {bins} bins of type {edges.dtype}.")
    else:
        edges = _validate_edges(bins)
    values = _compute_bins(samples, [edges], [0] if is_uniform and bounds is None else [])
    if samples.weights:
        values = values.astype(samples.weights.dtype.type, copy=False)
    if density:
        values = values / np.diff(edges).astype(np.float64) / values.sum()
    return values, edges


def bin_several_axes(
    samples: Samples, bins: Any, ranges: Sequence[Range] | None, density: bool | None
) -> tuple[NDArray[Any], list[NDArray[Any]]]:
    """Implements `numpy.histogramdd`."""
    axis_count = len(samples.axes)
    has_axes = hasattr(bins, "__len__") and getattr(bins, "ndim", 1) > 0
    bins = bins if has_axes else [bins] * axis_count
    ranges = [None] * axis_count if ranges is None else ranges
    for name, items in (("bins", bins), ("range", ranges)):
        if len(items) != axis_count:
            raise ValueError(f"{name} has {len(items)} entries, but there are {axis_count} axes.")
    if samples.weights and samples.weights.dtype.kind == "c":
        raise TypeError(f"weights has the type {samples.weights.dtype}, which is not real.")

    dtype = np.result_type(*(axis.dtype for axis in samples.axes))
    edges, automatic_axes = [], []
    for axis, (axis_bins, bounds) in enumerate(zip(bins, ranges)):
        if np.ndim(axis_bins) > 0:
            edges.append(_validate_edges(axis_bins))
            continue
        count = _validate_bin_count(axis_bins)
        edges.append(np.linspace(*_find_outer_edges(samples, axis, bounds, dtype), count + 1))
        automatic_axes += [axis] if bounds is None else []
    values = _compute_bins(samples, edges, automatic_axes).astype(np.float64, copy=False)
    if density:
        total = values.sum()
        for widths in np.ix_(*map(np.diff, edges)):
            values /= widths
        values /= total
    return values, edges


def bin_two_axes(
    samples: Samples, bins: Any, ranges: Sequence[Range] | None, density: bool | None
) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Implements `numpy.histogram2d`, where one array of edges may serve both axes."""
    if hasattr(bins, "__len__") and getattr(bins, "ndim", 1) > 0 and len(bins) > 2:
        bins = [bins, bins]
    values, (x_edges, y_edges) = bin_several_axes(samples, bins, ranges, density)
    return values, x_edges, y_edges
