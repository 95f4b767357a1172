#include "adapters/geometry/StateMasks.h"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <utility>

#include "core/base/ParallelFor.h"

namespace gpuhist {
namespace {

constexpr auto kSkippedState = static_cast<std::uint8_t>(TupleState::Skipped);
constexpr auto kDuplicateState = static_cast<std::uint8_t>(TupleState::Duplicate);

void raiseStates(std::uint8_t* states, std::size_t count, TupleState state) {
  std::transform(states, states + count, states, [state](std::uint8_t oldState) {
    return std::max(oldState, static_cast<std::uint8_t>(state));
  });
}

/// Raises the state of each tuple to the result of `computeState` for its value, in a vectorizable
/// loop. A boolean result means skipped, and compiles to fewer instructions than a select.
template <class T, class StateFunction>
StateMask maskByValue(ColumnPtr column, StateFunction computeState) {
  static_assert(kSkippedState == 1);
  return [column = std::move(column), computeState](std::uint64_t first, std::size_t count,
                                                    std::uint8_t* states) {
    forEachTile<T>(*column, first, count,
                   [&](const T* values, std::uint64_t offset, std::size_t length) {
                     std::transform(values, values + length, states + offset, states + offset,
                                    [computeState](T value, std::uint8_t oldState) {
                                      return std::max<std::uint8_t>(oldState, computeState(value));
                                    });
                   });
  };
}

bool hasAnyBit(const Column& flags, std::uint8_t bits) {
  constexpr std::uint64_t kGrain = 1 << 20;
  std::atomic<bool> found{false};
  parallelFor(flags.size(), kGrain, [&](std::uint64_t begin, std::uint64_t end) {
    std::uint8_t seen = 0;
    forEachTile<std::uint8_t>(flags, begin, found ? 0 : end - begin,
                              [&](const std::uint8_t* values, std::uint64_t, std::size_t length) {
                                seen = std::accumulate(values, values + length, seen,
                                                       std::bit_or<std::uint8_t>());
                              });
    if ((seen & bits) != 0) {
      found = true;
    }
  });
  return found;
}

}  // namespace

void appendMask(std::vector<StateMask>& masks, StateMask mask) {
  if (mask) {
    masks.push_back(std::move(mask));
  }
}

ColumnPtr makeStateColumn(std::uint64_t size, std::vector<StateMask> masks) {
  return makeGeneratedColumn(
      ValueType::UInt8, size,
      [masks = std::move(masks)](std::uint64_t first, std::size_t count, void* out) {
        auto* states = static_cast<std::uint8_t*>(out);
        std::fill_n(states, count, 0);
        for (const StateMask& mask : masks) {
          mask(first, count, states);
        }
      });
}

StateMask maskFlaggedTuples(ColumnPtr flags, std::uint8_t skippedBits, std::uint8_t duplicateBits) {
  if (!flags || !hasAnyBit(*flags, skippedBits | duplicateBits)) {
    return {};
  }
  return maskByValue<std::uint8_t>(std::move(flags), [=](std::uint8_t bits) {
    const std::uint8_t skipped = (bits & skippedBits) != 0 ? kSkippedState : 0;
    return (bits & duplicateBits) != 0 ? kDuplicateState : skipped;
  });
}

StateMask maskZeroValues(ColumnPtr values) {
  return visitType(values->type(), [&](auto zero) {
    using T = decltype(zero);
    return maskByValue<T>(std::move(values), [](T value) { return value == 0; });
  });
}

StateMask maskInvalidTuples(ColumnPtr flags) {
  // An average of ones can be rounded to slightly less than 1.
  constexpr double kMinValidAverage = 1 - 1e-5;
  const std::uint64_t size = flags->size();
  StateMask mask =
      !isFloat(flags->type()) ? maskZeroValues(flags) : visitType(flags->type(), [&](auto zero) {
        using T = decltype(zero);
        return maskByValue<T>(flags, [](T value) { return value < kMinValidAverage; });
      });
  return hasAnyBit(*makeStateColumn(size, {mask}), kSkippedState) ? mask : StateMask{};
}

StateMask maskNegativeValues(ColumnPtr values) {
  return maskByValue<double>(std::move(values), [](double value) { return value < 0; });
}

StateMask maskAllTuples(TupleState state) {
  return [state](std::uint64_t, std::size_t count, std::uint8_t* states) {
    raiseStates(states, count, state);
  };
}

StateMask maskIndices(std::vector<std::uint64_t> indices, TupleState state) {
  if (indices.empty()) {
    return {};
  }
  const auto list = std::make_shared<const std::vector<std::uint64_t>>(std::move(indices));
  return [list, state](std::uint64_t first, std::size_t count, std::uint8_t* states) {
    for (auto index = std::lower_bound(list->begin(), list->end(), first);
         index != list->end() && *index < first + count; ++index) {
      raiseStates(states + (*index - first), 1, state);
    }
  };
}

StateMask maskBoxes(const GridSize& size, std::vector<IndexBox> boxes, TupleState state) {
  std::erase_if(boxes, std::mem_fn(&IndexBox::isEmpty));
  if (boxes.empty()) {
    return {};
  }
  return [size, boxes = std::move(boxes), state](std::uint64_t first, std::size_t count,
                                                 std::uint8_t* states) {
    const auto begin = static_cast<std::int64_t>(first);
    const std::int64_t end = begin + static_cast<std::int64_t>(count);
    const std::int64_t firstRow = begin / size[0];
    const std::int64_t endRow = (end + size[0] - 1) / size[0];
    for (std::int64_t k = firstRow / size[1]; k * size[1] < endRow; ++k) {
      for (const IndexBox& box : boxes) {
        if (k < box.low[2] || k >= box.high[2]) {
          continue;
        }
        for (std::int64_t row = std::max(firstRow, k * size[1] + box.low[1]);
             row < std::min(endRow, k * size[1] + box.high[1]); ++row) {
          const std::int64_t from = std::clamp(row * size[0] + box.low[0], begin, end);
          const std::int64_t to = std::clamp(row * size[0] + box.high[0], begin, end);
          raiseStates(states + (from - begin), to - from, state);
        }
      }
    }
  };
}

StateMask maskAdjacentCells(const GridSize& points, StateMask pointMask) {
  if (!pointMask) {
    return {};
  }
  // The index offset of each corner of a cell from its first point.
  std::vector<std::uint64_t> corners{0};
  std::uint64_t stride = 1;
  for (const std::int64_t length : points) {
    for (std::size_t i = 0, cornerCount = corners.size(); length > 1 && i < cornerCount; ++i) {
      corners.push_back(corners[i] + stride);
    }
    stride *= length;
  }
  return [points, corners, pointMask = std::move(pointMask)](std::uint64_t first, std::size_t count,
                                                             std::uint8_t* states) {
    const std::uint64_t width = std::max<std::int64_t>(points[0] - 1, 1);
    const std::uint64_t height = std::max<std::int64_t>(points[1] - 1, 1);
    for (std::size_t offset = 0; offset < count;) {
      const std::uint64_t row = (first + offset) / width;
      const std::uint64_t i = (first + offset) % width;
      const std::size_t length = std::min<std::uint64_t>(count - offset, width - i);
      const std::uint64_t point = (row / height * points[1] + row % height) * points[0] + i;
      for (const std::uint64_t corner : corners) {
        pointMask(point + corner, length, states + offset);
      }
      offset += length;
    }
  };
}

}  // namespace gpuhist
