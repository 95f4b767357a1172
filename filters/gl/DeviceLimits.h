#pragma once

#include <chrono>
#include <cstdint>

namespace gpuhist::gl {

/// The device limits that kernels are planned for. The defaults are OpenGL 4.3's minimum values.
struct DeviceLimits {
  std::uint64_t storageBlockBytes = std::uint64_t{1} << 24;
  std::uint32_t storageAlignment = 256;
  std::uint32_t sharedBytes = 32768;
  std::uint32_t workgroupSize = 1024;
  std::uint32_t maxWorkgroupsPerAxis = 65535;
  /// The number of full-size workgroups that the device runs concurrently.
  std::uint32_t concurrentWorkgroups = 128;
  /// llvmpipe silently terminates an invocation's loops after 65,535 iterations in total.
  std::uint32_t maxLoopIterations = 65535;
  /// Keeps each dispatch far below a desktop driver's watchdog timeout. A power of two.
  std::uint32_t maxDispatchTuples = 1U << 25;
  /// Bins are read back before a 32-bit counter can overflow.
  std::uint32_t maxTuplesBetweenReads = 0x7FFFFFFFU;
  /// The memory budget for input data if the user sets no limit.
  std::uint64_t memoryBytes = std::uint64_t{1} << 30;
  /// The size of each staging buffer for uploads and downloads.
  std::uint32_t stagingBytes = 8U << 20;
  bool persistentMapping = false;
  std::chrono::milliseconds progressInterval{200};
};

}  // namespace gpuhist::gl
