#pragma once

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "adapters/input/InputCache.h"

namespace gpuhist {

/// A leaf that has tuples to bin, and its selected arrays, each of which has `count` tuples.
struct Block {
  struct Statistic {
    std::string name;
    vtkDataArray* array;
    bool computesAllStatistics;
  };

  /// A column of one component of an array of this block. It shares ownership of a converted array.
  ColumnPtr makeColumn(vtkDataArray& array, int component) const;

  const Leaf* leaf = nullptr;
  std::uint64_t count = 0;
  std::array<vtkDataArray*, 3> axes{};  ///< Null for a position axis.
  vtkDataArray* weight = nullptr;
  vtkDataArray* mask = nullptr;
  std::vector<Statistic> statistics;
  /// The interpolated validity flags of the other association, if a selected array is interpolated.
  vtkDataArray* interpolatedValidity = nullptr;
  /// Owns the arrays above that result from a conversion.
  std::vector<vtkSmartPointer<vtkDataArray>> convertedArrays;
  /// Whether the selected weight or mask array is missing, so that all tuples are skipped.
  bool isSkipped = false;
};

struct SelectedBlocks {
  std::vector<Block> blocks;
  /// Whether a required array is missing from a non-empty leaf on any rank.
  bool isPartial = false;
  std::vector<std::string> warnings;
  std::vector<std::string> skippedWarnings;
};

/// Selects the leaves that have all axes of `resolved`. Throws `InvalidArgumentError` if an array
/// has an invalid type, tuple count or component count. Collective.
SelectedBlocks selectBlocks(const InputSelection& resolved, InputCache& inputCache,
                            Collectives& ranks);

bool isMagnitude(const AxisSelection& axis, vtkDataArray& array);

}  // namespace gpuhist
