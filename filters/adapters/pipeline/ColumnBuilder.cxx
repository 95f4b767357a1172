#include "adapters/pipeline/ColumnBuilder.h"

#include <vtkDataArray.h>
#include <vtkDataObject.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

#include "adapters/array/ArrayColumns.h"
#include "adapters/distributed/ControllerCommunicator.h"
#include "adapters/geometry/Geometry.h"
#include "adapters/input/InputCache.h"
#include "adapters/ownership/TupleOwnership.h"
#include "adapters/selection/BlockSelection.h"
#include "adapters/selection/SelectionResolver.h"
#include "core/execution/DerivedColumns.h"

namespace gpuhist {
namespace {

using BlockGroup = std::vector<const Block*>;

/// A string that is equal for blocks whose columns can be concatenated.
std::string computeSignature(const Block& block, const InputSelection& selection) {
  std::string signature;
  const auto appendValueType = [&](vtkDataArray* array) {
    if (array != nullptr) {
      signature += static_cast<char>(getValueType(*array));
    }
  };
  for (std::size_t i = 0; i < selection.axes.size(); ++i) {
    appendValueType(block.axes[i]);
    // The meaning of a component index depends on the component count, which may vary by block.
    if (block.axes[i] != nullptr) {
      signature += std::to_string(block.axes[i]->GetNumberOfComponents()) + ' ';
    }
  }
  signature += block.weight != nullptr ? '+' : '-';
  appendValueType(block.weight);
  for (const Block::Statistic& statistic : block.statistics) {
    appendValueType(statistic.array);
    signature += statistic.name + '\0';
  }
  return signature;
}

std::vector<BlockGroup> groupBlocks(const std::vector<Block>& blocks,
                                    const InputSelection& selection) {
  std::vector<BlockGroup> groups;
  std::map<std::string, std::size_t> indices;
  for (const Block& block : blocks) {
    const std::size_t index =
        indices.try_emplace(computeSignature(block, selection), groups.size()).first->second;
    groups.resize(indices.size());
    groups[index].push_back(&block);
  }
  return groups;
}

/// Concatenates the columns of one block group, reusing columns that are cached under the same key.
class ColumnBatchBuilder {
public:
  ColumnBatchBuilder(const BlockGroup& group, const InputSelection& resolved,
                     const TupleOwnership& ownership, InputCache& inputCache)
      : group_(group), selection_(resolved), ownership_(ownership), inputCache_(inputCache) {
    for (const Block* block : group) {
      leafIndices_.push_back(static_cast<unsigned int>(block->leaf - inputCache.leaves().data()));
    }
  }

  ColumnBatch buildBatch() {
    ColumnBatch batch;
    for (std::size_t i = 0; i < selection_.axes.size(); ++i) {
      batch.tuples.axes.push_back(selection_.axes[i].source == AxisSource::Array
                                      ? getArrayAxisColumn(i)
                                      : getPositionAxisColumn(i));
    }
    batch.tuples.weight = getWeightColumn();
    batch.tuples.state = getStateColumn();
    const std::vector<Block::Statistic>& statistics = group_.front()->statistics;
    for (std::size_t i = 0; i < statistics.size(); ++i) {
      StatisticArray array{statistics[i].name, {}, statistics[i].computesAllStatistics};
      for (int c = 0; c < statistics[i].array->GetNumberOfComponents(); ++c) {
        array.components.push_back(getSummableColumn(
            array.name, c, [i](const Block& block) { return block.statistics[i].array; }));
      }
      batch.statistics.push_back(std::move(array));
    }
    return batch;
  }

private:
  using ArrayGetter = std::function<vtkDataArray*(const Block&)>;

  ColumnPtr getCachedColumn(const std::string& cacheKey,
                            const std::function<ColumnPtr()>& function) {
    return inputCache_.getOrCreateColumn(
        getAssociationName(getAssociation(selection_)) + " " + cacheKey, leafIndices_, function);
  }

