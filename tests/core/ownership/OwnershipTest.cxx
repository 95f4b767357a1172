#include <gmock/gmock.h>

#include <random>
#include <set>

#include "core/ownership/BoundaryCandidates.h"
#include "core/ownership/CoveredCells.h"
#include "core/ownership/Duplicates.h"
#include "core/ownership/PointVolumes.h"
#include "support/ThreadRanks.h"

namespace gpuhist::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using PointList = std::vector<Point>;

/// Unstructured pieces of one block. Consecutive pieces are assigned to each rank.
class ArraySource final : public PieceSource {
public:
  explicit ArraySource(const std::vector<PointList>& pieces) : pieces_(pieces) {}

  std::vector<PartitionedBlock> groupPieces(Collectives& ranks, bool hasCells = false) {
    std::vector<Piece> localPieces;
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      if (std::cmp_equal(i * ranks.count() / pieces_.size(), ranks.rank())) {
        localPieces.push_back({.rank = ranks.rank(),
                               .index = i,
                               .pointCount = pieces_[i].size(),
                               .firstPoint = pieces_[i].front(),
                               .hasCells = hasCells});
      }
    }
    return findPartitionedBlocks(localPieces, *this, ranks);
  }

  std::array<ColumnPtr, 3> getCoordinates(const Piece& piece) override {
    const auto makeColumn = [&](int axis) {
      return makeMemoryColumn(ValueType::Float64, &pieces_[piece.index][0][axis], piece.pointCount,
                              3);
    };
    return {makeColumn(0), makeColumn(1), makeColumn(2)};
  }
  AxisTables getAxisCoordinates(const Piece& /*piece*/) override { return {}; }
  ColumnPtr getGhostFlags(const Piece& /*piece*/) override { return nullptr; }
  PointFunction getGlobalIds(const Piece& /*piece*/) override { return nullptr; }
  PointFunction makePointHasher(const Piece& /*piece*/) override {
    return [](std::uint64_t /*point*/) { return 0; };
  }
  std::shared_ptr<CandidateCache> getCandidateCache(const Piece& /*piece*/) override {
    return cache;
  }

  std::shared_ptr<CandidateCache> cache = std::make_shared<CandidateCache>();

private:
  const std::vector<PointList>& pieces_;
};

/// Points drawn from a lattice with `sideLength` points in each direction.
std::vector<PointList> makeMixedPieces(int pieceCount, int pointCount, int sideLength) {
  std::mt19937 random(pieceCount);
  std::vector<PointList> pieces(pieceCount, PointList(pointCount));
  for (double& value : pieces | std::views::join | std::views::join) {
    value = static_cast<double>(random() % sideLength);
  }
  return pieces;
}

/// The nth occurrence of a point in a piece is a duplicate if an earlier piece has n occurrences.
std::vector<std::vector<std::uint64_t>> computeExpectedDuplicates(
    const std::vector<PointList>& pieces) {
  std::set<std::pair<Point, int>> seen;
  std::vector<std::vector<std::uint64_t>> duplicates;
  for (const PointList& points : pieces) {
    std::map<Point, int> occurrenceCounts;
    duplicates.emplace_back();
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (!seen.emplace(points[i], occurrenceCounts[points[i]]++).second) {
        duplicates.back().push_back(i);
      }
    }
  }
  return duplicates;
}

TEST(OwnershipTest, DuplicatesOfMixedPiecesMatchASetLookup) {
  for (const auto& pieces :
       {makeMixedPieces(3, 70'000, 150), makeMixedPieces(300, 20, 25), makeMixedPieces(4, 50, 2)}) {
    const auto expected = computeExpectedDuplicates(pieces);
    for (const int rankCount : {1, 2, 5}) {
      std::vector<std::vector<std::uint64_t>> actual(pieces.size());
      runOnRanks(rankCount, [&](int /*rank*/, Communicator& communicator) {
        Collectives ranks(communicator);
        ArraySource source(pieces);
        for (auto& [index, points] :
             findDuplicatePoints(source.groupPieces(ranks), source, ranks)) {
          actual[index] = points.indices;
        }
      });
      EXPECT_EQ(actual, expected) << pieces.size() << " pieces on " << rankCount << " ranks";
    }
  }
}

TEST(OwnershipTest, CandidatesAreReusedUntilACoordinateChanges) {
  std::vector<PointList> pieces = makeMixedPieces(4, 20'000, 1 << 20);
  Communicator communicator;
  Collectives ranks(communicator);
  ArraySource source(pieces);
  const auto findDuplicates = [&] {
    return findDuplicatePoints(source.groupPieces(ranks), source, ranks);
  };
  EXPECT_THAT(findDuplicates(), IsEmpty());
  const auto candidates = source.cache->candidates;
  EXPECT_THAT(*candidates, IsEmpty());
  EXPECT_THAT(findDuplicates(), IsEmpty());
  EXPECT_EQ(source.cache->candidates, candidates);
  pieces[2][77] = pieces[1][5];
  EXPECT_THAT(findDuplicates()[2].indices, ElementsAre(77));
}

TEST(OwnershipTest, PointVolumesIncludeTheCellsOfOtherRanks) {
  // Each piece is one line segment.
  const std::vector<PointList> pieces{{{0, 0, 0}, {2, 0, 0}}, {{2, 0, 0}, {8, 0, 0}}};
  runOnRanks(2, [&](int rank, Communicator& communicator) {
    std::vector<MeshCells> meshes(2);
    for (const auto& [mesh, points] : std::views::zip(meshes, pieces)) {
      mesh.pointCount = 2;
      mesh.dimension = 1;
      mesh.getSizes = [length = points[1][0] - points[0][0]] {
        return makeOwningColumn<double>({length});
      };
      mesh.states = makeOwningColumn<std::uint8_t>({0});
      mesh.readCellPoints = [](std::uint64_t /*cell*/, auto& ids) { ids = {0, 1}; };
    }
    Collectives ranks(communicator);
    ArraySource source(pieces);
    std::array<double, 2> volumes{};
    computePointVolumes(meshes, source.groupPieces(ranks, true), source, ranks)[rank].volumes->copy(
        0, 2, volumes.data());
    EXPECT_THAT(volumes, rank == 0 ? ElementsAre(1, 4) : ElementsAre(4, 3));
  });
}

TEST(OwnershipTest, AFinerBlockOnAnotherRankCoversCells) {
  const AmrBlock coarse{0, 0, {{{0, 2, 4, 6}, {0}, {0}}}, {{{1, 3, 5}, {0}, {0}}}, nullptr};
  const AmrBlock fine{1, 1, {{{2, 3, 4}, {0}, {0}}}, {{{2.5, 3.5}, {0}, {0}}}, nullptr};
  runOnRanks(2, [&](int rank, Communicator& communicator) {
    Collectives ranks(communicator);
    const std::vector<CoveredCells> results =
        findCoveredCells(rank == 0 ? std::vector{coarse} : std::vector{coarse, fine}, ranks);
    EXPECT_EQ(results[0].isReplica, rank == 1);
    ASSERT_EQ(results[0].boxes.size(), 1);
    EXPECT_THAT(results[0].boxes[0].low, ElementsAre(1, 0, 0));
    EXPECT_THAT(results[0].boxes[0].high, ElementsAre(2, 1, 1));
  });
}

}  // namespace
}  // namespace gpuhist::test
