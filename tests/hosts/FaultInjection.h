#pragma once

#include <gtest/gtest.h>
#include <vtkSmartPointer.h>
#include <vtkTable.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "gl/Context.h"
#include "vtkGPUHistogram.h"

namespace gpuhist::test {

/// Simulated properties and call counters of the driver behind the filters' private context.
struct FakeDriverState {
  bool isMissing = false;
  bool hardware = true;
  bool outOfMemory = false;
  bool failsCompilation = false;
  /// Simulates the loss of the existing context in a GPU reset. The next context works.
  bool reset = false;
  /// Replaces GL_VERSION, unless it is null.
  const char* version = nullptr;
  std::string hiddenExtension;
  /// Pairs of GLSL text and its replacement, which simulate a miscompilation.
  std::vector<std::pair<std::string, std::string>> shaderEdits;
  /// Maps the requested workgroup count along x to the count that is dispatched.
  std::function<unsigned(unsigned)> onDispatch;

  int contextRequestCount = 0;
  int enterCount = 0;
  /// The most recently created context; null after its destruction.
  gl::Context* context = nullptr;
};

/// Gives the filters a private context whose faults are configured through `driver`, and a
/// clock by which it is faster than the CPU.
class FaultInjectionTest : public testing::Test {
protected:
  FaultInjectionTest();
  ~FaultInjectionTest() override;

  FakeDriverState& driver;
};

/// Creates a context that uses the fixture's `driver` state.
std::unique_ptr<gl::Context> createFaultInjectingContext();

/// Enough rows for "Auto" to consider a GPU, and for an index to exceed 1 MiB.
constexpr std::uint64_t kLargeRowCount = 300000;

/// Creates a table whose float column "ramp" cycles through 0 to 15.
vtkSmartPointer<vtkTable> makeRamp(std::uint64_t rows);

/// A filter that bins a ramp and collects its errors.
class RampFilter {
public:
  RampFilter(vtkTable* ramp, int device);
  vtkGPUHistogram* operator->() const { return filter_; }

  /// Updates with a different bin count and checks the counts. Returns the device name, or the
  /// error message if the update failed.
  std::string update();
  /// Repeats `update` until it leaves the CPU, by default for longer than "Auto" takes to retry a
  /// GPU once. Waits for the background work after each update.
  std::string updateUntilOnGpu(int maxUpdateCount = 600);
  std::int64_t uploadedBytes() const;

private:
  void recordError(vtkObject* caller, unsigned long event, void* text);

  vtkSmartPointer<vtkGPUHistogram> filter_;
  vtkIdType rows_;
  std::string error_;
};

struct GlObjects {
  int count = 0;
  std::int64_t bufferBytes = 0;
};

/// Counts the buffers, shaders and programs of the current context.
GlObjects countGlObjects();

}  // namespace gpuhist::test
