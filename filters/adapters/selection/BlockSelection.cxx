#include "adapters/selection/BlockSelection.h"

#include <vtkDataArray.h>
#include <vtkDataObject.h>
#include <vtkDataSetAttributes.h>

#include <algorithm>
#include <atomic>
#include <format>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "adapters/array/ArrayColumns.h"
#include "adapters/selection/ArrayConversion.h"
#include "adapters/selection/Ghosts.h"
#include "adapters/selection/MissingArrays.h"
#include "adapters/selection/SelectionResolver.h"
#include "core/base/Errors.h"

namespace gpuhist {
namespace {

constexpr int kField = vtkDataObject::FIELD_ASSOCIATION_NONE;

/// Finds and validates the selected arrays of one leaf.
class BlockReader {
public:
  /// Readers may run concurrently only if `canConvert` is false.
  BlockReader(const InputSelection& resolved, InputCache& inputCache, const Leaf& leaf,
              bool canConvert)
      : selection_(resolved),
        inputCache_(inputCache),
        association_(getAssociation(resolved)),
        canConvert_(canConvert) {
    block_.leaf = &leaf;
    // Arrays of tables and field data may differ in length, and a leaf may have arrays but no mesh.
    if (association_ != kField && association_ != vtkDataObject::ROW) {
      const std::int64_t elementCount = getElementCount(*leaf.data, association_);
      if (elementCount > 0 || usesPositions(resolved) || resolved.weightByCellSize) {
        tupleCount_ = elementCount;
      }
    }
  }

  bool hasTuples() const { return tupleCount_.value_or(0) > 0; }

  /// Whether `readBlock` failed for an array that a reader with `canConvert` would provide.
  bool needsConversion() const { return needsConversion_; }

  /// Returns nullopt if the leaf is empty, an axis array is missing, or a conversion is required.
  std::optional<Block> readBlock() {
    for (std::size_t i = 0; i < selection_.axes.size(); ++i) {
      const AxisSelection& axis = selection_.axes[i];
      if (axis.source == AxisSource::Array) {
        block_.axes.at(i) = findOrConvert(getArrayPropertyName(axis), axis.array);
        isArrayMissing_ = isArrayMissing_ || block_.axes[i] == nullptr;
        checkComponent(axis, block_.axes[i]);
      }
    }
    block_.weight = findScalarArray("WeightArray", selection_.weight);
    block_.mask = findScalarArray("MaskArray", selection_.mask);
    if (isArrayMissing_ || needsConversion_ || !hasTuples()) {
      return std::nullopt;
    }
    block_.count = *tupleCount_;
    addNamedStatistics();
    if (selection_.calculateAverages) {
      addAverages();
    }
    // The sort is stable, so a named statistic takes precedence over an average of the same name.
    std::ranges::stable_sort(block_.statistics, {}, &Block::Statistic::name);
    const auto duplicates = std::ranges::unique(block_.statistics, {}, &Block::Statistic::name);
    block_.statistics.erase(duplicates.begin(), duplicates.end());
    return std::move(block_);
  }

private:
  vtkDataArray* findArray(const std::string& property, const ArraySelection& arraySelection) {
    vtkAbstractArray* found = inputCache_.getArray(*block_.leaf, association_, arraySelection.name);
    if (found == nullptr) {
      return nullptr;
    }
    auto* array = vtkDataArray::FastDownCast(found);
    if (array == nullptr) {
      throw InvalidArgumentError(std::format("{} has data type {}; expected a numeric type.",
                                             formatArrayProperty(property, arraySelection),
                                             found->GetDataTypeAsString()));
    }
    inputCache_.observeArray(*array);
    checkTupleCount(property, arraySelection, *array);
    return array;
  }

  void checkTupleCount(const std::string& property, const ArraySelection& arraySelection,
                       vtkDataArray& array) {
    const vtkIdType tupleCount = array.GetNumberOfTuples();
    requireTupleCount(property, arraySelection, tupleCount, tupleCount_.value_or(tupleCount));
    tupleCount_ = tupleCount;
  }

