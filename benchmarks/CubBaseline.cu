#include "CubBaseline.h"

#include <cub/device/device_histogram.cuh>
#include <memory>
#include <numeric>
#include <stdexcept>

namespace gpuhist::bench {
namespace {

void checkCudaStatus(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(cudaGetErrorString(status));
  }
}

template <class T>
std::shared_ptr<T> allocateOnDevice(std::size_t count) {
  T* memory = nullptr;
  checkCudaStatus(cudaMalloc(&memory, count * sizeof(T)));
  return {memory, cudaFree};
}

}  // namespace

BenchmarkCase makeCubCase(const std::vector<float>& values, int binCount) {
  const auto samples = allocateOnDevice<float>(values.size());
  checkCudaStatus(
      cudaMemcpy(samples.get(), values.data(), values.size() * sizeof(float), cudaMemcpyDefault));
  const auto bins = allocateOnDevice<unsigned>(binCount);
  unsigned* pinned = nullptr;
  checkCudaStatus(cudaMallocHost(&pinned, binCount * sizeof(unsigned)));
  const std::shared_ptr<unsigned> counts(pinned, cudaFreeHost);

  const int count = static_cast<int>(values.size());
  const auto histogram = [=](void* scratch, std::size_t bytes) {
    checkCudaStatus(cub::DeviceHistogram::HistogramEven(scratch, bytes, samples.get(), bins.get(),
                                                        binCount + 1, 0.0F, 1.0F, count));
    return bytes;
  };
  const std::size_t scratchBytes = histogram(nullptr, 0);
  const auto scratch = allocateOnDevice<char>(scratchBytes + 1);
  return {[=] {
            histogram(scratch.get(), scratchBytes);
            checkCudaStatus(cudaMemcpy(counts.get(), bins.get(), binCount * sizeof(unsigned),
                                       cudaMemcpyDefault));
          },
          [=] { return std::accumulate(counts.get(), counts.get() + binCount, 0LL) == count; }};
}

}  // namespace gpuhist::bench
