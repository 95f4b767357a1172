#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "core/distributed/Communicator.h"

namespace gpuhist {

/// Collective operations, which all ranks call in the same order. Each first all-reduces an error
/// flag and throws the error of a failed rank, so that a failure cannot cause a deadlock.
class Collectives {
public:
  explicit Collectives(Communicator& communicator) : communicator_(communicator) {}

  int rank() const { return communicator_.rank(); }
  int count() const { return communicator_.rankCount(); }
  bool isSingleRank() const { return count() == 1; }

  /// Runs `body`, which must enclose all calls to the operations below. If it throws on any rank,
  /// all ranks throw the error of the lowest failed rank.
  void runCollective(const std::function<void()>& body);
  /// Throws the error of a failed rank, if any. Call it before communicating by other means.
  void checkRemoteErrors() { exchangeErrorStatus({}); }

  void sum(std::span<std::int64_t> values);
  void minimum(std::span<std::int64_t> values);

  struct Range {
    std::int64_t minimum;
    std::int64_t maximum;
  };
  Range allReduceMinMax(std::int64_t value);
  bool any(bool flag) { return allReduceMinMax(flag ? 1 : 0).maximum != 0; }

  /// The `bytes` of each rank.
  std::vector<std::string> gather(const std::string& bytes);
  /// The strings of all ranks, in rank order.
  std::vector<std::string> gatherStrings(const std::vector<std::string>& strings);

  /// The records of all ranks, in rank order.
  template <class Record>
  std::vector<Record> gather(const std::vector<Record>& records) {
    std::vector<Record> gathered;
    for (const std::string& bytes : gather(packRecords(records))) {
      appendRecords(bytes, gathered);
    }
    return gathered;
  }

  /// All-to-all: sends `outgoing[r]` to rank r, and returns the records received from each rank.
  template <class Record>
  std::vector<std::vector<Record>> exchange(const std::vector<std::vector<Record>>& outgoing) {
    std::vector<std::string> messages;
    messages.reserve(outgoing.size());
    for (const std::vector<Record>& records : outgoing) {
      messages.push_back(packRecords(records));
    }
    std::vector<std::vector<Record>> incoming;
    for (const std::string& bytes : exchangeBytes(std::move(messages))) {
      appendRecords(bytes, incoming.emplace_back());
    }
    return incoming;
  }

private:
  template <class Record>
  static std::string packRecords(const std::vector<Record>& records) {
    static_assert(std::is_trivially_copyable_v<Record>);
    const auto* bytes = reinterpret_cast<const char*>(records.data());
    return {bytes, bytes + records.size() * sizeof(Record)};
  }

  template <class Record>
  static void appendRecords(const std::string& bytes, std::vector<Record>& records) {
    const std::size_t oldSize = records.size();
    records.resize(oldSize + bytes.size() / sizeof(Record));
    bytes.copy(reinterpret_cast<char*>(records.data() + oldSize), bytes.size());
  }

  std::vector<std::string> exchangeBytes(std::vector<std::string> outgoing);
  /// `error` is empty on a rank that has not failed.
  void exchangeErrorStatus(const std::string& error);

  Communicator& communicator_;
  bool hasFailed_ = false;
};

}  // namespace gpuhist
