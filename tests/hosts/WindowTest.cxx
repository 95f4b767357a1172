// The filters on the contexts of render windows.

#include <vtkNew.h>
#include <vtkWeakPointer.h>

#include <array>
#include <chrono>
#include <cstring>
#include <thread>

#include "ProcessSession.h"
#include "adapters/device/RenderWindowProvider.h"
#include "hosts/FaultInjection.h"
#include "hosts/Scene.h"
#include "runtime/GpuAccelerator.h"

namespace gpuhist::test {
namespace {

using gl::NativeContext;

constexpr int kOpenGl = vtkGPUFilter::DEVICE_OPENGL;
constexpr std::int64_t kRows = 1024;
constexpr std::int64_t kBytes = kRows * sizeof(float);
constexpr unsigned kGlStorageBuffer = 0x90D2;
constexpr unsigned kGlStorageBinding = 0x90D3;

std::vector<vtkWeakPointer<vtkRenderWindow>> views;

class WindowTest : public FaultInjectionTest {
protected:
  WindowTest() {
    setRenderWindowProvider(
        {[] { return std::vector<vtkRenderWindow*>(views.begin(), views.end()); }});
  }
  ~WindowTest() override {
    setRenderWindowProvider({});
    views.clear();
  }

  vtkSmartPointer<vtkRenderWindow> window = openWindow();
  RampFilter filter{makeRamp(kRows), kOpenGl};
};

/// Returns the current program and every buffer binding that a compute dispatch could change.
std::vector<int> getBindings() {
  std::vector<int> state;
  for (const unsigned name :
       {0x8B8DU, 0x8894U, 0x8F36U, 0x8F37U, 0x8A28U, 0x90EFU, kGlStorageBinding}) {
    callGl("glGetIntegerv", name, &state.emplace_back());
  }
  for (unsigned index = 0; index < 16; ++index) {
    for (const unsigned name : {kGlStorageBinding, 0x90D4U, 0x90D5U, 0x8A28U}) {
      callGl("glGetIntegeri_v", name, index, &state.emplace_back());
    }
  }
  return state;
}

TEST_F(WindowTest, ApplicationGlStateAndImageAreUnchanged) {
  const auto image = renderImage(window);
  ASSERT_NE(image, std::vector<unsigned char>(image.size()));
  unsigned buffer = 0;
  callGl("glCreateBuffers", 1, &buffer);
  callGl("glNamedBufferStorage", buffer, std::ptrdiff_t{1024}, static_cast<void*>(nullptr), 0U);
  callGl("glBindBufferRange", kGlStorageBuffer, 0U, buffer, std::ptrdiff_t{256},
         std::ptrdiff_t{64});
  callGl("glBindBufferBase", kGlStorageBuffer, 1U, buffer);
  const auto before = getBindings();

  filter->SetRenderWindow(window);
  EXPECT_EQ(filter.update(), "host context");
  EXPECT_EQ(getBindings(), before);
  EXPECT_EQ(callGl<unsigned>("glGetError"), 0U);
  EXPECT_EQ(renderImage(window), image);
}

TEST_F(WindowTest, APendingApplicationGlErrorIsIgnored) {
  filter->SetRenderWindow(window);
  callGl("glEnable", 0U);
  EXPECT_EQ(filter.update(), "host context");
}

TEST_F(WindowTest, PrefersTheExplicitWindowThenApplicationWindowsThenAPrivateContext) {
  EXPECT_EQ(filter.update(), "own context") << "An unregistered current context must not be used";
  const vtkNew<vtkRenderWindow> neverRendered;
  views = {neverRendered.Get()};
  EXPECT_EQ(filter.update(), "own context");
  views.emplace_back(window);
  EXPECT_EQ(filter.update(), "host context");

  const auto explicitWindow = openWindow();
  filter->SetRenderWindow(explicitWindow);
  EXPECT_EQ(filter.update(), "host context");
  EXPECT_EQ(filter.uploadedBytes(), kBytes);
}

TEST_F(WindowTest, UpdatesUseTheSameWindowUntilItIsDestroyed) {
  views = {window.Get()};
  filter.update();
  const auto newer = openWindow();
  const NativeContext newerNativeContext = NativeContext::current();
  views = {newer.Get(), window.Get()};
  EXPECT_EQ(filter.update(), "host context");
  EXPECT_EQ(filter.uploadedBytes(), 0);
  EXPECT_TRUE(NativeContext::current() == newerNativeContext);

  window = nullptr;
  EXPECT_EQ(filter.update(), "host context");
  EXPECT_EQ(filter.uploadedBytes(), kBytes);
}

TEST_F(WindowTest, HandlesAWindowThatIsFinalizedRenderedAgainAndDeleted) {
  filter->SetRenderWindow(window);
  EXPECT_EQ(filter.update(), "host context");
  window->Finalize();
  EXPECT_EQ(filter.update(), "own context");
  window->Render();
  EXPECT_EQ(filter.update(), "host context");
  EXPECT_EQ(filter.uploadedBytes(), kBytes);
  window = nullptr;
  EXPECT_EQ(filter.update(), "own context");
}

TEST_F(WindowTest, ABufferInAWindowContextIsFreedWithItsData) {
  auto ramp = makeRamp(1 << 20);
  {
    RampFilter large(ramp, kOpenGl);
    large->SetRenderWindow(window);
    large.update();
  }
  const std::int64_t bytesWithColumn = countGlObjects().bufferBytes;
  ramp = nullptr;
  EXPECT_LE(countGlObjects().bufferBytes, bytesWithColumn - (4 << 20));
}

TEST_F(WindowTest, OtherThreadsDoNotUseWindowContexts) {
  const auto image = renderImage(window);
  views = {window.Get()};
  filter->SetRenderWindow(window);
  EXPECT_EQ(filter.update(), "host context");
  std::thread([&] { EXPECT_EQ(filter.update(), "own context"); }).join();

  std::array<std::thread, 3> threads;
  for (std::thread& thread : threads) {
    thread = std::thread([] {
      for (int i = 0; i < 20; ++i) {
        EXPECT_EQ(RampFilter(makeRamp(kRows), kOpenGl).update(), "own context");
      }
    });
  }
  for (int i = 0; i < 20; ++i) {
    EXPECT_EQ(filter.update(), "host context");
    EXPECT_EQ(renderImage(window), image);
  }
  for (std::thread& thread : threads) {
    thread.join();
  }
}

/// Summarizes a 4 MiB column with delayed reads, so that `interrupt` runs during the pass.
std::string summarizeWithInterrupt(vtkRenderWindow* window,
                                   const std::function<void()>& interrupt) {
  constexpr std::uint64_t kSize = 4 << 20;
  bool interrupted = false;
  const ColumnPtr column = makeGeneratedColumn(
      ValueType::UInt8, kSize, [&](std::uint64_t first, std::size_t count, void* out) {
        std::this_thread::sleep_for(std::chrono::microseconds(interrupted ? 0 : count));
        std::memset(out, first < kSize / 2 ? 3 : 7, count);
      });
  const TupleColumns tuples{{column}, nullptr, nullptr};
  GpuAccelerator gpu(getProcessSession().devices, getProcessSession().windows.makeFinder(window), 0,
                     1U << 20);
  gpu.require();
  const Pass pass{Pass::Operation::Summarize, {{tuples, {}}, column}};
  const auto result =
      gpu.run(pass, {.compilation = true, .upload = true}, [&](double /*fraction*/) {
        if (!std::exchange(interrupted, true)) {
          interrupt();
        }
      });
  EXPECT_TRUE(interrupted);
  const auto summary = std::get<ColumnSummary>(result.value());
  EXPECT_EQ(summary.maximum - summary.minimum, 4U);
  return gpu.getDevice()->name();
}

TEST_F(WindowTest, HandlesAWindowThatClosesDuringAPass) {
  const auto other = openWindow();
  const auto image = renderImage(other);
  const int objects = countGlObjects().count;
  EXPECT_EQ(summarizeWithInterrupt(window, [&] { window = nullptr; }), "own context");
  other->MakeCurrent();
  EXPECT_EQ(countGlObjects().count, objects);
  EXPECT_EQ(renderImage(other), image);
}

TEST_F(WindowTest, AnObserverCanRenderAndUpdateDuringAPass) {
  const auto image = renderImage(window);
  const auto interrupt = [&] {
    EXPECT_EQ(renderImage(window), image);
    EXPECT_EQ(filter.update(), "own context");
  };
  filter->SetRenderWindow(window);
  EXPECT_EQ(summarizeWithInterrupt(window, interrupt), "host context");
  filter->SetRenderWindow(nullptr);
  EXPECT_EQ(summarizeWithInterrupt(nullptr, interrupt), "own context");
}

}  // namespace
}  // namespace gpuhist::test
