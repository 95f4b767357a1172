#pragma once

#include <cstddef>
#include <functional>

#include "core/distributed/Communicator.h"

namespace gpuhist::test {

/// Calls `work(rank, communicator)` concurrently for each rank, with rank 0 on the calling thread,
/// and returns the total number of bytes sent. A send blocks until it is received, as MPI permits.
/// Mismatched calls fail the test instead of deadlocking.
std::size_t runOnRanks(int rankCount, const std::function<void(int, Communicator&)>& work);

}  // namespace gpuhist::test