  vtkDataArray* findOrConvert(const std::string& property, const ArraySelection& arraySelection) {
    if (vtkDataArray* array = findArray(property, arraySelection)) {
      return array;
    }
    const Leaf& leaf = *block_.leaf;
    const std::optional<ArrayConversion> conversion =
        findConversion(leaf, arraySelection, inputCache_);
    if (!conversion || !canConvert_) {
      needsConversion_ = needsConversion_ || conversion.has_value();
      return nullptr;
    }
    vtkDataArray* array = convertAndRetain(*conversion);
    checkTupleCount(property, arraySelection, *array);
    if (const int sourceAssociation = conversion->sourceAssociation;
        sourceAssociation != association_) {
      if (auto* mask =
              findValidPointMask(leaf, sourceAssociation,
                                 getElementCount(*leaf.data, sourceAssociation), inputCache_)) {
        block_.interpolatedValidity = convertAndRetain({mask, sourceAssociation, std::nullopt});
      }
    }
    return array;
  }

  vtkDataArray* convertAndRetain(const ArrayConversion& conversion) {
    return block_.convertedArrays.emplace_back(
        convertArray(*block_.leaf, conversion, association_, inputCache_));
  }

  vtkDataArray* findScalarArray(const char* property, const ArraySelection& arraySelection) {
    if (arraySelection.name.empty()) {
      return nullptr;
    }
    vtkDataArray* array = findOrConvert(property, arraySelection);
    block_.isSkipped = block_.isSkipped || array == nullptr;
    if (array != nullptr && array->GetNumberOfComponents() != 1) {
      throw InvalidArgumentError(std::format("{} has {} components; expected 1.",
                                             formatArrayProperty(property, arraySelection),
                                             array->GetNumberOfComponents()));
    }
    return array;
  }

  static void checkComponent(const AxisSelection& axis, vtkDataArray* array) {
    const int count = array != nullptr ? array->GetNumberOfComponents() : 1;
    if (count > 1 && (axis.component < -1 || axis.component > count)) {
      throw InvalidArgumentError(std::format(
          "{}Component is {}; expected 0 to {}, or -1 for the magnitude, for {}.", axis.prefix,
          axis.component, count - 1, formatArrayProperty(getArrayPropertyName(axis), axis.array)));
    }
  }

  void addNamedStatistics() {
    for (const std::string& name : selection_.statisticArrays) {
      if (auto* array =
              name.empty() ? nullptr : findArray("StatisticArrays", {association_, name})) {
        block_.statistics.push_back({name, array, true});
      }
    }
  }

  /// These arrays are selected implicitly, so an incompatible one is ignored instead of rejected.
  void addAverages() {
    vtkFieldData* arrays = inputCache_.getAttributes(*block_.leaf, association_);
    for (int i = 0; i < arrays->GetNumberOfArrays(); ++i) {
      auto* array = vtkDataArray::FastDownCast(arrays->GetAbstractArray(i));
      if (array == nullptr || array->GetName() == nullptr) {
        continue;
      }
      inputCache_.observeArray(*array);
      const std::string name = array->GetName();
      const bool isBinned = std::ranges::any_of(
          selection_.axes, [&](const AxisSelection& axis) { return axis.array.name == name; });
      if (!name.empty() && !isBinned && name != vtkDataSetAttributes::GhostArrayName() &&
          array->GetNumberOfTuples() == tupleCount_) {
        block_.statistics.push_back({name, array, false});
      }
    }
  }

