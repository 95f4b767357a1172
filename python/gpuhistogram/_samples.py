"""Describes numpy arrays to the library, and runs its queries on them."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from ctypes import addressof, byref, c_char, c_double, c_int64, c_void_p
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._library import (
    DEVICES,
    MAX_AXIS_COUNT,
    TYPES,
    Input,
    ProgressCallback,
    Report,
    check_status,
    library,
)

#: A query on fewer tuples ends too soon to need cancelling.
_MIN_CANCELLABLE_SIZE = 2**24
#: The number of values that numpy processes at a time, which bounds its temporary arrays.
_CHUNK_SIZE = 2**16


def _get_address(array: NDArray[Any]) -> int:
    """`array` is writable, contiguous and not empty. This is faster than `array.ctypes.data`."""
    return addressof(c_char.from_buffer(array.data))


class Column:
    """A view of an array. The library caches results for as long as this object exists."""

    handle: c_void_p | None = None
    # Module globals may be cleared before the last column is destroyed.
    _destroy = library.gpuhist_destroy_column

    def __init__(self, values: ArrayLike) -> None:
        mask = np.ma.getmask(values)
        self.mask = None if mask is np.ma.nomask else Column(mask)
        array = np.asarray(values)
        self.dtype, self.shape = array.dtype, array.shape
        self.array = array = array if array.ndim else array.reshape(1)
        if self.dtype.kind == "c":
            self.parts = (Column(array.real), Column(array.imag))
            return
        if self.dtype.char == "e":
            self.array = array = array.astype(np.float32)
        type_code = TYPES.get(array.dtype.str[1:])
        if type_code is None:
            raise TypeError(f"Cannot bin or sum an array of type {self.dtype}.")
        handle = c_void_p()
        indices = c_int64 * array.ndim
        status = library.gpuhist_create_column(
            c_void_p(array.ctypes.data),
            type_code,
            not array.dtype.isnative,
            array.ndim,
            indices(*array.shape),
            indices(*array.strides),
            byref(handle),
        )
        check_status(status)
        self.handle = handle

    def __del__(self) -> None:
        if self.handle:
            self._destroy(self.handle)


def require_same_shape(columns: Sequence[Column]) -> None:
    for column in columns[1:]:
        if column.shape != columns[0].shape:
            raise ValueError(f"The arrays have the shapes {columns[0].shape} and {column.shape}.")


def combine_masks(columns: Sequence[Column | None]) -> Column | None:
    """Returns the union of the masks of `columns`."""
    masks = [column.mask for column in columns if column and column.mask]
    if len(masks) < 2:
        return masks[0] if masks else None
    union = masks[0].array | masks[1].array
    for mask in masks[2:]:
        union |= mask.array
    return Column(union)


class Samples:
    """Tuples of columns with one shape, and the device that processes them."""

    def __init__(
        self, axes: Sequence[Column], weights: Column | None, mask: Column | None, device: str
    ) -> None:
        if device not in DEVICES:
            raise ValueError(f"device is {device!r}, but must be 'auto', 'opengl' or 'cpu'.")
        if not 1 <= len(axes) <= MAX_AXIS_COUNT:
            raise ValueError(f"There are {len(axes)} axes; expected 1 to {MAX_AXIS_COUNT}.")
        for axis in axes:
            if not axis.handle:
                raise TypeError(f"Cannot bin an array of type {axis.dtype}.")
        self.axes, self.weights, self.mask, self.device = axes, weights, mask, device
        self.size = axes[0].array.size
        self.report = Report()

    def compute_range(self, axis: int) -> tuple[float, float]:
        """The extremes of the finite values that are not masked. NaN if there are none."""
        extremes = (c_double * 2)()
        self._run(library.gpuhist_compute_range, self.axes[axis : axis + 1], None, extremes)
        return extremes[0], extremes[1]

    def compute_quantiles(
        self, low: float, high: float, fractions: Sequence[float]
    ) -> tuple[int, list[float]]:
        """The number of values of the first axis in [low, high], and their quantiles."""
        doubles = c_double * len(fractions)
        quantiles, count = doubles(), c_int64()
        self._run(
            library.gpuhist_compute_quantiles,
            self.axes[:1],
            None,
            (c_double * 2)(low, high),
            doubles(*fractions),
            c_int64(len(fractions)),
            quantiles,
            byref(count),
        )
        return count.value, list(quantiles)

    def compute_bins(self, edges: Sequence[NDArray[Any]], weights: Column | None) -> NDArray[Any]:
        """Returns int64 counts, or sums in the widest type of the kind of `weights`."""
        if weights and weights.dtype.kind == "c":
            real, imaginary = (self.compute_bins(edges, part) for part in weights.parts)
            return np.stack([real, imaginary], axis=-1).view(np.complex128)[..., 0]
        kind = weights.dtype.kind if weights else "i"
        doubles = [np.array(axis_edges, np.float64) for axis_edges in edges]
        bins = np.empty([len(axis_edges) - 1 for axis_edges in edges], f"{kind.replace('b', 'i')}8")
        self._run(
            library.gpuhist_compute_histogram,
            self.axes,
            weights,
            (c_void_p * len(edges))(*map(_get_address, doubles)),
            (c_int64 * len(edges))(*map(len, edges)),
            c_void_p(_get_address(bins)),
            byref(self.report),
            buffers=(doubles, bins),
        )
        if weights and kind == "f" and self.report.nan:
            self._add_non_finite_weights(doubles, weights, bins)
        return bins

    def iterate_chunks(self, *columns: Column) -> Iterator[list[NDArray[Any]]]:
        """Yields the values of `columns` that are not masked, a few at a time."""
        arrays = [column.array for column in (*columns, *([self.mask] if self.mask else []))]
        flags: Any = ("external_loop", "buffered", "zerosize_ok")
        for chunk in np.nditer(arrays, flags, buffersize=_CHUNK_SIZE):
            values = list(chunk) if len(arrays) > 1 else [np.asarray(chunk)]
            yield [item[~values[-1]] for item in values[:-1]] if self.mask else values

    def _add_non_finite_weights(
        self, edges: Sequence[NDArray[Any]], weights: Column, bins: NDArray[Any]
    ) -> None:
        """The library skips these weights. As in numpy, they make their bins NaN or infinite."""
        for *coordinates, chunk_weights in self.iterate_chunks(*self.axes, weights):
            selected = ~np.isfinite(chunk_weights)
            for values, axis_edges in zip(coordinates, edges):
                selected &= (axis_edges[:1] <= values) & (values <= axis_edges[-1:])
            indices = tuple(
                np.searchsorted(axis_edges[1:-1], values[selected], side="right")
                for values, axis_edges in zip(coordinates, edges)
            )
            with np.errstate(invalid="ignore"):
                np.add.at(bins, indices, chunk_weights[selected])

    def _run(
        self,
        function: Any,
        axes: Sequence[Column],
        weights: Column | None,
        *arguments: Any,
        buffers: object = None,
    ) -> None:
        description = Input(len(axes), DEVICES[self.device])
        description.axes[: len(axes)] = [axis.handle for axis in axes]
        if weights:
            description.weight = weights.handle
        if self.mask:
            description.mask = self.mask.handle
        if self.size < _MIN_CANCELLABLE_SIZE:
            check_status(function(byref(description), *arguments))
            return

        # Python handles signals only between the instructions of its main thread. This thread
        # therefore waits for another, and cancels it on an exception such as KeyboardInterrupt.
        cancelled, finished = threading.Event(), threading.Event()
        description.report_progress = ProgressCallback(lambda *_: cancelled.is_set())
        errors: list[Exception] = []

        def run_query(*_: object) -> None:
            try:
                check_status(function(byref(description), *arguments))
            except Exception as error:
                errors.append(error)
            finally:
                finished.set()

        # The thread keeps the input and `buffers` alive, in case a second interrupt ends the wait.
        threading.Thread(target=run_query, args=(self, buffers)).start()
        try:
            finished.wait()
        finally:
            cancelled.set()
            finished.wait()
        if errors:
            raise errors.pop()
