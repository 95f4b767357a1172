#include "core/distributed/Collectives.h"

#include <algorithm>
#include <new>
#include <numeric>
#include <sstream>
#include <stdexcept>

#include "core/base/Errors.h"

namespace gpuhist {
namespace {

/// Serializes the current exception as a one-letter type code followed by its message.
std::string encodeError() {
  try {
    throw;
  } catch (const InvalidArgumentError& error) {
    return std::string("B") + error.what();
  } catch (const DeviceError& error) {
    return std::string("D") + error.what();
  } catch (const CancelledError&) {
    return "C";
  } catch (const std::bad_alloc&) {
    return "M";
  } catch (const std::exception& error) {
    return std::string("E") + error.what();
  } catch (...) {
    return "EA rank threw an exception that is not derived from std::exception.";
  }
}

[[noreturn]] void throwDecoded(const std::string& error) {
  switch (error.front()) {
    case 'B':
      throw InvalidArgumentError(error.substr(1));
    case 'D':
      throw DeviceError(error.substr(1));
    case 'C':
      throw CancelledError();
    case 'M':
      throw std::bad_alloc();
    default:
      throw std::runtime_error(error.substr(1));
  }
}

/// The other ranks, ordered so that each step is a pairwise matching: blocking calls cannot
/// deadlock.
std::vector<int> computePartnerOrder(int rank, int count) {
  std::vector<int> partners(count);
  std::iota(partners.begin(), partners.end(), 0);
  std::ranges::sort(partners, {}, [rank](int partner) { return partner ^ rank; });
  partners.erase(partners.begin());
  return partners;
}

void sendAndReceive(Communicator& communicator, int partner, std::span<const char> outgoing,
                    std::span<char> incoming) {
  const bool sendsFirst = communicator.rank() < partner;
  for (const bool sends : {sendsFirst, !sendsFirst}) {
    if (sends && !outgoing.empty()) {
      communicator.send(outgoing, partner);
    } else if (!sends && !incoming.empty()) {
      communicator.receive(incoming, partner);
    }
  }
}

}  // namespace

void Collectives::runCollective(const std::function<void()>& body) {
  try {
    body();
  } catch (...) {
    if (!hasFailed_) {
      exchangeErrorStatus(encodeError());
    }
    throw;
  }
  checkRemoteErrors();
}

void Collectives::exchangeErrorStatus(const std::string& error) {
  if (isSingleRank()) {
    return;
  }
  std::int64_t allSucceeded = error.empty() ? 1 : 0;
  communicator_.allReduce({&allSucceeded, 1}, Communicator::Operation::Minimum);
  if (allSucceeded == 1) {
    return;
  }
  hasFailed_ = true;
  for (const std::string& rankError : communicator_.allGather(error)) {
    if (!rankError.empty()) {
      throwDecoded(rankError);
    }
  }
}

void Collectives::sum(std::span<std::int64_t> values) {
  checkRemoteErrors();
  communicator_.allReduce(values, Communicator::Operation::Sum);
}

void Collectives::minimum(std::span<std::int64_t> values) {
  checkRemoteErrors();
  communicator_.allReduce(values, Communicator::Operation::Minimum);
}

std::vector<std::string> Collectives::gather(const std::string& bytes) {
  checkRemoteErrors();
  return communicator_.allGather(bytes);
}

Collectives::Range Collectives::allReduceMinMax(std::int64_t value) {
  std::vector<std::int64_t> bounds{value, ~value};
  minimum(bounds);
  return {bounds[0], ~bounds[1]};
}

std::vector<std::string> Collectives::gatherStrings(const std::vector<std::string>& strings) {
  std::string joined;
  for (const std::string& item : strings) {
    joined += item + '\0';
  }
  std::vector<std::string> gathered;
  for (const std::string& bytes : gather(joined)) {
    std::istringstream stream(bytes);
    for (std::string item; std::getline(stream, item, '\0');) {
      gathered.push_back(item);
    }
  }
  return gathered;
}

std::vector<std::string> Collectives::exchangeBytes(std::vector<std::string> outgoing) {
  const std::vector<int> partners = computePartnerOrder(rank(), count());
  std::vector<std::int64_t> lengths(outgoing.size());
  checkRemoteErrors();
  for (const int partner : partners) {
    const auto length = static_cast<std::int64_t>(outgoing[partner].size());
    sendAndReceive(communicator_, partner, {reinterpret_cast<const char*>(&length), sizeof(length)},
                   {reinterpret_cast<char*>(&lengths[partner]), sizeof(length)});
  }
  std::vector<std::string> incoming(outgoing.size());
  for (const int partner : partners) {
    incoming[partner].resize(lengths[partner]);
  }
  checkRemoteErrors();
  for (const int partner : partners) {
    sendAndReceive(communicator_, partner, outgoing[partner], incoming[partner]);
  }
  incoming[rank()] = std::move(outgoing[rank()]);
  return incoming;
}

}  // namespace gpuhist
