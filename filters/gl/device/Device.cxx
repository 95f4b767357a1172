#include "gl/Device.h"

#include <algorithm>
#include <array>
#include <exception>
#include <utility>

#include "core/backend/Backend.h"
#include "gl/context/GlFunctions.h"
#include "gl/context/SavedGlState.h"
#include "gl/device/DeviceResources.h"

namespace gpuhist::gl {
namespace {

bool isSoftwareRenderer(const std::string& renderer) {
  const std::array<const char*, 5> names{"llvmpipe", "softpipe", "SWR", "Software", "Basic Render"};
  return std::ranges::any_of(
      names, [&](const char* name) { return renderer.find(name) != std::string::npos; });
}

}  // namespace

struct Device::State {
  explicit State(Context& deviceContext) : context(deviceContext) {}

  Context& context;
  GlFunctions gl{};
  std::string renderer;
  DeviceLimits limits;
  SavedGlState savedState;
  int scopeDepth = 0;
  bool isEntered = false;
  bool wasReset = false;
  std::uint64_t id = createDeviceId();
};

Device::Scope::Scope(Device& device) : device_(device) {
  device_.enter();
  ++device_.state_->scopeDepth;
}

Device::Scope::~Scope() {
  if (--device_.state_->scopeDepth == 0) {
    device_.leave();
  }
}

Device::Device(Context& context) : state_(std::make_unique<State>(context)) {
  context.enter();
  const std::unique_ptr<Context, void (*)(Context*)> entered(
      &context, [](Context* enteredContext) { enteredContext->leave(); });
  gladLoadGLContextUserPtr(
      &state_->gl,
      [](void* loader, const char* name) { return static_cast<Context*>(loader)->function(name); },
      &context);
  requireComputeShaders(state_->gl);
  state_->renderer = reinterpret_cast<const char*>(state_->gl.GetString(GL_RENDERER));
  state_->limits = queryLimits(state_->gl, isSoftware());
  resources_ = std::make_unique<DeviceResources>(*this);
}

Device::~Device() {
  deleteGlObjects([this] { resources_.reset(); });
}

void Device::enter() {
  if (!state_->isEntered) {
    state_->context.enter();
    state_->isEntered = true;
    discardErrors(state_->gl);
    state_->savedState.save(state_->gl);
  }
}

void Device::leave() noexcept {
  if (std::exchange(state_->isEntered, false)) {
    state_->savedState.restore(state_->gl);
    discardErrors(state_->gl);
    state_->context.leave();
  }
}

void Device::runWithCallerContext(const std::function<void()>& action) {
  leave();
  const int scopeDepth = std::exchange(state_->scopeDepth, 0);
  std::exception_ptr failure;
  try {
    action();
  } catch (...) {
    failure = std::current_exception();
  }
  state_->scopeDepth = scopeDepth;
  enter();
  if (failure) {
    std::rethrow_exception(failure);
  }
}

void Device::deleteGlObjects(const std::function<void()>& deleteObjects) noexcept {
  try {
    const Scope scope(*this);
    deleteObjects();
  } catch (const DeviceError&) {
    return;
  }
}

const std::string& Device::renderer() const {
  return state_->renderer;
}

std::uint64_t Device::getId() const {
  return state_->id;
}

// The status returns to GL_NO_ERROR once the reset is complete, but the context stays lost.
bool Device::detectReset() {
  if (!state_->wasReset && state_->isEntered && state_->gl.ARB_robustness != 0) {
    state_->wasReset = state_->gl.GetGraphicsResetStatusARB() != GL_NO_ERROR;
  }
  return state_->wasReset;
}

bool Device::isSoftware() const {
  return isSoftwareRenderer(state_->renderer);
}

DeviceLimits& Device::limits() {
  return state_->limits;
}

const GlFunctions& Device::functions() const {
  return state_->gl;
}

std::uint64_t Device::residentBytes() const {
  return resources_->columnCache.getByteCount();
}

void Device::releaseExpired() {
  if (resources_->columnCache.hasExpired()) {
    deleteGlObjects([this] {
      resources_->columnCache.releaseExpired();
      if (residentBytes() == 0) {
        resources_->releaseIdle();
      }
    });
  }
}

}  // namespace gpuhist::gl
