#include "core/ownership/CellContributions.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "core/base/ParallelFor.h"
#include "core/column/SampleSource.h"
#include "core/column/Tiles.h"
#include "core/numeric/ExactValue.h"

namespace gpuhist {
namespace {

/// Stores the volumes that `fill(first, count, out)` computes in parallel.
template <class Fill>
PointVolumes materializeVolumes(std::uint64_t pointCount, Fill fill) {
  constexpr std::uint64_t kGrain = 1 << 14;
  std::vector<double> values(pointCount);
  parallelFor(pointCount, kGrain, [&](std::uint64_t begin, std::uint64_t end) {
    fill(begin, end - begin, values.data() + begin);
  });
  const bool hasNoVolume = std::ranges::contains(values, kNoVolume);
  return {makeOwningColumn(std::move(values)), hasNoVolume};
}

/// The maximum length of a segment: consecutive points of one grid row. In a `RowBuffer`, the cells
/// adjacent to point i of the segment have indices i and i + 1.
constexpr std::int64_t kSegmentLength = 256;
template <class T>
using RowBuffer = std::array<T, kSegmentLength + 1>;

/// Sums up to eight contributions for each point of a segment, without sorting them.
class CompensatedSums {
public:
  CompensatedSums() { min_.fill(kInfinity); }

  /// Adds one contribution to each of `length` points, ignoring `kNoVolume`.
  void addContributions(const double* __restrict contributions, std::int64_t length) {
    for (std::int64_t i = 0; i < length; ++i) {
      const double contribution = contributions[i] == kNoVolume ? 0 : contributions[i];
      const double candidate = contributions[i] == kNoVolume ? kInfinity : contributions[i];
      min_[i] = candidate < min_[i] ? candidate : min_[i];
      const TwoSumResult sum = computeTwoSum(sums_[i], contribution);
      errors_[i] += sum.roundingError;
      sums_[i] = sum.rounded;
    }
  }

  /// The result of `sumContributions`, if the exponent range is small enough that both sums are
  /// exact.
  std::optional<double> getExactSum(std::int64_t i) const {
    constexpr int kExtraMantissaBits = std::min(LDBL_MANT_DIG - DBL_MANT_DIG, 32);
    if (!(sums_[i] < min_[i] * ((std::int64_t{1} << kExtraMantissaBits) / 2.0))) {
      return std::nullopt;
    }
    return min_[i] == kInfinity ? kNoVolume : sums_[i] + errors_[i];
  }

private:
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();

  RowBuffer<double> sums_{};
  RowBuffer<double> errors_{};
  RowBuffer<double> min_;
};

/// Finds the cells adjacent to a point of a structured grid on demand.
class StructuredContributions final : public CellContributions {
public:
  StructuredContributions(const MeshCells& mesh, const GridSize& points)
      : points_(points),
        cornerFraction_(1.0 / (1 << mesh.dimension)),
        hasEqualCells_(mesh.hasEqualCells),
        sizes_(mesh.getSizes()),
        states_(mesh.states) {}

  void appendContributions(std::uint64_t point, std::vector<double>& contributions) const override {
    forEachRow(static_cast<std::int64_t>(point), 1, [&](const Row& row) {
      for (std::int64_t i = 0; i < row.length; ++i) {
        if (row.states[i] == TupleState::Counted) {
          contributions.push_back(readContribution(row.firstCell + i));
        }
      }
    });
  }

