// Device selection, and the fallback after a device failure.

#include <gmock/gmock.h>
#include <vtkLogger.h>
#include <vtkNew.h>
#include <vtkUnsignedCharArray.h>

#include <atomic>
#include <latch>
#include <regex>
#include <thread>

#include "ProcessSession.h"
#include "gl/context/WindowSystem.h"
#include "hosts/FaultInjection.h"
#include "hosts/Scene.h"

namespace gpuhist::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr int kAuto = vtkGPUFilter::DEVICE_AUTO;
constexpr int kOpenGl = vtkGPUFilter::DEVICE_OPENGL;

class DeviceFaultTest : public FaultInjectionTest {
protected:
  DeviceFaultTest() {
    vtkLogger::AddCallback(
        "test",
        [](void* lines, const vtkLogger::Message& message) {
          if (std::string_view(message.message).starts_with("GPUHistogram")) {
            static_cast<std::vector<std::string>*>(lines)->emplace_back(message.message);
          }
        },
        &logLines, vtkLogger::VERBOSITY_INFO);
  }
  ~DeviceFaultTest() override { vtkLogger::RemoveCallback("test"); }

  /// Expects "Auto" to fall back to the CPU, log `reason` once, and not retry a recovered driver.
  void expectOneFallback(const std::string& reason) {
    EXPECT_EQ(automatic.updateUntilOnGpu(), "cpu");
    driver.failsCompilation = false;
    driver.shaderEdits = {};
    driver.onDispatch = {};
    EXPECT_EQ(automatic.updateUntilOnGpu(), "cpu");
    EXPECT_THAT(logLines, ElementsAre(AllOf(HasSubstr("Fake GPU"), HasSubstr(reason))));
  }

  std::vector<std::string> logLines;
  RampFilter automatic{makeRamp(kLargeRowCount), kAuto};
  RampFilter openGl{makeRamp(1024), kOpenGl};
};

TEST_F(DeviceFaultTest, SmallInputsAndTheCpuDeviceCreateNoContext) {
  EXPECT_EQ(RampFilter(makeRamp(1U << 16), kAuto).updateUntilOnGpu(), "cpu");
  automatic->SetDevice(vtkGPUFilter::DEVICE_CPU);
  EXPECT_EQ(automatic.updateUntilOnGpu(), "cpu");
  EXPECT_EQ(driver.contextRequestCount, 0);
}

TEST_F(DeviceFaultTest, TheFirstUpdatesOfAutoCreateNoContext) {
  for (int updateCount = 0; updateCount < 10; ++updateCount) {
    EXPECT_EQ(automatic.update(), "cpu");
  }
  EXPECT_FALSE(getProcessSession().devices.isWarmingUp());
  EXPECT_EQ(driver.contextRequestCount, 0);
}

TEST_F(DeviceFaultTest, UpdatesContinueOnTheCpuWhileAnotherThreadPreparesTheGpu) {
  const std::thread::id mainThread = std::this_thread::get_id();
  std::atomic<bool> isPreparing = false;
  std::latch mayFinish(1);
  driver.onDispatch = [&](unsigned groupCount) {
    if (std::this_thread::get_id() != mainThread) {
      isPreparing = true;
      mayFinish.wait();
    }
    return groupCount;
  };
  {
    RampFilter deleted(makeRamp(kLargeRowCount), kAuto);
    deleted->SetHostMemoryLimit(1);
    for (int updateCount = 0; updateCount < 100;) {
      EXPECT_EQ(deleted.update(), "cpu");
      updateCount += isPreparing ? 1 : 0;
    }
  }
  mayFinish.count_down();
  EXPECT_EQ(automatic.updateUntilOnGpu(), "own context");
  EXPECT_EQ(automatic.update(), "own context");
  EXPECT_EQ(automatic.uploadedBytes(), 0);
}

TEST_F(DeviceFaultTest, ABinCountChangeEntersTheContextOnceAndUploadsNothing) {
  EXPECT_EQ(openGl.update(), "own context");
  driver.enterCount = 0;
  EXPECT_EQ(openGl.update(), "own context");
  EXPECT_EQ(driver.enterCount, 1);
  EXPECT_EQ(openGl.uploadedBytes(), 0);
}

