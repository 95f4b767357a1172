#include <gmock/gmock.h>
#include <vtkNew.h>

#include <thread>

#include "adapters/device/WindowContext.h"
#include "core/base/Errors.h"
#include "gl/EglContext.h"
#include "gl/context/EglDevices.h"
#include "hosts/Scene.h"

namespace gpuhist::test {
namespace {

using gl::NativeContext;
using testing::ElementsAre;

std::vector<std::string> getDeviceFileOrder(int rank, const std::vector<gl::EglDevice>& devices) {
  std::vector<std::string> files;
  for (const gl::EglDevice& device : gl::orderDevicesForRank(devices, rank)) {
    files.push_back(device.software ? "software" : device.file);
  }
  return files;
}

TEST(EglDevicesTest, RanksAreAssignedGpusRoundRobinAndSoftwareIsLast) {
  const std::vector<gl::EglDevice> devices{
      {nullptr, true, ""}, {nullptr, false, "a"}, {nullptr, false, "b"}, {nullptr, false, "a"}};
  EXPECT_THAT(getDeviceFileOrder(0, devices), ElementsAre("a", "b", "a", "software"));
  EXPECT_THAT(getDeviceFileOrder(1, devices), ElementsAre("b", "a", "a", "software"));
  EXPECT_THAT(getDeviceFileOrder(2, devices), ElementsAre("a", "b", "a", "software"));
  EXPECT_THAT(getDeviceFileOrder(3, {devices[0]}), ElementsAre("software"));
}

TEST(EglContextTest, RestoresTheCurrentWindowContext) {
  const auto window = openWindow();
  const auto image = renderImage(window);
  const NativeContext windowNativeContext = NativeContext::current();
  gl::EglContext context;
  context.enter();
  EXPECT_FALSE(NativeContext::current() == windowNativeContext);
  context.leave();
  EXPECT_TRUE(NativeContext::current() == windowNativeContext);
  EXPECT_EQ(renderImage(window), image);
}

TEST(EglContextTest, RestoresTheCurrentEglContext) {
  gl::EglContext outer;
  gl::EglContext inner;
  outer.enter();
  const NativeContext outerNativeContext = NativeContext::current();
  inner.enter();
  inner.leave();
  EXPECT_TRUE(NativeContext::current() == outerNativeContext);
  outer.leave();
}

TEST(EglContextTest, MovesBetweenThreads) {
  gl::EglContext context;
  unsigned buffer = 0;
  context.enter();
  callGl("glCreateBuffers", 1, &buffer);
  context.leave();
  std::thread([&] {
    context.enter();
    EXPECT_TRUE(callGl<unsigned char>("glIsBuffer", buffer));
    context.leave();
    EXPECT_TRUE(NativeContext::current() == NativeContext());
  }).join();
}

TEST(WindowContextTest, AWindowIsLiveFromItsFirstRenderUntilItIsFinalized) {
  EXPECT_FALSE(WindowContext::isLive(nullptr));
  EXPECT_FALSE(WindowContext::isLive(vtkNew<vtkRenderWindow>()));
  const auto window = openWindow();
  EXPECT_TRUE(WindowContext::isLive(window));
  window->Finalize();
  EXPECT_FALSE(WindowContext::isLive(window));
}

TEST(WindowContextTest, EntersFromAnyContextAndRestoresIt) {
  auto window = openWindow();
  const NativeContext windowNativeContext = NativeContext::current();
  WindowContext context(window);
  const auto enterAndLeave = [&] {
    const NativeContext before = NativeContext::current();
    context.enter();
    EXPECT_TRUE(NativeContext::current() == windowNativeContext);
    context.leave();
    EXPECT_TRUE(NativeContext::current() == before);
  };
  enterAndLeave();
  const auto other = openWindow();
  enterAndLeave();
  gl::EglContext egl;
  egl.enter();
  enterAndLeave();
  egl.leave();
  NativeContext().makeCurrent();
  enterAndLeave();
  window = nullptr;
}

TEST(WindowContextTest, RunsCleanupBeforeTheContextIsDestroyed) {
  auto window = openWindow();
  const NativeContext windowNativeContext = NativeContext::current();
  WindowContext context(window);
  int cleanupCount = 0;
  context.setCloseCallback([&] {
    context.enter();
    cleanupCount += NativeContext::current() == windowNativeContext ? 1 : 0;
    context.leave();
  });
  const auto other = openWindow();
  window = nullptr;
  EXPECT_EQ(cleanupCount, 1);
  EXPECT_FALSE(context.alive());
  EXPECT_THROW(context.enter(), DeviceError);
}

}  // namespace
}  // namespace gpuhist::test
