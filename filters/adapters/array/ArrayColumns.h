#pragma once

#include <cstdint>
#include <vector>

#include "core/column/Column.h"
#include "core/column/Tiles.h"

class vtkDataArray;

namespace gpuhist {

/// Whether `array` is a structure-of-arrays or implicit array. Other non-contiguous arrays, such
/// as periodic and mapped ones, may read through an internal buffer and are not thread-safe.
bool supportsConcurrentReads(vtkDataArray& array);

ValueType getValueType(vtkDataArray& array);

/// A column of one component, in the value type of `array`. `array` must outlive all reads.
ColumnPtr makeComponentColumn(vtkDataArray& array, int component);

std::vector<ColumnPtr> makeComponentColumns(vtkDataArray& array);

double readDouble(const Column& column, std::uint64_t index);

/// A lossless encoding of one value. Equal values have equal encodings across all integer types,
/// and across both floating-point types.
std::uint64_t readValueBits(const Column& column, std::uint64_t index);

/// Combines the values of `array` into `hash`. Returns `hash` if `array` is null.
std::uint64_t hashArrayValues(std::uint64_t hash, vtkDataArray* array);

}  // namespace gpuhist
