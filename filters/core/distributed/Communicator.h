#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace gpuhist {

/// The transport between ranks, which a host implements. This base class is a single rank. All
/// other code communicates through `Collectives`.
class Communicator {
public:
  enum class Operation : std::uint8_t { Sum, Minimum };

  virtual ~Communicator() = default;
  virtual int rank() const { return 0; }
  virtual int rankCount() const { return 1; }
  /// Reduces in place. All ranks pass the same number of `values`.
  virtual void allReduce(std::span<std::int64_t> /*values*/, Operation /*operation*/) {}
  /// Returns the `bytes` of every rank, in rank order. The lengths may differ.
  virtual std::vector<std::string> allGather(const std::string& bytes) { return {bytes}; }
  /// May block until `destination` calls `receive` with a buffer of the same size.
  virtual void send(std::span<const char> /*bytes*/, int /*destination*/) {}
  virtual void receive(std::span<char> /*buffer*/, int /*source*/) {}
};

}  // namespace gpuhist