  /// Applies `function` to each block. Runs serially if `usesGeometry`: leaves may share meshes, so
  /// their geometry is not thread-safe.
  template <class Function>
  auto transformBlocks(bool usesGeometry, Function function) const {
    std::vector<decltype(function(*group_.front()))> results(group_.size());
    const auto transformBlock = [&](std::size_t i) { results[i] = function(*group_[i]); };
    if (usesGeometry) {
      for (std::size_t i = 0; i < results.size(); ++i) {
        transformBlock(i);
      }
    } else {
      forEachLeaf(results.size(), transformBlock);
    }
    return results;
  }

  using ColumnFactory = std::function<ColumnPtr(const Block&)>;

  ColumnPtr concatenateArrayColumns(const std::string& cacheKey, const ColumnFactory& function) {
    return getCachedColumn(cacheKey, [&] {
      return concatenateColumns(transformBlocks(/*usesGeometry=*/false, function));
    });
  }

  ColumnPtr concatenateGeometryColumns(const std::string& cacheKey, const ColumnFactory& function) {
    return getCachedColumn(cacheKey, [&] {
      return concatenateColumns(transformBlocks(/*usesGeometry=*/true, function));
    });
  }

  ColumnPtr getComponentColumn(const std::string& name, int index,
                               const ArrayGetter& getBlockArray) {
    return concatenateArrayColumns(
        "component " + std::to_string(index) + " of " + name,
        [&](const Block& block) { return block.makeColumn(*getBlockArray(block), index); });
  }

  ColumnPtr getSummableColumn(const std::string& name, int index,
                              const ArrayGetter& getBlockArray) {
    return getCachedColumn("summand " + std::to_string(index) + " of " + name, [&] {
      return makeSummableColumn(getComponentColumn(name, index, getBlockArray));
    });
  }

  ColumnPtr getArrayAxisColumn(std::size_t i) {
    const AxisSelection& axis = selection_.axes[i];
    vtkDataArray& first = *group_.front()->axes[i];
    if (isMagnitude(axis, first)) {
      return concatenateArrayColumns("magnitude of " + axis.array.name, [i](const Block& block) {
        std::vector<ColumnPtr> components(block.axes[i]->GetNumberOfComponents());
        for (int index = 0; index < std::ssize(components); ++index) {
          components[index] = block.makeColumn(*block.axes[i], index);
        }
        return makeMagnitudeColumn(std::move(components));
      });
    }
    return getComponentColumn(axis.array.name,
                              first.GetNumberOfComponents() > 1 ? axis.component : 0,
                              [i](const Block& block) { return block.axes[i]; });
  }

  ColumnPtr getPositionAxisColumn(std::size_t i) {
    const AxisSource source = selection_.axes[i].source;
    std::ostringstream cacheKey;
    cacheKey << "position " << static_cast<int>(source) << std::hexfloat;
    for (int axis = 0; axis < 3; ++axis) {
      if (source == AxisSource::Radius || axis == getAxisIndex(source)) {
        cacheKey << ' ' << selection_.origin[axis];
      }
    }
    const ElementType elementType = selection_.positionAssociation == PositionAssociation::Cells
                                        ? ElementType::Cells
                                        : ElementType::Points;
    return concatenateGeometryColumns(cacheKey.str(), [&](const Block& block) {
      return getGeometry(inputCache_, *block.leaf)
          .makePositionColumn(elementType, source, selection_.origin);
    });
  }

  ColumnPtr getWeightColumn() {
    const std::string& name = selection_.weight.name;
    if (!name.empty() && group_.front()->weight == nullptr) {
      // All tuples of this group are skipped, but a weighted histogram needs weights in every
      // batch.
      return concatenateArrayColumns("zeros", [](const Block& block) {
        return makeGeneratedColumn(ValueType::UInt8, block.count,
                                   [](std::uint64_t /*first*/, std::size_t count, void* out) {
                                     std::fill_n(static_cast<std::uint8_t*>(out), count, 0);
                                   });
      });
    }
    ColumnPtr arrayWeights =
        name.empty() ? nullptr : getSummableColumn(name, 0, std::mem_fn(&Block::weight));
    if (!selection_.weightByCellSize) {
      return arrayWeights;
    }
    ColumnPtr sizes = concatenateGeometryColumns(
        "sizes " + ownership_.getSizeCacheKey(),
        [this](const Block& block) { return ownership_.getSizeColumn(block); });
    return arrayWeights
               ? getCachedColumn("sizes times " + name + '\0' + ownership_.getSizeCacheKey(),
                                 [&] { return makeProductColumn(arrayWeights, sizes); })
               : sizes;
  }

