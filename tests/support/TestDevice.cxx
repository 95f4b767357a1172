#include "support/TestDevice.h"

#include <map>

#include "cpu/CpuBackend.h"
#include "gl/PrivateContext.h"
#include "gl/pass/GlBackend.h"
#include "support/IndexBackend.h"

namespace gpuhist::test {
namespace {

gl::DeviceLimits makeTinyLimits() {
  gl::DeviceLimits limits;
  limits.storageBlockBytes = 256U << 10;
  limits.sharedBytes = 8192;
  limits.workgroupSize = 64;
  limits.maxWorkgroupsPerAxis = 8;
  limits.concurrentWorkgroups = 3;
  limits.maxDispatchTuples = 8192;
  limits.maxTuplesBetweenReads = 20000;
  limits.memoryBytes = 256U << 10;
  limits.stagingBytes = 16U << 10;
  return limits;
}

}  // namespace

gl::Context& getContext() {
  static auto* const context = new gl::PrivateContext;
  return *context;
}

std::unique_ptr<gl::Device> makeDevice(const std::string& name, gl::Context& context) {
  auto device = std::make_unique<gl::Device>(context);
  if (name != "gl") {
    device->limits() = name == "gl_tiny" ? makeTinyLimits() : gl::DeviceLimits{};
  }
  return device;
}

gl::Device& getDevice(const std::string& name) {
  // Never destroyed: the driver may be unloaded before static destructors run.
  static auto* const devices = new std::map<std::string, std::unique_ptr<gl::Device>>;
  std::unique_ptr<gl::Device>& device = (*devices)[name];
  if (!device) {
    device = makeDevice(name, getContext());
  }
  return *device;
}

std::vector<std::string> getBackendNames() {
  return {"cpu", "index", "gl", "gl_minimum", "gl_tiny"};
}

std::unique_ptr<Backend> makeBackend(const std::string& name) {
  if (name == "cpu") {
    return std::make_unique<cpu::CpuBackend>();
  }
  if (name == "index") {
    return std::make_unique<IndexBackend>();
  }
  return std::make_unique<gl::GlBackend>(getDevice(name));
}

}  // namespace gpuhist::test
