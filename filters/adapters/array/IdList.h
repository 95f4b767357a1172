#pragma once

#include <vtkAbstractArray.h>
#include <vtkIdList.h>
#include <vtkSmartPointer.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

namespace gpuhist {

/// A list of tuple indices. Copies share the same memory.
class IdList {
public:
  IdList() = default;
  /// `owner` keeps [begin, end) valid.
  IdList(std::int64_t* begin, std::int64_t* end, std::shared_ptr<void> owner)
      : begin_(begin), end_(end), owner_(std::move(owner)) {}

  /// Takes ownership of the vector's memory.
  template <class Vector>
  static IdList fromVector(Vector ids) {
    const auto owner = std::make_shared<Vector>(std::move(ids));
    return {owner->data(), owner->data() + owner->size(), owner};
  }

  const std::int64_t* begin() const { return begin_; }
  const std::int64_t* end() const { return end_; }
  vtkIdType size() const { return end_ - begin_; }
  vtkIdType operator[](std::uint64_t index) const { return begin_[index]; }
  /// Clamps `index` to the last element, for prefetching.
  vtkIdType getClamped(std::uint64_t index) const {
    return begin_[std::min<std::uint64_t>(index, size() - 1)];
  }
  /// Whether all ids are less than `limit`. Requires sorted ids.
  bool areAllBelow(vtkIdType limit) const { return begin_ == end_ || end_[-1] < limit; }

  /// Returns a vtkIdTypeArray that shares the memory. Call it at most once per list.
  vtkSmartPointer<vtkAbstractArray> asArray(const char* name) const;
  /// Returns a copy.
  vtkSmartPointer<vtkIdList> asList() const;

  /// Gathers these tuples of `input` into a new array with the same name, type and components.
  vtkSmartPointer<vtkAbstractArray> gatherTuples(vtkAbstractArray* input) const;

private:
  std::int64_t* begin_ = nullptr;
  std::int64_t* end_ = nullptr;
  std::shared_ptr<void> owner_;
};

}  // namespace gpuhist
