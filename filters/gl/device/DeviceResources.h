#pragma once

#include <set>
#include <string>

#include "core/column/Cache.h"
#include "gl/device/ZeroedBufferArena.h"
#include "gl/kernel/ProgramCache.h"
#include "gl/memory/BufferPool.h"
#include "gl/memory/StagingRing.h"

namespace gpuhist::gl {

class ProgramBinaries;

/// The GL objects that a device keeps between passes.
struct DeviceResources {
  explicit DeviceResources(Device& device)
      : kernels(device), staging(device), pool(device), outputArena(device) {}

  void releaseIdle() {
    outputArena.release();
    pool.clear();
  }

  ProgramCache kernels;
  StagingRing staging;
  BufferPool pool;
  ZeroedBufferArena outputArena;
  Cache columnCache;  ///< Holds the `ResidentColumn`s.
  /// The signatures of the kernels that passed their known-answer test, or are running it.
  std::set<std::string> verifiedKernels;
  /// If not null, new programs are loaded from the first, and saved in the second.
  ProgramBinaries* binarySource = nullptr;
  ProgramBinaries* binaryDestination = nullptr;
  bool mayCompile = true;  ///< Whether the running pass may use a kernel that is not verified.
};

}  // namespace gpuhist::gl
