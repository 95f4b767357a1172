#pragma once

#include <vtkSmartPointer.h>

#include <optional>

#include "adapters/input/InputCache.h"

namespace gpuhist {

/// How to derive an array that is missing from a leaf, as ParaView does for its own filters: by
/// averaging between points and cells, by extracting a component or the magnitude, or both.
struct ArrayConversion {
  static constexpr int kMagnitude = -1;

  vtkDataArray* source = nullptr;
  int sourceAssociation = 0;
  std::optional<int> component;  ///< An index or `kMagnitude`; all components if unset.
};

/// The conversion that produces the array `arraySelection`, such as "Velocity_X", which is missing
/// from `leaf`. Thread-safe.
std::optional<ArrayConversion> findConversion(const Leaf& leaf,
                                              const ArraySelection& arraySelection,
                                              InputCache& inputCache);

/// The result of `conversion` on `association`, cached in `inputCache`. Throws
/// `InvalidArgumentError` if the source array or the cells are inconsistent with the mesh. Not
/// thread-safe, because leaves may share meshes.
vtkSmartPointer<vtkDataArray> convertArray(const Leaf& leaf, const ArrayConversion& conversion,
                                           int association, InputCache& inputCache);

}  // namespace gpuhist
