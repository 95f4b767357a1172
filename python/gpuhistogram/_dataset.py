"""Arrays that are held for repeated queries."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from numpy.typing import ArrayLike, NDArray

from ._binning import Range, bin_one_axis, bin_several_axes, bin_two_axes
from ._samples import Column, Samples, combine_masks, require_same_shape


class Dataset:
    """Named arrays of one shape, which stay on the GPU or get a sorted index when queries repeat.

    The arrays are not copied, and must not change while the data set exists. The methods take the
    arguments of the functions with the same names, with a name in the place of each array.
    """

    def __init__(self, /, **arrays: ArrayLike) -> None:
        self._columns = {name: Column(array) for name, array in arrays.items()}
        require_same_shape(list(self._columns.values()))
        self._masks: dict[frozenset[str], Column | None] = {}
        self._samples: Samples | None = None

    @property
    def last_execution(self) -> tuple[str, str] | None:
        """The device and the method of the last query, such as ("cpu", "index")."""
        report = self._samples.report if self._samples else None
        return (report.device.decode(), report.method.decode()) if report else None

    def histogram(
        self,
        a: str,
        bins: ArrayLike | str = 10,
        range: Range = None,
        density: bool | None = None,
        weights: str | None = None,
        *,
        device: str = "auto",
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        return bin_one_axis(self._select([a], weights, device), bins, range, density)

    def histogram2d(
        self,
        x: str,
        y: str,
        bins: ArrayLike | Sequence[ArrayLike] = 10,
        range: Sequence[Range] | None = None,
        density: bool | None = None,
        weights: str | None = None,
        *,
        device: str = "auto",
    ) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        return bin_two_axes(self._select([x, y], weights, device), bins, range, density)

    def histogramdd(
        self,
        sample: Sequence[str],
        bins: ArrayLike | Sequence[ArrayLike] = 10,
        range: Sequence[Range] | None = None,
        density: bool | None = None,
        weights: str | None = None,
        *,
        device: str = "auto",
    ) -> tuple[NDArray[Any], list[NDArray[Any]]]:
        return bin_several_axes(self._select(sample, weights, device), bins, range, density)

    def _select(self, axes: Sequence[str], weights: str | None, device: str) -> Samples:
        names = [*axes] if weights is None else [*axes, weights]
        for name in names:
            if name not in self._columns:
                raise KeyError(f"There is no array {name!r}; the arrays are {list(self._columns)}.")
        columns = [self._columns[name] for name in names]
        masked = frozenset(name for name in names if self._columns[name].mask)
        if masked not in self._masks:
            self._masks[masked] = combine_masks([self._columns[name] for name in masked])
        weight_column = None if weights is None else columns.pop()
        self._samples = samples = Samples(columns, weight_column, self._masks[masked], device)
        return samples
