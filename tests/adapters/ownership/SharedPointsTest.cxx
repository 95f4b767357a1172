#include <gmock/gmock.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>

#include <mutex>
#include <numeric>

#include "adapters/Inputs.h"
#include "adapters/RankControllers.h"
#include "core/base/Errors.h"

namespace gpuhist {
namespace {

using RankInputs = std::vector<vtkSmartPointer<vtkDataSet>>;

/// Points on the x axis, with their coordinates as the array "v".
vtkSmartPointer<vtkDataSet> makePointCloud(const std::vector<double>& xs) {
  vtkNew<vtkPoints> points;
  for (const double x : xs) {
    points->InsertNextPoint(x, 0, 0);
  }
  const auto cloud = vtkSmartPointer<vtkPolyData>::New();
  cloud->SetPoints(points);
  cloud->GetPointData()->AddArray(makeDoubleArray("v", xs));
  return cloud;
}

std::vector<double> makeIntegerRange(int first, int last) {
  std::vector<double> values(last - first + 1);
  std::iota(values.begin(), values.end(), first);
  return values;
}

struct RunResult {
  std::vector<double> counted;  ///< Sorted.
  std::size_t bytesSent = 0;
};

RunResult countOnRanks(const RankInputs& inputs) {
  RunResult result;
  std::mutex mutex;
  const auto rankCount = static_cast<int>(inputs.size());
  result.bytesSent =
      test::runOnControllers(rankCount, [&](int rank, vtkMultiProcessController* controller) {
        for (const ColumnBatch& batch :
             buildInputColumns(getObjectCache(), inputs[rank], makeSelection("v"), controller)
                 .batches) {
          const std::vector<double> values = readValues(batch.tuples.axes[0]);
          const std::vector<double> states = batch.tuples.state
                                                 ? readValues(batch.tuples.state)
                                                 : std::vector<double>(values.size());
          const std::lock_guard lock(mutex);
          for (std::size_t i = 0; i < values.size(); ++i) {
            if (states[i] == 0) {
              result.counted.push_back(values[i]);
            }
          }
        }
      });
  std::sort(result.counted.begin(), result.counted.end());
  return result;
}

/// Each piece shares its last point with the next.
RankInputs makeAdjacentPieces(int pieces, int length) {
  RankInputs adjacentPieces;
  for (int i = 0; i < pieces; ++i) {
    adjacentPieces.push_back(makePointCloud(makeIntegerRange(i * length, (i + 1) * length)));
  }
  return adjacentPieces;
}

TEST(SharedPointsTest, CountsPointsOnceWithEmptyRanks) {
  RankInputs inputs = makeAdjacentPieces(9, 3);
  inputs.insert(inputs.begin(), {nullptr, makePointCloud({})});
  EXPECT_EQ(countOnRanks(inputs).counted, makeIntegerRange(0, 27));
}

TEST(SharedPointsTest, CountsPointsOnceOverMultipleExchangeRounds) {
  const RankInputs inputs{makePointCloud(makeIntegerRange(0, 150'000)),
                          makePointCloud(makeIntegerRange(10, 150'010))};
  EXPECT_EQ(countOnRanks(inputs).counted, makeIntegerRange(0, 150'010));
}

TEST(SharedPointsTest, PartitionsAndRanksProduceEqualCounts) {
  const auto shiftedRow = makePointRow({2, 3, 4});
  shiftedRow->SetOrigin(2, 0, 0);
  for (const RankInputs& pieces :
       {RankInputs{makePointRow({0, 1, 2}), shiftedRow},
        RankInputs{makePointCloud({0, 1, 2}), makePointCloud({2, 3, 4})}}) {
    vtkNew<vtkPartitionedDataSet> partitions;
    partitions->SetPartition(0, pieces[0]);
    partitions->SetPartition(1, pieces[1]);
    const TupleColumns tuples = buildTupleColumns(partitions, makeSelection("v"));
    ASSERT_NE(tuples.state, nullptr);
    EXPECT_THAT(readValues(tuples.state), testing::ElementsAre(0, 0, 0, 2, 0, 0));
    EXPECT_EQ(countOnRanks(pieces).counted, makeIntegerRange(0, 4));
  }
}

TEST(SharedPointsTest, CoincidentPointsWithinAPieceAreDistinct) {
  EXPECT_THAT(
      countOnRanks({makePointCloud({-0.0, 1, 1, 2}), makePointCloud({2, 2, 2, 1, 0})}).counted,
      testing::ElementsAre(0, 1, 1, 2, 2, 2));
}

TEST(SharedPointsTest, ExchangeIsCachedAndIndependentOfInteriorPointCount) {
  const RankInputs large = makeAdjacentPieces(3, 10'000);
  const std::size_t first = countOnRanks(large).bytesSent;
  // The coordinates of a point determine its destination rank, and thus whether it is sent.
  EXPECT_NEAR(first, countOnRanks(makeAdjacentPieces(3, 2)).bytesSent, 4 * 64);
  EXPECT_LT(countOnRanks(large).bytesSent, 200);
}

TEST(SharedPointsTest, RecomputesOwnershipWhenOneRankChanges) {
  RankInputs inputs = makeAdjacentPieces(2, 2);
  EXPECT_EQ(countOnRanks(inputs).counted, makeIntegerRange(0, 4));
  inputs[0] = makePointCloud({0, 1});
  EXPECT_EQ(countOnRanks(inputs).counted, makeIntegerRange(0, 4));
}

TEST(SharedPointsTest, PropagatesAnErrorToAllRanksAndRecovers) {
  const RankInputs inputs = makeAdjacentPieces(3, 2);
  inputs[1]->GetPointData()->AddArray(makeDoubleArray("short", {1}));
  test::runOnControllers(3, [&](int rank, vtkMultiProcessController* controller) {
    EXPECT_THAT(
        [&] {
          buildInputColumns(getObjectCache(), inputs[rank], makeSelection("short"), controller);
        },
        testing::ThrowsMessage<InvalidArgumentError>(testing::HasSubstr("1 tuples")));
  });
  EXPECT_EQ(countOnRanks(inputs).counted, makeIntegerRange(0, 6));
}

}  // namespace
}  // namespace gpuhist
