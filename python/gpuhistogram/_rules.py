"""The bin counts of numpy's rules, which `numpy.histogram_bin_edges` defines."""

from __future__ import annotations

import math
import warnings
from typing import Any

import numpy as np

from ._samples import Samples

RULES = ("auto", "doane", "fd", "rice", "scott", "sqrt", "stone", "sturges")


def subtract_exactly(high: Any, low: Any) -> float:
    """Integers are subtracted without overflow, and floats are rounded to their own type."""
    if isinstance(high, np.integer) and isinstance(low, np.integer):
        return float(int(high) - int(low))
    return float(high - low)


def _compute_moments(samples: Samples, low: float, high: float, count: int) -> tuple[float, float]:
    """The standard deviation and the skewness of the `count` values in [low, high]."""

    def sum_powers(origin: float, unit: float) -> Any:
        sums = np.zeros(3)
        for (chunk,) in samples.iterate_chunks(samples.axes[0]):
            values = chunk.astype(np.float64)
            values = (values[(low <= values) & (values <= high)] - origin) / unit
            squares = values * values
            sums += values.sum(), squares.sum(), squares @ values
        return sums / count

    unit = high - low
    _, variance, third_moment = sum_powers(low + unit * sum_powers(low, unit)[0], unit)
    return unit * math.sqrt(variance), third_moment / variance**1.5


def _find_stone_bin_count(samples: Samples, low: Any, high: Any, count: int, span: float) -> int:
    """Minimizes the leave-one-out estimate of the integrated squared error."""
    limit = max(100, math.isqrt(count))

    def estimate_risk(bin_count: int) -> float:
        edges = make_uniform_edges(samples, low, high, bin_count)
        shares = samples.compute_bins([edges], None) / count
        return float(2 - (count + 1) * shares @ shares) / (span / bin_count)

    best = min(range(1, limit + 1), key=estimate_risk)
    if best == limit:
        message = f"Stone's rule is limited to {limit} bins, which may be too few."
        warnings.warn(message, RuntimeWarning, stacklevel=6)
    return best


def make_uniform_edges(samples: Samples, low: Any, high: Any, bin_count: int) -> Any:
    """The edges have the floating-point type that numpy's `histogram` gives them."""
    edge_type = np.result_type(low, high, samples.axes[0].dtype)
    edge_type = edge_type if edge_type.kind == "f" else np.dtype(np.float64)
    return np.linspace(low, high, bin_count + 1, dtype=edge_type)


def apply_rule(rule: str, samples: Samples, low: Any, high: Any, is_automatic: bool) -> int:
    """The bin count for [low, high]. `is_automatic` if that is the range of the values."""
    dtype = samples.axes[0].dtype
    if is_automatic and not samples.mask and rule not in ("auto", "fd"):
        count, quartile_range = samples.size, 0.0
        minimum, maximum = samples.compute_range(0)
    else:
        count, quantiles = samples.compute_quantiles(low, high, (0, 0.25, 0.75, 1))
        minimum, maximum, quartile_range = quantiles[0], quantiles[3], quantiles[2] - quantiles[1]
    if not minimum < maximum:
        return 1
    is_float = dtype.kind == "f"
    span = float(dtype.type(maximum) - dtype.type(minimum)) if is_float else maximum - minimum

    widths = {
        "sqrt": span / math.sqrt(count),
        "sturges": span / (math.log2(count) + 1),
        "rice": span / (2 * count ** (1 / 3)),
        "fd": 2 * quartile_range * count ** (-1 / 3),
    }
    if rule == "auto":
        width = min(max(widths["fd"], widths["sqrt"] / 2), widths["sturges"])
    elif rule == "scott":
        deviation, _ = _compute_moments(samples, minimum, maximum, count)
        width = (24 * math.sqrt(math.pi) / count) ** (1 / 3) * deviation
    elif rule == "doane" and count > 2:
        _, skewness = _compute_moments(samples, minimum, maximum, count)
        skewness_error = math.sqrt(6 * (count - 2) / ((count + 1) * (count + 3)))
        width = span / (1 + math.log2(count) + math.log2(1 + abs(skewness) / skewness_error))
    elif rule == "stone":
        width = span / _find_stone_bin_count(samples, low, high, count, span)
    else:
        width = widths.get(rule, 0)
    if not width:
        return 1
    return math.ceil(subtract_exactly(high, low) / (width if is_float else max(width, 1)))
