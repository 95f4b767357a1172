#include "hosts/FaultInjection.h"

#include <vtkCommand.h>
#include <vtkFieldData.h>
#include <vtkFloatArray.h>
#include <vtkNew.h>

#include <atomic>
#include <map>
#include <string_view>
#include <thread>
#include <utility>

#include "ProcessSession.h"
#include "core/base/Errors.h"
#include "gl/EglContext.h"
#include "hosts/Scene.h"

namespace gpuhist::test {
namespace {

constexpr unsigned kGlOutOfMemory = 0x0505;
constexpr unsigned kGlContextLost = 0x0507;
constexpr unsigned kGlRenderer = 0x1F01;
constexpr unsigned kGlVersion = 0x1F02;
constexpr unsigned kGlGuiltyContextReset = 0x8253;
constexpr unsigned kGlBufferSize = 0x8764;
constexpr unsigned kGlComputeShader = 0x91B9;

FakeDriverState driverState;
unsigned pendingError = 0;
std::atomic<bool> hasDispatched = false;

/// Each reading takes a millisecond, unless a dispatch preceded it. Any pass is then measured to
/// be a thousand times faster on the GPU than on the CPU.
double readFakeClock() {
  static std::atomic<double> now = 0;
  return now += hasDispatched.exchange(false) ? 1e-6 : 1e-3;
}

const char* getString(unsigned name) {
  if (driverState.reset) {
    return nullptr;
  }
  if (name == kGlRenderer) {
    return driverState.hardware ? "Fake GPU" : "llvmpipe";
  }
  if (name == kGlVersion && driverState.version != nullptr) {
    return driverState.version;
  }
  return callGl<const char*>("glGetString", name);
}

const char* getExtension(unsigned name, unsigned index) {
  const char* extension = callGl<const char*>("glGetStringi", name, index);
  return driverState.hiddenExtension == extension ? "GL_hidden" : extension;
}

unsigned getResetStatus() {
  return driverState.reset ? kGlGuiltyContextReset : 0;
}

void dispatchCompute(unsigned x, unsigned y, unsigned z) {
  hasDispatched = true;
  callGl("glDispatchCompute", driverState.onDispatch ? driverState.onDispatch(x) : x, y, z);
}

unsigned getError() {
  if (driverState.reset) {
    return kGlContextLost;
  }
  return pendingError != 0 ? std::exchange(pendingError, 0) : callGl<unsigned>("glGetError");
}

void allocate(const char* function, unsigned target, std::ptrdiff_t size, const void* data,
              unsigned flags) {
  if (driverState.outOfMemory) {
    pendingError = kGlOutOfMemory;
  } else {
    callGl(function, target, size, data, flags);
  }
}

void bufferData(unsigned target, std::ptrdiff_t size, const void* data, unsigned usage) {
  allocate("glBufferData", target, size, data, usage);
}

void bufferStorage(unsigned target, std::ptrdiff_t size, const void* data, unsigned flags) {
  allocate("glBufferStorage", target, size, data, flags);
}

void shaderSource(unsigned shader, int count, const char* const* sources, const int* lengths) {
  std::string source =
      driverState.failsCompilation ? "#version 430 core\n#error injected\n" : *sources;
  for (const auto& [text, replacement] : driverState.shaderEdits) {
    if (const std::size_t offset = source.find(text); offset != std::string::npos) {
      source.replace(offset, text.size(), replacement);
    }
  }
  const char* const edited = source.c_str();
  callGl("glShaderSource", shader, count, &edited, lengths);
}

class FakeDriverContext final : public gl::EglContext {
public:
  FakeDriverContext() {
    driverState.context = this;
    driverState.reset = false;
  }
  ~FakeDriverContext() override { driverState.context = nullptr; }

  void enter() override {
    EglContext::enter();
    ++driverState.enterCount;
  }