  const InputSelection& selection_;
  InputCache& inputCache_;
  int association_;
  bool canConvert_;
  Block block_;
  std::optional<vtkIdType> tupleCount_;
  bool isArrayMissing_ = false;
  bool needsConversion_ = false;
};

/// Removes the statistic arrays whose component count differs between blocks. Collective.
void removeInconsistentStatistics(const InputSelection& resolved, SelectedBlocks& selectedBlocks,
                                  Collectives& ranks) {
  std::set<std::string> localShapes;  // The component count, a space, and the name.
  for (const Block& block : selectedBlocks.blocks) {
    for (const Block::Statistic& statistic : block.statistics) {
      localShapes.insert(std::to_string(statistic.array->GetNumberOfComponents()) + ' ' +
                         statistic.name);
    }
  }
  std::map<std::string, std::string> shapesByName;
  std::set<std::string> names;
  for (const std::string& shape : ranks.gatherStrings({localShapes.begin(), localShapes.end()})) {
    const std::string name = shape.substr(shape.find(' ') + 1);
    if (shapesByName.try_emplace(name, shape).first->second != shape) {
      names.insert(name);
    }
  }
  for (const std::string& name : names) {
    const ArraySelection array{getAssociation(resolved), name};
    if (std::ranges::contains(resolved.statisticArrays, name)) {
      throw InvalidArgumentError(
          std::format("{} must have the same number of components in all blocks.",
                      formatArrayProperty("StatisticArrays", array)));
    }
    selectedBlocks.warnings.push_back(
        std::format("{}, whose number of components differs between blocks.",
                    formatArrayProperty("CalculateAverages ignores", array)));
  }
  for (Block& block : selectedBlocks.blocks) {
    std::erase_if(block.statistics, [&](const Block::Statistic& statistic) {
      return names.contains(statistic.name);
    });
  }
}

}  // namespace

ColumnPtr Block::makeColumn(vtkDataArray& array, int component) const {
  ColumnPtr column = makeComponentColumn(array, component);
  const auto converted =
      std::ranges::find(convertedArrays, &array, &vtkSmartPointer<vtkDataArray>::Get);
  if (converted == convertedArrays.end()) {
    return column;
  }
  return {std::make_shared<std::pair<vtkSmartPointer<vtkDataArray>, ColumnPtr>>(*converted, column),
          column.get()};
}

SelectedBlocks selectBlocks(const InputSelection& resolved, InputCache& inputCache,
                            Collectives& ranks) {
  SelectedBlocks selectedBlocks;
  const std::vector<Leaf>& leaves = inputCache.leaves();
  std::vector<Block>& blocks = selectedBlocks.blocks;
  blocks.resize(leaves.size());
  std::atomic<bool> isPartial{false};
  // Returns false if the leaf must be read again with `canConvert`.
  const auto readLeaf = [&](std::size_t index, bool canConvert) {
    BlockReader reader(resolved, inputCache, leaves[index], canConvert);
    std::optional<Block> block = reader.readBlock();
    if (reader.needsConversion()) {
      return false;
    }
    if (block ? block->isSkipped : reader.hasTuples()) {
      isPartial = true;
    }
    if (block) {
      blocks[index] = std::move(*block);
    }
    return true;
  };
  const auto isEmpty = [](const Block& block) { return block.count == 0; };
  const bool isComposite = !leaves.empty() && leaves.back().kind == Leaf::Kind::Composite;
  std::vector<char> isRead(leaves.size() - (isComposite ? 1 : 0));
  forEachLeaf(isRead.size(), [&](std::size_t index) {
    isRead[index] = static_cast<char>(readLeaf(index, /*canConvert=*/false));
  });
  for (std::size_t index = 0; index < isRead.size(); ++index) {
    if (isRead[index] == 0) {
      readLeaf(index, /*canConvert=*/true);
    }
  }
  // The field data of a composite usually duplicates that of its blocks, so it is only a fallback.
  if (getAssociation(resolved) == kField && !ranks.any(!std::ranges::all_of(blocks, isEmpty)) &&
      isComposite) {
    readLeaf(leaves.size() - 1, /*canConvert=*/true);
  }
  std::erase_if(blocks, isEmpty);
  selectedBlocks.isPartial = ranks.any(isPartial);
  reportMissingArrays(resolved, selectedBlocks, inputCache, ranks);
  if (resolved.calculateAverages || !resolved.statisticArrays.empty()) {
    removeInconsistentStatistics(resolved, selectedBlocks, ranks);
  }
  return selectedBlocks;
}

bool isMagnitude(const AxisSelection& axis, vtkDataArray& array) {
  const int count = array.GetNumberOfComponents();
  return count > 1 && (axis.component == -1 || axis.component == count);
}

}  // namespace gpuhist
