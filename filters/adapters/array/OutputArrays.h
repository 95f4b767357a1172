#pragma once

#include <vtkDataArray.h>
#include <vtkDoubleArray.h>
#include <vtkSmartPointer.h>
#include <vtkTypeInt64Array.h>

#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "core/base/PooledVector.h"

namespace gpuhist {

using OutputArray = vtkSmartPointer<vtkDataArray>;

/// Whether `array` is numeric, with its tuples stored contiguously.
bool isContiguousNumeric(vtkAbstractArray* array);

/// Makes a contiguous numeric array reference `count` values of its type, which `owner` keeps
/// valid.
void setSharedBuffer(vtkAbstractArray* array, void* values, std::size_t count,
                     std::shared_ptr<void> owner);

/// Creates an array that takes ownership of a vector of doubles or of 64-bit integers.
template <class Vector>
OutputArray adoptArray(const std::string& name, Vector values, int components = 1) {
  using Value = typename Vector::value_type;
  static_assert(std::is_same_v<Value, double> || std::is_same_v<Value, std::int64_t>);
  using Array = std::conditional_t<std::is_integral_v<Value>, vtkTypeInt64Array, vtkDoubleArray>;
  auto array = vtkSmartPointer<Array>::New();
  array->SetName(name.c_str());
  array->SetNumberOfComponents(components);
  const auto owner = std::make_shared<Vector>(std::move(values));
  setSharedBuffer(array, owner->data(), owner->size(), owner);
  return array;
}

/// Allocates uninitialized tuples for an empty array, or throws `std::bad_alloc`.
void allocateTuples(vtkAbstractArray* array, vtkIdType tupleCount);

template <class Array>
vtkSmartPointer<Array> allocateArray(vtkIdType tupleCount, int components = 1) {
  auto array = vtkSmartPointer<Array>::New();
  array->SetNumberOfComponents(components);
  allocateTuples(array, tupleCount);
  return array;
}

}  // namespace gpuhist
