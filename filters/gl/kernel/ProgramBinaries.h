#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "gl/Device.h"

namespace gpuhist::gl {

/// Linked programs by renderer and source text. They let one context use what another has compiled
/// on another thread. Thread-safe; call it inside a `Device::Scope`.
class ProgramBinaries {
public:
  /// Does nothing if the driver provides no binary.
  void save(Device& device, const std::string& text, unsigned program);
  /// Returns whether `program` is now linked. A driver may reject any binary.
  bool load(Device& device, const std::string& text, unsigned program);

private:
  struct Binary {
    unsigned format = 0;
    std::vector<char> bytes;
  };

  std::mutex mutex_;
  std::map<std::string, Binary> binaries_;
};

}  // namespace gpuhist::gl
