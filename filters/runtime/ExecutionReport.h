#pragma once

#include <cstdint>
#include <string>

namespace gpuhist {

/// How and where the last pass of an update ran.
struct ExecutionReport {
  std::string device;  ///< "host context", "own context" or "cpu".
  std::string renderer;
  std::string method;  ///< "scan" or "index".
  std::uint64_t uploadedBytes = 0;
};

}  // namespace gpuhist