  PointVolumes computeVolumes() const override {
    const ColumnPtr counts = makeSegmentedColumn(&StructuredContributions::countCells);
    if (hasEqualCells_) {
      const auto multiply = [contribution = readContribution(0)](double count) {
        return count > 0 ? count * contribution : kNoVolume;
      };
      return {makeMappedColumn(counts, multiply), true, counts};
    }
    const ColumnPtr volumes = makeSegmentedColumn(&StructuredContributions::computeSegmentVolumes);
    // If the cell sizes are a separable grid, the volumes are not stored either.
    return sizes_->separableGrid() != nullptr
               ? PointVolumes{volumes, true, counts}
               : materializeVolumes(volumes->size(), std::bind_front(&Column::copy, volumes));
  }

private:
  /// The cells of one row that are adjacent to a segment.
  struct Row {
    std::int64_t firstCell;
    std::int64_t firstIndex;
    std::int64_t length;
    RowBuffer<TupleState> states;
  };

  double readContribution(std::int64_t cell) const {
    double size = 0;
    sizes_->copy(cell, 1, &size);
    return size * cornerFraction_;
  }

  std::int64_t getCellCount(int axis) const { return std::max<std::int64_t>(points_[axis] - 1, 1); }

  /// A column that calls `fill(point, length, out)` for each segment.
  template <class T>
  ColumnPtr makeSegmentedColumn(void (StructuredContributions::*fill)(std::int64_t, std::int64_t,
                                                                      T*) const) const {
    return makeGeneratedColumn(
        getValueType<T>(), countElements(points_),
        [grid = *this, fill](std::int64_t first, std::int64_t count, void* out) {
          for (std::int64_t offset = 0, length = 0; offset < count; offset += length) {
            const std::int64_t remainingInRow =
                grid.points_[0] - (first + offset) % grid.points_[0];
            length = std::min({kSegmentLength, count - offset, remainingInRow});
            (grid.*fill)(first + offset, length, static_cast<T*>(out) + offset);
          }
        });
  }

  /// The index range along `axis` of the cells adjacent to `count` points, starting at `first`.
  std::pair<std::int64_t, std::int64_t> getAdjacentCellRange(int axis, std::int64_t first,
                                                             std::int64_t count) const {
    return {std::max<std::int64_t>(first - 1, 0), std::min(first + count, getCellCount(axis))};
  }

  template <class Visit>
  void forEachRow(std::int64_t point, std::int64_t length, Visit visit) const {
    const std::int64_t i = point % points_[0];
    const std::int64_t line = point / points_[0];
    const auto [x, endX] = getAdjacentCellRange(0, i, length);
    Row row;
    row.firstIndex = x + 1 - i;
    row.length = endX - x;
    for (auto [z, endZ] = getAdjacentCellRange(2, line / points_[1], 1); z < endZ; ++z) {
      for (auto [y, endY] = getAdjacentCellRange(1, line % points_[1], 1); y < endY; ++y) {
        row.firstCell = (z * getCellCount(1) + y) * getCellCount(0) + x;
        states_->copy(row.firstCell, row.length, row.states.data());
        visit(row);
      }
    }
  }

  void countCells(std::int64_t point, std::int64_t length, std::uint8_t* counts) const {
    RowBuffer<std::uint8_t> counted{};
    forEachRow(point, length, [&](const Row& row) {
      for (std::int64_t i = 0; i < row.length; ++i) {
        counted[row.firstIndex + i] += row.states[i] == TupleState::Counted ? 1 : 0;
      }
    });
    std::transform(counted.data(), counted.data() + length, counted.data() + 1, counts,
                   std::plus<>());
  }

  void computeSegmentVolumes(std::int64_t point, std::int64_t length, double* volumes) const {
    CompensatedSums sums;
    forEachRow(point, length, [&](const Row& row) {
      RowBuffer<double> contributions;
      contributions[0] = contributions[length] = kNoVolume;
      double* rowContributions = &contributions[row.firstIndex];
      sizes_->copy(row.firstCell, row.length, rowContributions);
      for (std::int64_t i = 0; i < row.length; ++i) {
        const std::array candidates{kNoVolume, rowContributions[i] * cornerFraction_};
        rowContributions[i] = candidates[row.states[i] == TupleState::Counted ? 1 : 0];
      }
      sums.addContributions(contributions.data(), length);
      sums.addContributions(contributions.data() + 1, length);
    });
    std::vector<double> contributions;
    for (std::int64_t i = 0; i < length; ++i) {
      if (const std::optional<double> sum = sums.getExactSum(i)) {
        volumes[i] = *sum;
      } else {
        contributions.clear();
        appendContributions(point + i, contributions);
        volumes[i] = sumContributions(contributions);
      }
    }
  }

