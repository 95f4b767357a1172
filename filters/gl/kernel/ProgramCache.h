#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "gl/kernel/KernelVariant.h"

namespace gpuhist::gl {

/// The programs of a device, each compiled once.
class ProgramCache {
public:
  explicit ProgramCache(Device& device) : device_(device) {}

  Program& get(const KernelVariant& variant);
  bool contains(const KernelVariant& variant) const;
  std::size_t size() const { return programs_.size(); }

private:
  Device& device_;
  std::map<std::string, Program> programs_;
};

}  // namespace gpuhist::gl