  ColumnPtr getStateColumn() {
    return getCachedColumn("state " + ownership_.getMaskCacheKey(), [this]() -> ColumnPtr {
      std::vector<std::vector<StateMask>> masks =
          transformBlocks(ownership_.masksUseGeometry(),
                          [this](const Block& block) { return ownership_.buildStateMasks(block); });
      if (std::ranges::all_of(masks, [](const auto& local) { return local.empty(); })) {
        return nullptr;
      }
      std::vector<ColumnPtr> stateColumns(group_.size());
      for (std::size_t i = 0; i < group_.size(); ++i) {
        stateColumns[i] = makeStateColumn(group_[i]->count, std::move(masks[i]));
      }
      return concatenateColumns(std::move(stateColumns));
    });
  }

  const BlockGroup& group_;
  const InputSelection& selection_;
  const TupleOwnership& ownership_;
  InputCache& inputCache_;
  std::vector<unsigned int> leafIndices_;
};

std::vector<BlockSpan> computeSpans(const BlockGroup& group) {
  std::vector<BlockSpan> spans;
  spans.reserve(group.size());
  std::uint64_t first = 0;
  for (const Block* block : group) {
    spans.push_back({block->leaf->flatIndex, first, block->count});
    first += block->count;
  }
  return spans;
}

/// Normalizes component indices: -1 for a magnitude, and 0 for a single-component array.
/// Collective.
void normalizeComponents(InputSelection& resolved, const std::vector<Block>& blocks,
                         Collectives& ranks) {
  for (std::size_t i = 0; i < resolved.axes.size(); ++i) {
    int local = 0;
    for (const Block& block : blocks) {
      local =
          std::max(local, block.axes[i] != nullptr ? block.axes[i]->GetNumberOfComponents() : 1);
    }
    int& component = resolved.axes[i].component;
    if (const std::int64_t maxComponentCount = ranks.allReduceMinMax(local).maximum;
        maxComponentCount == 1) {
      component = 0;
    } else if (maxComponentCount > 1 && component == maxComponentCount) {
      component = -1;
    }
  }
}

InputColumns buildUncachedColumns(const InputSelection& selection, InputCache& inputCache,
                                  Collectives& ranks) {
  InputColumns inputColumns;
  inputColumns.resolved = resolveSelection(selection, inputCache, ranks);
  const InputSelection& resolved = inputColumns.resolved;
  const SelectedBlocks selectedBlocks = selectBlocks(resolved, inputCache, ranks);
  inputColumns.warnings = selectedBlocks.warnings;
  inputColumns.skippedWarnings = selectedBlocks.skippedWarnings;
  normalizeComponents(inputColumns.resolved, selectedBlocks.blocks, ranks);
  const TupleOwnership ownership(resolved, selectedBlocks, inputCache, ranks);
  BlockSpans spans;
  for (const BlockGroup& group : groupBlocks(selectedBlocks.blocks, resolved)) {
    inputColumns.batches.push_back(
        ColumnBatchBuilder(group, resolved, ownership, inputCache).buildBatch());
    spans.push_back(computeSpans(group));
  }
  inputColumns.blocks = std::make_shared<const BlockSpans>(std::move(spans));
  return inputColumns;
}

}  // namespace

InputColumns buildInputColumns(ObjectCache& cache, vtkDataObject* input,
                               const InputSelection& selection,
                               vtkMultiProcessController* controller,
                               const std::weak_ptr<const void>& reader) {
  ControllerCommunicator communicator(controller);
  Collectives ranks(communicator);
  std::optional<InputColumns> inputColumns;
  ranks.runCollective([&] {
    const InputCache::ScopedLock inputCache(cache, input);
    inputCache->setReader(reader);
    inputColumns = inputCache->findInputColumns(selection, ranks);
    if (!inputColumns) {
      inputColumns = inputCache->buildAndCacheColumns(
          selection, ranks, [&] { return buildUncachedColumns(selection, *inputCache, ranks); });
    }
  });
  return std::move(inputColumns).value();
}

}  // namespace gpuhist