  Function function(const char* name) override {
    static const std::map<std::string_view, Function> overrides{
        {"glGetString", reinterpret_cast<Function>(getString)},
        {"glGetStringi", reinterpret_cast<Function>(getExtension)},
        {"glGetGraphicsResetStatusARB", reinterpret_cast<Function>(getResetStatus)},
        {"glDispatchCompute", reinterpret_cast<Function>(dispatchCompute)},
        {"glGetError", reinterpret_cast<Function>(getError)},
        {"glBufferData", reinterpret_cast<Function>(bufferData)},
        {"glBufferStorage", reinterpret_cast<Function>(bufferStorage)},
        {"glShaderSource", reinterpret_cast<Function>(shaderSource)}};
    const auto found = overrides.find(name);
    return found != overrides.end() ? found->second : EglContext::function(name);
  }
};

}  // namespace

std::unique_ptr<gl::Context> createFaultInjectingContext() {
  return std::make_unique<FakeDriverContext>();
}

FaultInjectionTest::FaultInjectionTest() : driver(driverState) {
  driver = {};
  getProcessSession().costs.reset(readFakeClock);
  getProcessSession().devices.setContextFactory([](const DeviceQuery&) {
    ++driverState.contextRequestCount;
    if (driverState.isMissing) {
      throw DeviceError("There is no driver.");
    }
    return createFaultInjectingContext();
  });
}

FaultInjectionTest::~FaultInjectionTest() {
  getProcessSession().devices.setContextFactory({});
  getProcessSession().costs.reset();
}

vtkSmartPointer<vtkTable> makeRamp(std::uint64_t rows) {
  vtkNew<vtkFloatArray> values;
  values->SetName("ramp");
  float* out = values->WritePointer(0, static_cast<vtkIdType>(rows));
  for (std::uint64_t row = 0; row < rows; ++row) {
    out[row] = static_cast<float>(row % 16);
  }
  auto table = vtkSmartPointer<vtkTable>::New();
  table->AddColumn(values);
  return table;
}

RampFilter::RampFilter(vtkTable* ramp, int device)
    : filter_(vtkSmartPointer<vtkGPUHistogram>::New()), rows_(ramp->GetNumberOfRows()) {
  filter_->SetInputData(ramp);
  filter_->SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_ROWS, "ramp");
  filter_->SetDevice(device);
  filter_->AddObserver(vtkCommand::ErrorEvent, this, &RampFilter::recordError);
}

std::string RampFilter::update() {
  const int bins = filter_->GetBinCount() == 16 ? 8 : 16;
  filter_->SetBinCount(bins);
  error_.clear();
  filter_->Update();
  EXPECT_EQ(filter_->GetTable()->GetNumberOfRows(), error_.empty() ? bins : 0);
  for (vtkIdType bin = 0; bin < filter_->GetTable()->GetNumberOfRows(); ++bin) {
    EXPECT_EQ(filter_->GetTable()->GetValueByName(bin, "bin_values").ToLongLong(), rows_ / bins);
  }
  return error_.empty() ? filter_->GetTable()
                              ->GetFieldData()
                              ->GetAbstractArray("device")
                              ->GetVariantValue(0)
                              .ToString()
                        : error_;
}

std::string RampFilter::updateUntilOnGpu(int maxUpdateCount) {
  filter_->SetHostMemoryLimit(1);  // An index would otherwise take over.
  std::string device = "cpu";
  for (int updateCount = 0; updateCount < maxUpdateCount && device == "cpu"; ++updateCount) {
    device = update();
    while (getProcessSession().devices.isWarmingUp()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
  return device;
}

std::int64_t RampFilter::uploadedBytes() const {
  return filter_->GetTable()
      ->GetFieldData()
      ->GetArray("uploaded_bytes")
      ->GetVariantValue(0)
      .ToLongLong();
}

void RampFilter::recordError(vtkObject* /*caller*/, unsigned long /*event*/, void* text) {
  EXPECT_EQ(error_, "") << "A second error";
  error_ = static_cast<const char*>(text);
}

GlObjects countGlObjects() {
  // Object names are allocated in increasing order, so a new name bounds the search.
  unsigned buffer = 0;
  callGl("glGenBuffers", 1, &buffer);
  callGl("glDeleteBuffers", 1, &buffer);
  const auto shader = callGl<unsigned>("glCreateShader", kGlComputeShader);
  callGl("glDeleteShader", shader);

  GlObjects objects;
  for (unsigned name = 1; name < buffer + shader + 4096; ++name) {
    objects.count +=
        callGl<unsigned char>("glIsProgram", name) + callGl<unsigned char>("glIsShader", name);
    if (callGl<unsigned char>("glIsBuffer", name) != 0) {
      std::int64_t bytes = 0;
      callGl("glGetNamedBufferParameteri64v", name, kGlBufferSize, &bytes);
      ++objects.count;
      objects.bufferBytes += bytes;
    }
  }
  return objects;
}

}  // namespace gpuhist::test
