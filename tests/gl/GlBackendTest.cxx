// Caching, compilation and error handling of the GL back end. The engine tests cover its results.

#include "gl/pass/GlBackend.h"

#include <GL/glcorearb.h>
#include <gmock/gmock.h>

#include <cstring>
#include <limits>
#include <optional>
#include <utility>

#include "core/base/Errors.h"
#include "gl/PrivateContext.h"
#include "gl/Reference.h"
#include "gl/context/GlFunctions.h"
#include "gl/device/DeviceResources.h"
#include "gl/kernel/ProgramBinaries.h"
#include "support/TestDevice.h"

namespace gpuhist::gl {
namespace {

constexpr std::uint32_t kBinCount = 100;
constexpr std::size_t kValueCount = 3000001;
constexpr std::uint64_t kValueBytes = 4 * kValueCount;

/// Wraps the test context to simulate a maximum buffer size and context loss.
class FaultInjectingContext : public Context {
public:
  static inline GLsizeiptr maxBufferSize = 0;
  bool isLost = false;
  bool isEntered = false;

  FaultInjectingContext() { maxBufferSize = std::numeric_limits<GLsizeiptr>::max(); }

  void enter() override {
    if (isLost) {
      throw DeviceError("The context is lost.");
    }
    test::getContext().enter();
    isEntered = true;
  }

  void leave() noexcept override {
    test::getContext().leave();
    isEntered = false;
  }

  Function function(const char* name) override {
    if (std::strcmp(name, "glBufferData") == 0) {
      return reinterpret_cast<Function>(&bufferData);
    }
    return std::strcmp(name, "glGetError") == 0 ? reinterpret_cast<Function>(&getError)
                                                : test::getContext().function(name);
  }

private:
  static inline bool isOutOfMemory = false;

  static void bufferData(GLenum target, GLsizeiptr size, const void* data, GLenum usage) {
    isOutOfMemory = size > maxBufferSize;
    if (!isOutOfMemory) {
      reinterpret_cast<PFNGLBUFFERDATAPROC>(test::getContext().function("glBufferData"))(
          target, size, data, usage);
    }
  }

  static GLenum getError() {
    return std::exchange(isOutOfMemory, false)
               ? GL_OUT_OF_MEMORY
               : reinterpret_cast<PFNGLGETERRORPROC>(test::getContext().function("glGetError"))();
  }
};

class GlBackendTest : public testing::Test {
protected:
  FaultInjectingContext context;
  Device device{context};
  std::vector<float> values = test::generateMixedValues(kValueCount, kBinCount);
  ColumnPtr column = makeOwningColumn(values);

  /// Runs a bin pass, checks the counts, and returns the number of uploaded bytes.
  std::uint64_t bin(const ColumnPtr& axis, std::uint64_t memoryLimit = 0,
                    const ProgressCallback& progress = {}, std::uint32_t binCount = kBinCount) {
    GlBackend backend(device, memoryLimit);
    const EdgeKeys edgeKeys = EdgeKeys::fromEdges(test::makeUnitEdges(binCount), true);
    const BinAccumulators bins = backend.bin({{{{axis}, {}, {}}, {&edgeKeys}}, nullptr}, progress);
    const PooledVector<std::int64_t>& counts = bins.sums.at(0).digits;
    EXPECT_TRUE(std::vector(counts.begin(), counts.end()) ==
                test::computeReferenceCounts(values, binCount));
    return backend.uploadedBytes();
  }

