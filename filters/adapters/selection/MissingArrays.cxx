#include "adapters/selection/MissingArrays.h"

#include <vtkDataObject.h>
#include <vtkFieldData.h>

#include <algorithm>
#include <format>
#include <map>
#include <set>

#include "adapters/selection/ArrayConversion.h"
#include "adapters/selection/SelectionResolver.h"
#include "core/base/Errors.h"

namespace gpuhist {
namespace {

struct RequiredArray {
  std::string property;
  std::string name;
  bool isAxis;
  /// Set for the weight and the mask.
  vtkDataArray* Block::* member = nullptr;
};

std::vector<RequiredArray> listRequiredArrays(const InputSelection& selection) {
  std::vector<RequiredArray> required;
  for (const AxisSelection& axis : selection.axes) {
    if (axis.source == AxisSource::Array) {
      required.push_back({getArrayPropertyName(axis), axis.array.name, true});
    }
  }
  required.push_back({"WeightArray", selection.weight.name, false, &Block::weight});
  required.push_back({"MaskArray", selection.mask.name, false, &Block::mask});
  for (const std::string& name : selection.statisticArrays) {
    required.push_back({"StatisticArrays", name, false});
  }
  return required;
}

/// The array names of all ranks, for each association that has arrays.
using ArrayNamesByAssociation = std::map<int, std::set<std::string>>;

ArrayNamesByAssociation gatherArrayNames(InputCache& inputCache, Collectives& ranks) {
  ArrayNamesByAssociation arrayNames;
  for (int association = 0; association < vtkDataObject::NUMBER_OF_ASSOCIATIONS; ++association) {
    std::set<std::string> localNames;
    for (const Leaf& leaf : inputCache.leaves()) {
      vtkFieldData* arrays = inputCache.getAttributes(leaf, association);
      for (int i = 0; arrays != nullptr && i < arrays->GetNumberOfArrays(); ++i) {
        if (const char* name = arrays->GetArrayName(i)) {
          localNames.insert(name);
        }
      }
    }
    for (const std::string& name : ranks.gatherStrings({localNames.begin(), localNames.end()})) {
      arrayNames[association].insert(name);
    }
  }
  return arrayNames;
}

std::string formatArrayNames(const ArrayNamesByAssociation& arrayNames) {
  std::string list;
  for (const auto& [association, names] : arrayNames) {
    list += (list.empty() ? "Available arrays: " : "; ") + getAssociationName(association);
    const char* separator = ": \"";
    for (const std::string& name : names) {
      list += separator + name + "\"";
      separator = ", \"";
    }
  }
  return list.empty() ? "The input has no arrays." : list + ".";
}

bool isConvertible(const ArraySelection& array, InputCache& inputCache, Collectives& ranks) {
  return ranks.any(std::ranges::any_of(inputCache.leaves(), [&](const Leaf& leaf) {
    return findConversion(leaf, array, inputCache).has_value();
  }));
}

/// The message is independent of which blocks miss `array`, so it is equal for all time steps.
std::string formatSkippedWarning(const std::string& property, const ArraySelection& array,
                                 ArrayNamesByAssociation arrayNames) {
  arrayNames[array.association].erase(array.name);
  std::erase_if(arrayNames, [](const auto& entry) { return entry.second.empty(); });
  return formatArrayProperty(property, array) +
         " is missing from a block or time step, whose tuples are skipped." +
         (arrayNames.empty() ? "" : " " + formatArrayNames(arrayNames));
}

}  // namespace

void reportMissingArrays(const InputSelection& resolved, SelectedBlocks& selectedBlocks,
                         InputCache& inputCache, Collectives& ranks) {
  std::set<std::string> seen;
  for (const RequiredArray& required : listRequiredArrays(resolved)) {
    const ArraySelection array{getAssociation(resolved), required.name};
    const bool allowsConversion = required.isAxis || required.member != nullptr;
    if ((required.name.empty() && !required.isAxis) || !seen.insert(required.name).second) {
      continue;
    }
    const bool isPresent = hasArray(array, inputCache, ranks) ||
                           (allowsConversion && isConvertible(array, inputCache, ranks));
    const bool skipsTuples =
        required.member != nullptr && selectedBlocks.isPartial &&
        ranks.any(std::ranges::any_of(selectedBlocks.blocks, [&](const Block& block) {
          return block.*required.member == nullptr;
        }));
    if (isPresent && !skipsTuples) {
      continue;
    }
    const ArrayNamesByAssociation arrayNames = gatherArrayNames(inputCache, ranks);
    for (const auto& [association, names] : arrayNames) {
      if (!isPresent && !required.isAxis && names.contains(required.name)) {
        throw InvalidArgumentError(
            std::format("{} must have the same association as the axes ({}).",
                        formatArrayProperty(required.property, {association, required.name}),
                        getAssociationName(array.association)));
      }
    }
    if (skipsTuples) {
      selectedBlocks.skippedWarnings.push_back(
          formatSkippedWarning(required.property, array, arrayNames));
    } else if (!required.name.empty() || !arrayNames.empty()) {
      selectedBlocks.warnings.push_back(std::format("{} is missing from all blocks. {}",
                                                    formatArrayProperty(required.property, array),
                                                    formatArrayNames(arrayNames)));
    }
  }
}

}  // namespace gpuhist
