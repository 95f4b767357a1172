#pragma once

#include <cstdint>
#include <string>

#include "adapters/input/InputCache.h"
#include "adapters/input/InputSelection.h"

namespace gpuhist {

/// Resolves the association, which is common to all arrays of the result, and the names of active
/// scalars. Throws `InvalidArgumentError` if `selection` mixes associations. Collective.
InputSelection resolveSelection(const InputSelection& selection, InputCache& inputCache,
                                Collectives& ranks);

inline int getAssociation(const InputSelection& resolved) {
  return resolved.axes.front().array.association;
}

bool usesPositions(const InputSelection& selection);

/// Whether any leaf on any rank has `array`. Collective.
bool hasArray(const ArraySelection& array, InputCache& inputCache, Collectives& ranks);

/// The name in ParaView's Python API, such as "POINTS" or "CELLS".
std::string getAssociationName(int association);

/// The name of the array property of `axis`, such as "SelectInputArray" or "XArray".
std::string getArrayPropertyName(const AxisSelection& axis);

/// Formats `property` and its value `array` for an error message.
std::string formatArrayProperty(const std::string& property, const ArraySelection& array);

/// Throws `InvalidArgumentError` unless `tupleCount`, the length of `array`, equals
/// `expectedCount`.
void requireTupleCount(const std::string& property, const ArraySelection& array,
                       std::int64_t tupleCount, std::int64_t expectedCount);

}  // namespace gpuhist
