#include "support/ThreadRanks.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <format>
#include <mutex>
#include <numeric>
#include <stdexcept>
#include <thread>

namespace gpuhist::test {
namespace {

/// Matches the blocking calls of threads that simulate ranks.
class Rendezvous {
public:
  explicit Rendezvous(int rankCount) : calls_(rankCount) {}

  int getRankCount() const { return static_cast<int>(calls_.size()); }
  std::size_t getSentByteCount() const { return sentByteCount_; }

  /// Blocks until all `participants` have called it with the same `operation`, then returns their
  /// `bytes`. Throws if all ranks are blocked.
  std::vector<std::string> exchange(int rank, const std::vector<int>& participants,
                                    const std::string& operation, const std::string& bytes) {
    std::unique_lock lock(mutex_);
    sentByteCount_ += bytes.size();
    calls_[rank] = {operation, bytes, {}};
    if (std::ranges::all_of(participants,
                            [&](int i) { return calls_[i].operation == operation; })) {
      for (const int receiver : participants) {
        calls_[receiver].operation.clear();
        for (const int sender : participants) {
          calls_[receiver].results.push_back(calls_[sender].bytes);
        }
      }
    } else if (!hasDeadlock_ && !std::ranges::contains(calls_, "", &Call::operation)) {
      hasDeadlock_ = true;
      std::string operations;
      for (const Call& call : calls_) {
        operations += "\n  " + call.operation;
      }
      ADD_FAILURE() << "The ranks are blocked in mismatched calls:" << operations;
    }
    changed_.notify_all();
    changed_.wait(lock, [&] { return hasDeadlock_ || calls_[rank].operation.empty(); });
    if (hasDeadlock_) {
      throw std::logic_error("The ranks called mismatched operations.");
    }
    return std::move(calls_[rank].results);
  }

private:
  struct Call {
    std::string operation;  ///< Empty unless the rank is blocked.
    std::string bytes;
    std::vector<std::string> results;
  };

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Call> calls_;
  std::size_t sentByteCount_ = 0;
  bool hasDeadlock_ = false;
};

class ThreadCommunicator final : public Communicator {
public:
  ThreadCommunicator(Rendezvous& rendezvous, int rank) : rendezvous_(rendezvous), rank_(rank) {}

  int rank() const override { return rank_; }
  int rankCount() const override { return rendezvous_.getRankCount(); }

  void allReduce(std::span<std::int64_t> values, Operation operation) override {
    const bool isSum = operation == Operation::Sum;
    const std::vector<std::string> bytesByRank =
        callCollective(std::format("{} of {} values", isSum ? "sum" : "minimum", values.size()),
                       {reinterpret_cast<const char*>(values.data()), values.size_bytes()});
    std::ranges::fill(values, isSum ? 0 : INT64_MAX);
    for (const std::string& bytes : bytesByRank) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        std::int64_t value = 0;
        std::memcpy(&value, &bytes[i * sizeof(value)], sizeof(value));
        values[i] = isSum ? values[i] + value : std::min(values[i], value);
      }
    }
  }

  std::vector<std::string> allGather(const std::string& bytes) override {
    return callCollective("gather", bytes);
  }

  void send(std::span<const char> bytes, int destination) override {
    transfer(rank_, destination, bytes.size(), {bytes.begin(), bytes.end()});
  }

  void receive(std::span<char> buffer, int source) override {
    std::ranges::copy(transfer(source, rank_, buffer.size(), {}), buffer.begin());
  }

  std::vector<std::string> callCollective(const std::string& operation, const std::string& bytes) {
    std::vector<int> allRanks(rankCount());
    std::iota(allRanks.begin(), allRanks.end(), 0);
    return rendezvous_.exchange(rank_, allRanks, operation, bytes);
  }

private:
  std::string transfer(int source, int destination, std::size_t size, const std::string& bytes) {
    const std::string operation =
        std::format("transfer of {} bytes from rank {} to rank {}", size, source, destination);
    return rendezvous_.exchange(rank_, {source, destination}, operation, bytes).front();
  }

  Rendezvous& rendezvous_;
  int rank_;
};

}  // namespace

std::size_t runOnRanks(int rankCount, const std::function<void(int, Communicator&)>& work) {
  Rendezvous rendezvous(rankCount);
  const auto runRank = [&](int rank) {
    ThreadCommunicator communicator(rendezvous, rank);
    EXPECT_NO_THROW(work(rank, communicator));
    EXPECT_NO_THROW(communicator.callCollective("finalize", {}));
  };
  std::vector<std::jthread> threads;
  for (int rank = 1; rank < rankCount; ++rank) {
    threads.emplace_back(runRank, rank);
  }
  runRank(0);
  threads.clear();
  return rendezvous.getSentByteCount();
}

}  // namespace gpuhist::test