  GridSize points_;
  double cornerFraction_;  ///< The fraction of a cell's size that each corner receives.
  bool hasEqualCells_;
  ColumnPtr sizes_;
  ColumnPtr states_;
};

/// Stores the contributions of any other mesh in a list per point.
class UnstructuredContributions final : public CellContributions {
public:
  explicit UnstructuredContributions(const MeshCells& mesh) : offsets_(mesh.pointCount + 2) {
    const ColumnPtr cellSizes = mesh.dimension > 0 ? mesh.getSizes() : nullptr;
    std::vector<std::int64_t> points;
    const auto forEachCellPoint = [&](auto visit) {
      TileBuffer<TupleState> states;
      TileBuffer<double> sizes;
      forEachTile(0, cellSizes ? cellSizes->size() : 0, [&](Tile tile) {
        mesh.states->copy(tile.first, tile.count, states.data());
        cellSizes->copy(tile.first, tile.count, sizes.data());
        for (std::size_t i = 0; i < tile.count; ++i) {
          if (states[i] == TupleState::Counted) {
            mesh.readCellPoints(tile.first + i, points);
            const double contribution = sizes[i] / static_cast<double>(points.size());
            std::ranges::for_each(points, [&](std::int64_t point) { visit(point, contribution); });
          }
        }
      });
    };
    // Counts are stored at `point + 2`, so that the fill pass leaves each start offset at `point`.
    forEachCellPoint([&](std::int64_t point, double /*contribution*/) { ++offsets_[point + 2]; });
    std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
    contributions_.resize(offsets_.back());
    forEachCellPoint([&](std::int64_t point, double contribution) {
      contributions_[offsets_[point + 1]++] = contribution;
    });
  }

  void appendContributions(std::uint64_t point, std::vector<double>& contributions) const override {
    contributions.insert(contributions.end(), contributions_.data() + offsets_[point],
                         contributions_.data() + offsets_[point + 1]);
  }

  PointVolumes computeVolumes() const override {
    const auto fill = [this](std::uint64_t first, std::size_t count, double* volumes) {
      std::vector<double> contributions;
      for (std::size_t i = 0; i < count; ++i) {
        contributions.clear();
        appendContributions(first + i, contributions);
        volumes[i] = sumContributions(contributions);
      }
    };
    return materializeVolumes(offsets_.size() - 2, fill);
  }

private:
  std::vector<std::uint64_t> offsets_;
  std::vector<double> contributions_;
};

}  // namespace

std::unique_ptr<CellContributions> makeCellContributions(const MeshCells& mesh) {
  if (mesh.gridPoints) {
    return std::make_unique<StructuredContributions>(mesh, *mesh.gridPoints);
  }
  return std::make_unique<UnstructuredContributions>(mesh);
}

double sumContributions(std::vector<double>& contributions) {
  const auto end = std::remove(contributions.begin(), contributions.end(), kNoVolume);
  if (const auto nonFinite =
          std::find_if(contributions.begin(), end, [](double x) { return !std::isfinite(x); });
      nonFinite != end) {
    return *nonFinite;
  }
  std::sort(contributions.begin(), end);
  if (end == contributions.begin()) {
    return kNoVolume;
  }
  // Image data multiplies its equal contributions too, and the results must be bit-identical.
  return contributions.front() == end[-1]
             ? static_cast<double>(end - contributions.begin()) * contributions.front()
             : static_cast<double>(std::accumulate(contributions.begin(), end, 0.0L));
}

}  // namespace gpuhist