  void reportProgressAfterEachChunk() {
    device.limits().progressInterval = {};
    device.limits().maxDispatchTuples = 1U << 19;
  }
};

TEST_F(GlBackendTest, KeepsAColumnResidentUntilItIsDestroyed) {
  EXPECT_EQ(bin(column), kValueBytes);
  EXPECT_EQ(bin(column), 0);
  device.releaseExpired();
  EXPECT_GE(device.residentBytes(), kValueBytes);
  column = makeOwningColumn(values);
  device.releaseExpired();
  EXPECT_EQ(device.residentBytes(), 0);
  EXPECT_EQ(bin(column), kValueBytes);
}

TEST_F(GlBackendTest, ReusesTheBufferOfADestroyedColumn) {
  bin(column);
  const std::uint64_t bytes = device.residentBytes();
  values.assign(kValueCount, 7);
  column = makeOwningColumn(values);
  FaultInjectingContext::maxBufferSize = kValueBytes / 2;
  EXPECT_EQ(bin(column), kValueBytes);
  EXPECT_EQ(bin(column), 0);
  EXPECT_EQ(device.residentBytes(), bytes);

  values.resize(1000);
  column = makeOwningColumn(values);
  bin(column);
  EXPECT_EQ(device.residentBytes(), 4000);
}

TEST_F(GlBackendTest, EvictsTheLeastRecentlyUsedColumn) {
  const std::uint64_t limit = 5 * kValueBytes / 2;
  const ColumnPtr second = makeOwningColumn(values);
  const ColumnPtr third = makeOwningColumn(values);
  for (const ColumnPtr& current : {column, second, column, third}) {
    bin(current, limit);
    EXPECT_LE(device.residentBytes(), limit);
  }
  EXPECT_EQ(bin(column, limit), 0);
  EXPECT_EQ(bin(second, limit), kValueBytes);
}

TEST_F(GlBackendTest, StreamsAColumnThatExceedsTheMemoryLimit) {
  bin(column);
  FaultInjectingContext::maxBufferSize = 1U << 20;
  EXPECT_EQ(bin(column, 1U << 20), kValueBytes);
  EXPECT_EQ(device.residentBytes(), 0);
}

TEST_F(GlBackendTest, StreamsSmallerChunksWhenOutOfMemory) {
  device.limits().stagingBytes = 1U << 20;
  FaultInjectingContext::maxBufferSize = 2U << 20;
  EXPECT_EQ(bin(column), kValueBytes);
  FaultInjectingContext::maxBufferSize = 0;
  EXPECT_THROW(bin(column), DeviceError);
}

TEST_F(GlBackendTest, ABinCountChangeCompilesNoProgram) {
  bin(column);
  const std::size_t initialProgramCount = device.resources().kernels.size();
  for (const std::uint32_t binCount : {101, 256, 1000, 4096}) {
    bin(column, 0, {}, binCount);
  }
  EXPECT_EQ(device.resources().kernels.size(), initialProgramCount);
}

TEST_F(GlBackendTest, APassReportsThePrerequisitesThatAreNotAllowed) {
  GlBackend backend(device);
  const EdgeKeys edgeKeys = EdgeKeys::fromEdges(test::makeUnitEdges(10), true);
  const Pass pass{Pass::Operation::Bin, BinPass::makeCountPass({{column}, {}, {}}, edgeKeys)};
  EXPECT_TRUE(backend.tryRun(pass, {.compilation = true}, {}).error_or(Prerequisites{}).upload);
  EXPECT_TRUE(backend.tryRun(pass, {.upload = true}, {}).error_or(Prerequisites{}).compilation);
  EXPECT_EQ(device.resources().kernels.size(), 0);
  EXPECT_EQ(backend.uploadedBytes(), 0);
  backend.run(pass, {});
  EXPECT_TRUE(backend.tryRun(pass, {}, {}).has_value());
}

TEST_F(GlBackendTest, ADeviceLoadsTheProgramsThatAnotherHasSaved) {
  ProgramBinaries binaries;
  device.resources().binaryDestination = &binaries;
  const EdgeKeys edgeKeys = EdgeKeys::fromEdges(test::makeUnitEdges(10), true);
  const BinPass pass = BinPass::makeCountPass({{column}, {}, {}}, edgeKeys);
  const BinAccumulators expected = GlBackend(device).bin(pass, {});

  PrivateContext otherContext;
  Device other(otherContext);
  other.resources().binarySource = &binaries;
  const Device::Scope scope(other);
  GLint formatCount = 0;
  other.functions().GetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &formatCount);
  static int compilationCount = 0;
  static PFNGLCOMPILESHADERPROC compileShader = nullptr;
  compilationCount = 0;
  compileShader =
      std::exchange(const_cast<GlFunctions&>(other.functions()).CompileShader, [](GLuint shader) {
        ++compilationCount;
        compileShader(shader);
      });
  EXPECT_EQ(GlBackend(other).bin(pass, {}).sums.front().digits, expected.sums.front().digits);
  EXPECT_EQ(compilationCount, formatCount > 0 ? 0 : other.resources().kernels.size());
}

TEST_F(GlBackendTest, AnUploadInSlicesMakesTheColumnResident) {
  device.limits().maxDispatchTuples = 1U << 16;
  GlBackend backend(device);
  const Pass pass{Pass::Operation::Summarize, {{{{column}, {}, {}}, {}}, column}};
  for (std::uint64_t missing = kValueBytes; missing > 0;
       missing -= std::min<std::uint64_t>(missing, 4U << 16)) {
    ASSERT_EQ(backend.getResidency(pass).missingByteCount, missing);
    backend.upload(pass, [pollCount = 0]() mutable { return ++pollCount > 1; });
  }
  EXPECT_EQ(bin(column), 0);
}

TEST_F(GlBackendTest, ReducingLogarithmicBinsToOneCompilesNoProgram) {
  GlBackend backend(device);
  const TupleColumns tuples{{makeOwningColumn<float>({1, 20, 300})}, {}, {}};
  for (const std::vector<double>& edges :
       {std::vector<double>{1, 10, 100, 1e3, 1e4}, {1, 100, 1e4}, {1, 1e4}}) {
    const EdgeKeys edgeKeys = EdgeKeys::fromEdges(edges, true);
    EXPECT_EQ(backend.bin({{tuples, {&edgeKeys}}, nullptr}, {}).tupleCounts.binned, 3);
    EXPECT_EQ(device.resources().kernels.size(), 2) << "The count and clear kernels.";
  }
}

TEST_F(GlBackendTest, ResumesTheUploadAfterCancellation) {
  reportProgressAfterEachChunk();
  const auto cancelHalfway = [&](double fraction) {
    EXPECT_FALSE(context.isEntered);
    if (fraction > 0.5) {
      throw CancelledError();
    }
  };
  EXPECT_THROW(bin(column, 0, cancelHalfway), CancelledError);
  EXPECT_FALSE(context.isEntered);
  EXPECT_THAT(bin(column), testing::AllOf(testing::Gt(0), testing::Lt(kValueBytes / 2)));
}

TEST_F(GlBackendTest, SupportsANestedPassInAProgressCallback) {
  reportProgressAfterEachChunk();
  const ColumnPtr other = makeOwningColumn(values);
  bin(column, 0, [&](double) { bin(other, 2 * kValueBytes, {}, 777); });
}

TEST_F(GlBackendTest, ThrowsIfTheContextIsLostInAProgressCallback) {
  reportProgressAfterEachChunk();
  EXPECT_THROW(bin(column, 0, [&](double fraction) { context.isLost = fraction > 0.5; }),
               DeviceError);
  EXPECT_FALSE(context.isEntered);
}

TEST(GlBackendLimitsTest, SplitsBinsThatExceedAStorageBlock) {
  constexpr std::uint32_t kColumns = 70001;
  const std::vector<float> xs = test::generateMixedValues(50000, kColumns + 50);
  const std::vector<float> ys = test::generateMixedValues(50000, 3);
  const EdgeKeys columns = EdgeKeys::fromEdges(test::makeUnitEdges(kColumns), true);
  const EdgeKeys rows = EdgeKeys::fromEdges(test::makeUnitEdges(3), true);
  const ColumnPtr x = makeOwningColumn(xs);
  const BinMapping binning{{{x, makeOwningColumn(ys)}, {}, {}}, {&columns, &rows}, true};

  PooledVector<std::int64_t> counts(3 * kColumns, 0);
  PooledVector<OrderedKey> maximum(counts.size(), 0);
  std::vector<std::uint32_t> selectedBins;
  TupleIndices indices;
  for (std::size_t i = 0; i < xs.size(); ++i) {
    const auto bin =
        static_cast<std::uint32_t>(std::min<float>(xs[i], kColumns - 1) + kColumns * ys[i]);
    ++counts[bin];
    maximum[bin] = std::max<OrderedKey>(maximum[bin], encodeKey(xs[i]));
    if (bin % 3 == 0) {
      selectedBins.push_back(bin);
      indices.push_back(static_cast<std::int64_t>(i));
    }
  }
  GlBackend backend(test::getDevice("gl_tiny"));
  const BinAccumulators bins = backend.bin({binning, x, {SumTerm{}}, true}, {});
  EXPECT_TRUE(bins.sums.at(0).digits == counts);
  EXPECT_TRUE(bins.maximum == maximum);
  EXPECT_EQ(bins.tupleCounts.binned, xs.size());
  EXPECT_TRUE(backend.find(binning, selectedBins, {}) == indices);
}

}  // namespace
}  // namespace gpuhist::gl
