#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <ranges>
#include <vector>

#include "core/column/Column.h"
#include "core/distributed/Collectives.h"
#include "core/geometry/Boxes.h"

namespace gpuhist {

struct CandidateCache;

/// The bit of a UInt8 ghost column that flags a copy of a point or cell of another piece.
constexpr std::uint8_t kGhostCopyBit = 1;

/// One table of coordinates or widths for each direction of a grid.
using AxisTables = std::array<std::vector<double>, 3>;
/// Maps a point index to an id or a hash. Thread-safe.
using PointFunction = std::function<std::uint64_t(std::uint64_t point)>;

inline GridSize getBoxSize(const IndexBox& box) {
  return {box.high[0] - box.low[0], box.high[1] - box.low[1], box.high[2] - box.low[2]};
}

/// The metadata of one non-empty piece of a block, which is gathered on all ranks.
struct Piece {
  static constexpr std::uint64_t kCurvilinearFrame = 0;
  static constexpr std::uint64_t kRectilinearFrame = 2;

  std::uint64_t block = 0;
  std::int64_t rank = 0;
  std::uint64_t index = 0;  ///< Identifies the piece in the `PieceSource` of `rank`.
  std::uint64_t pointCount = 0;
  IndexBox extent{};  ///< Empty unless the piece is structured.
  /// One of the constants above, or an odd hash of the origin, spacing and direction of an image.
  std::uint64_t frame = kCurvilinearFrame;
  Point firstPoint{};
  /// Equal for pieces of one block that start with the same cell. 0 for particles, and for pieces
  /// with ghosts.
  std::uint64_t overlayKey = 0;
  std::uint64_t firstParticleHash = 0;  ///< Of the point data at `firstPoint`, unless `hasCells`.
  bool hasGlobalIds = false;
  bool hasGhostPoints = false;  ///< Whether any point has `kGhostCopyBit`.
  bool hasCells = false;        ///< Other than vertices. The points of other pieces are particles.
  bool isSkipped = false;       ///< Whether all its tuples are skipped.
  std::array<char, 4> padding{};  ///< Explicit, so that all sent bytes are initialized.
};

/// Provides the arrays of the pieces on this rank. They are requested only if the metadata of the
/// pieces does not determine the result.
class PieceSource {
public:
  virtual ~PieceSource() = default;
  virtual std::array<ColumnPtr, 3> getCoordinates(const Piece& piece) = 0;
  /// Requires `kRectilinearFrame`.
  virtual AxisTables getAxisCoordinates(const Piece& piece) = 0;
  /// Requires `hasGhostPoints`.
  virtual ColumnPtr getGhostFlags(const Piece& piece) = 0;
  /// Requires `hasGlobalIds`.
  virtual PointFunction getGlobalIds(const Piece& piece) = 0;
  /// A hash of the values that are equal for the duplicates of a point.
  virtual PointFunction makePointHasher(const Piece& piece) = 0;
  /// Null, or a cache that outlives changes to the point data.
  virtual std::shared_ptr<CandidateCache> getCandidateCache(const Piece& piece) = 0;
};

/// Two or more pieces of one block, among ranks or partitions, that may share points.
struct PartitionedBlock {
  /// The key that identifies the duplicates of a point. Equal coordinates are always required:
  /// `Extent` is used only if equal indices imply them.
  enum class PointMatchMode { Extent, GlobalId, Coordinates };

  bool hasParticles() const { return !pieces.front().hasCells; }
  auto getLocalPieces(const Collectives& ranks) const {
    return std::views::filter(
        pieces, [rank = ranks.rank()](const Piece& piece) { return piece.rank == rank; });
  }

  PointMatchMode matchMode = PointMatchMode::Coordinates;
  /// In rank order, with skipped pieces last. The first piece that contains a point owns it.
  std::vector<Piece> pieces;
};

/// Groups the `localPieces` of all ranks, and returns the same list on all ranks. Collective.
///
/// Pieces that start with the same cell, and have no ghosts, overlap in space and so are not parts
/// of one mesh. The nth such piece goes to the nth group. A replica, which repeats the point data
/// of a piece on another rank, goes to the group of that piece. Particles form a separate group.
std::vector<PartitionedBlock> findPartitionedBlocks(const std::vector<Piece>& localPieces,
                                                    PieceSource& source, Collectives& ranks);

}  // namespace gpuhist
