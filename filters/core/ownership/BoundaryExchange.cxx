#include "core/ownership/BoundaryExchange.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/base/IntegerMath.h"
#include "core/ownership/BoundaryCandidates.h"

namespace gpuhist {
namespace {

/// One value of one point, sent to the rank that reduces the point's duplicates.
struct Message {
  auto getIdentity() const { return std::tie(block, key, globalId); }

  Point key;
  std::uint64_t globalId;
  std::uint32_t block;
  std::uint32_t piece;
  std::uint64_t point;
  double value;
};

struct ReceivedMessage {
  std::uint64_t hash;  ///< Makes comparisons cheap.
  Message* message;
  /// Coincident points within a piece are distinct: the nth of each piece are duplicates of one
  /// point. This is n.
  std::size_t occurrence;
};

std::array<ColumnPtr, 3> makeIndexColumns(const IndexBox& extent) {
  std::array<ColumnPtr, 3> columns;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    SeparableGrid grid;
    std::ranges::transform(getBoxSize(extent), grid.tables.begin(),
                           [](std::size_t size) { return std::vector<double>(size, 1); });
    std::iota(grid.tables[axis].begin(), grid.tables[axis].end(), extent.low[axis]);
    columns[axis] = makeSeparableGridColumn(std::move(grid));
  }
  return columns;
}

std::vector<PointKeys> makePointKeys(std::span<const PartitionedBlock> blocks, PieceSource& source,
                                     const Collectives& ranks) {
  using enum PartitionedBlock::PointMatchMode;
  std::vector<PointKeys> keys;
  for (std::uint32_t i = 0; i < blocks.size(); ++i) {
    const PartitionedBlock::PointMatchMode mode = blocks[i].matchMode;
    for (const Piece& piece : blocks[i].getLocalPieces(ranks)) {
      keys.push_back(
          {&piece, i, static_cast<std::uint32_t>(&piece - blocks[i].pieces.data()),
           mode == Extent ? makeIndexColumns(piece.extent) : source.getCoordinates(piece),
           mode != Extent && piece.hasCells,
           mode == GlobalId ? source.getGlobalIds(piece) : nullptr});
    }
  }
  return keys;
}

/// Replaces the values of messages with equal keys, sorted by piece and point, with their replies.
void reduceDuplicates(std::span<ReceivedMessage> coincident, const ExchangeCallbacks& callbacks,
                      std::vector<double>& values) {
  for (const auto& [previous, current] : coincident | std::views::pairwise) {
    if (previous.message->piece == current.message->piece) {
      current.occurrence =
          previous.occurrence + (previous.message->point != current.message->point ? 1 : 0);
    }
  }
  std::ranges::sort(coincident, {}, [](const ReceivedMessage& received) {
    return std::pair(received.occurrence, received.message->piece);
  });
  const auto areDuplicates = [](auto& a, auto& b) { return a.occurrence == b.occurrence; };
  for (const auto duplicates : coincident | std::views::chunk_by(areDuplicates)) {
    values.clear();
    for (const ReceivedMessage& received : duplicates) {
      values.push_back(received.message->value);
    }
    callbacks.reduce(values);
    for (const auto& [received, reply] : std::views::zip(duplicates, values)) {
      received.message->value = reply;
    }
  }
}

/// Returns the replies to the messages of each rank, in order of arrival.
std::vector<std::vector<double>> reduceMessages(std::vector<std::vector<Message>> incoming,
                                                const ExchangeCallbacks& callbacks) {
  std::vector<ReceivedMessage> received;
  for (Message& message : incoming | std::views::join) {
    received.push_back({hashPoint(message.block, message.key), &message, 0});
  }
  std::ranges::sort(received, {}, [](const ReceivedMessage& item) {
    const Message& message = *item.message;
    return std::tuple_cat(std::tie(item.hash), message.getIdentity(),
                          std::tie(message.piece, message.point));
  });
  const auto areCoincident = [](auto& a, auto& b) {
    return a.message->getIdentity() == b.message->getIdentity();
  };
  std::vector<double> values;
  for (const auto coincident : received | std::views::chunk_by(areCoincident)) {
    reduceDuplicates(coincident, callbacks, values);
  }
  std::vector<std::vector<double>> replies;
  for (const std::vector<Message>& messages : incoming) {
    std::ranges::transform(messages, std::back_inserter(replies.emplace_back()), &Message::value);
  }
  return replies;
}

void exchangeRound(std::span<const BoundaryCandidate> candidates, std::span<const PointKeys> pieces,
                   Collectives& ranks, const ExchangeCallbacks& callbacks) {
  std::vector<std::vector<Message>> messages(ranks.count());
  std::vector<std::size_t> offsets;
  std::vector<double> values;
  for (const auto& [point, piece, hash] : candidates) {
    const PointKeys& keys = pieces[piece];
    const Point key = keys.readKey(point);
    const std::uint64_t globalId = keys.readGlobalId ? keys.readGlobalId(point) : 0;
    std::vector<Message>& outgoing = messages[hash % messages.size()];
    offsets.push_back(outgoing.size());
    values.clear();
    callbacks.pack(*keys.piece, point, values);
    for (const double value : values) {
      outgoing.push_back({key, globalId, keys.block, keys.order, point, value});
    }
  }
  const auto replies = ranks.exchange(reduceMessages(ranks.exchange(messages), callbacks));
  for (const auto& [candidate, offset] : std::views::zip(candidates, offsets)) {
    callbacks.unpack(*pieces[candidate.piece].piece, candidate.point,
                     replies[candidate.hash % messages.size()][offset]);
  }
}

}  // namespace

void exchangeBoundaryValues(std::span<const PartitionedBlock> blocks, PieceSource& source,
                            Collectives& ranks, const ExchangeCallbacks& callbacks) {
  constexpr std::int64_t kPointsPerRound = 1 << 17;  // Limits the memory for messages.
  if (blocks.empty()) {
    return;
  }
  const std::vector<PointKeys> pieces = makePointKeys(blocks, source, ranks);
  const auto cache = pieces.empty() ? nullptr : source.getCandidateCache(*pieces[0].piece);
  CandidateCache temporaryCache;
  const auto candidates = findBoundaryCandidates(pieces, cache ? *cache : temporaryCache, ranks);
  const std::uint64_t roundCount =
      divideRoundingUp(ranks.allReduceMinMax(std::ssize(*candidates)).maximum, kPointsPerRound);
  auto first = candidates->begin();
  for (std::uint64_t round = 0; round < roundCount; ++round) {
    const auto last = std::partition_point(first, candidates->end(), [&](const auto& candidate) {
      return (candidate.hash * roundCount) >> 32 <= round;
    });
    exchangeRound({first, last}, pieces, ranks, callbacks);
    first = last;
  }
}

}  // namespace gpuhist