TEST_F(DeviceFaultTest, AutoLeavesAGpuThatIsSlowerByTheRealClock) {
  getProcessSession().costs.reset();
  const std::thread::id mainThread = std::this_thread::get_id();
  int probeDispatchCount = 0;
  driver.onDispatch = [&](unsigned groupCount) {
    if (std::this_thread::get_id() == mainThread) {
      ++probeDispatchCount;
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    return groupCount;
  };
  RampFilter filter(makeRamp(1U << 24), kAuto);
  filter->SetHostMemoryLimit(1);
  for (int updateCount = 0; updateCount < 20; updateCount += probeDispatchCount > 2 ? 1 : 0) {
    ASSERT_EQ(filter.update(), "cpu");
  }
  EXPECT_THAT(logLines, testing::IsEmpty());
}

TEST_F(DeviceFaultTest, AutoDoesNotUseASoftwareRenderer) {
  driver.hardware = false;
  EXPECT_EQ(automatic.updateUntilOnGpu(), "cpu");
  driver.enterCount = 0;
  EXPECT_EQ(automatic.updateUntilOnGpu(), "cpu");
  EXPECT_EQ(driver.enterCount, 0);
  EXPECT_EQ(openGl.update(), "own context");
  EXPECT_EQ(driver.contextRequestCount, 1);
}

TEST_F(DeviceFaultTest, AutoProbesAMissingDriverOnlyOnce) {
  driver.isMissing = true;
  EXPECT_EQ(automatic.updateUntilOnGpu(), "cpu");
  EXPECT_EQ(automatic.updateUntilOnGpu(), "cpu");
  EXPECT_EQ(driver.contextRequestCount, 1);
  EXPECT_THAT(openGl.update(), AllOf(HasSubstr("Device is OpenGL"), HasSubstr("no driver")));
  driver.isMissing = false;
  EXPECT_EQ(openGl.update(), "own context");
  EXPECT_EQ(automatic.updateUntilOnGpu(20000), "own context");
}

TEST_F(DeviceFaultTest, AutoRarelyRetriesAPreparationThatRanOutOfMemory) {
  driver.outOfMemory = true;
  EXPECT_EQ(automatic.updateUntilOnGpu(), "cpu");
  EXPECT_THAT(logLines, AllOf(testing::Contains(HasSubstr("out of memory")),
                              testing::SizeIs(testing::Le(10))));
  driver.outOfMemory = false;
  EXPECT_EQ(automatic.updateUntilOnGpu(20000), "own context");
}

TEST_F(DeviceFaultTest, HandlesOutOfMemory) {
  EXPECT_EQ(automatic.updateUntilOnGpu(20000), "own context");
  driver.outOfMemory = true;
  automatic->SetInputData(makeRamp(kLargeRowCount));
  EXPECT_EQ(automatic.update(), "cpu");
  EXPECT_THAT(openGl.update(), AllOf(HasSubstr("Device is OpenGL"), HasSubstr("out of memory")));
  driver.outOfMemory = false;
  EXPECT_EQ(automatic.updateUntilOnGpu(20000), "own context");
}

TEST_F(DeviceFaultTest, HandlesAShaderCompileError) {
  driver.failsCompilation = true;
  EXPECT_THAT(openGl.update(), AllOf(HasSubstr("Device is OpenGL"), HasSubstr("#error")));
  expectOneFallback("did not compile");
  EXPECT_EQ(driver.contextRequestCount, 1);
  EXPECT_EQ(openGl.update(), "own context");
}

TEST_F(DeviceFaultTest, RecoversFromAGpuReset) {
  EXPECT_EQ(openGl.update(), "own context");
  driver.reset = true;
  EXPECT_EQ(openGl.update(), "own context");
  EXPECT_EQ(driver.contextRequestCount, 2);
  EXPECT_EQ(automatic.updateUntilOnGpu(20000), "own context");
  driver.reset = true;
  EXPECT_EQ(automatic.update(), "cpu");
  EXPECT_EQ(automatic.updateUntilOnGpu(20000), "own context");
}

TEST_F(DeviceFaultTest, AutoDoesNotRetryAKernelThatResetTheContext) {
  EXPECT_EQ(automatic.updateUntilOnGpu(), "own context");
  driver.onDispatch = [&](unsigned groupCount) { return driver.reset = true, groupCount; };
  expectOneFallback("reset");
  EXPECT_EQ(driver.contextRequestCount, 2);
}

TEST_F(DeviceFaultTest, DetectsADriverThatExecutesNoDispatch) {
  driver.onDispatch = [](unsigned /*groupCount*/) { return 0; };
  EXPECT_THAT(openGl.update(), AllOf(HasSubstr("Fake GPU"), HasSubstr("known-answer test"),
                                     HasSubstr("consumed 0 tuples")));
  expectOneFallback("known-answer test");
  EXPECT_EQ(openGl.update(), "own context") << "The failed range must not have been cached.";
}

TEST_F(DeviceFaultTest, DetectsADriverThatStopsAfterTheKnownAnswerTest) {
  EXPECT_EQ(automatic.updateUntilOnGpu(), "own context");
  driver.onDispatch = [](unsigned /*groupCount*/) { return 0; };
  expectOneFallback("Completion check failed");
}

TEST_F(DeviceFaultTest, AutoKeepsTheGpuForOtherPassTypes) {
  driver.shaderEdits = {{"getCounterOffset(bins[i], thread)",
                         "getCounterOffset(isBinned(bins[i]) ? 0u : bins[i], thread)"}};
  expectOneFallback("bin sums differ");
  automatic->SetStatisticArrays({"ramp"});
  EXPECT_EQ(automatic.updateUntilOnGpu(), "own context");
}

TEST_F(DeviceFaultTest, AutoIsCorrectWithoutTheMesaWorkaround) {
  driver.shaderEdits = {{"void advanceTile() {",
                         "void advanceTile() { currentTile = nextTile; prefetchTile(); }\n"
                         "void advanceTileWithWorkaround() {"}};
  const std::string device = automatic.updateUntilOnGpu();
  driver.context->enter();
  constexpr unsigned kGlVersion = 0x1F02;
  const std::string version = callGl<const char*>("glGetString", kGlVersion);
  driver.context->leave();
  const bool miscompiles = std::regex_search(version, std::regex(R"(Mesa (23\.[23]|24\.|25\.0))"));
  EXPECT_EQ(device, miscompiles ? "cpu" : "own context") << version;
}

TEST_F(DeviceFaultTest, TheReportedDeviceComputesItsOwnResult) {
  vtkNew<vtkUnsignedCharArray> bytes;
  bytes->DeepCopy(makeRamp(kLargeRowCount)->GetColumn(0));
  bytes->SetName("ramp");
  vtkNew<vtkTable> table;
  table->AddColumn(bytes);
  EXPECT_EQ(RampFilter(table, vtkGPUFilter::DEVICE_CPU).update(), "cpu");
  driver.onDispatch = [](unsigned /*groupCount*/) { return 0; };
  EXPECT_EQ(RampFilter(table, kAuto).updateUntilOnGpu(), "cpu");
  driver.onDispatch = {};
  RampFilter onGpu(table, kOpenGl);
  EXPECT_EQ(onGpu.update(), "own context");
  EXPECT_EQ(onGpu.uploadedBytes(), kLargeRowCount);
}

TEST_F(DeviceFaultTest, UsesAVersion32ContextThatHasTheExtensions) {
  driver.version = "3.2.0";
  EXPECT_EQ(openGl.update(), "own context");
}

TEST_F(DeviceFaultTest, TheErrorListsTheReasonForEachRejectedContext) {
  driver.version = "3.2.0";
  driver.hiddenExtension = "GL_ARB_compute_shader";
  const vtkNew<vtkRenderWindow> unrendered;
  openGl->SetRenderWindow(unrendered);
  EXPECT_THAT(openGl.update(), AllOf(HasSubstr("RenderWindow: The window has no OpenGL context"),
                                     HasSubstr("Own context: The context has OpenGL"),
                                     HasSubstr("without GL_ARB_compute_shader")));
}

TEST_F(DeviceFaultTest, RecoversAfterTheApplicationTerminatesTheEglDisplay) {
  const auto window = openWindow();  // Keeps Mesa loaded, or its globals would count as leaks.
  EXPECT_EQ(openGl.update(), "own context");
  const gl::Egl& egl = *gl::Egl::load();
  const auto terminate = reinterpret_cast<unsigned (*)(void*)>(egl.getProcAddress("eglTerminate"));
  driver.context->enter();
  void* display = egl.getCurrentDisplay();
  driver.context->leave();
  terminate(display);
  egl.initialize(display, nullptr, nullptr);

  EXPECT_EQ(openGl.update(), "own context");
  EXPECT_EQ(openGl.uploadedBytes(), 1024 * sizeof(float));
  EXPECT_EQ(driver.contextRequestCount, 2);
}

TEST_F(DeviceFaultTest, ErrorsNameInvalidDeviceProperties) {
  openGl->SetDeviceMemoryLimit(-1);
  EXPECT_THAT(openGl.update(), HasSubstr("DeviceMemoryLimit is -1"));
  openGl->SetDeviceMemoryLimit(std::numeric_limits<int>::max());
  openGl->SetHostMemoryLimit(-2);
  EXPECT_THAT(openGl.update(), HasSubstr("HostMemoryLimit is -2"));
  openGl->SetHostMemoryLimit(0);
  openGl->SetDevice(3);
  EXPECT_THAT(openGl.update(), HasSubstr("Device is 3"));
  openGl->SetDevice(kOpenGl);
  EXPECT_EQ(openGl.update(), "own context");
}

}  // namespace
}  // namespace gpuhist::test
