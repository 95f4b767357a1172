#include "adapters/array/OutputArrays.h"

#include <map>
#include <mutex>
#include <new>
#include <utility>

#include "core/base/HugePages.h"

namespace gpuhist {
namespace {

/// Maps the address of each buffer that VTK references to its owner. Shallow copies share a buffer
/// and may outlive the array, and VTK passes only the address to the free function.
struct BufferOwnerRegistry {
  std::mutex mutex;
  std::map<void*, std::shared_ptr<void>> owners;
};

BufferOwnerRegistry& getRegistry() {
  // Never destroyed: arrays may be freed during static destruction.
  static auto* registry = new BufferOwnerRegistry;
  return *registry;
}

}  // namespace

bool isContiguousNumeric(vtkAbstractArray* array) {
  return array->IsNumeric() != 0 && array->HasStandardMemoryLayout() &&
         array->GetDataType() != VTK_BIT;
}

void setSharedBuffer(vtkAbstractArray* array, void* values, std::size_t count,
                     std::shared_ptr<void> owner) {
  if (count == 0) {
    return;
  }
  array->SetVoidArray(values, static_cast<vtkIdType>(count), /*save=*/1);
  const std::lock_guard lock(getRegistry().mutex);
  getRegistry().owners.emplace(values, std::move(owner));
  array->SetArrayFreeFunction([](void* buffer) {
    const std::lock_guard releaseLock(getRegistry().mutex);
    getRegistry().owners.erase(buffer);
  });
}

void allocateTuples(vtkAbstractArray* array, vtkIdType tupleCount) {
  const vtkIdType count = tupleCount * array->GetNumberOfComponents();
  // For the arrays of small blocks, registering a buffer is slower than VTK's own allocation.
  constexpr vtkIdType kMinSharedValueCount = 1 << 14;
  if (count >= kMinSharedValueCount && isContiguousNumeric(array)) {
    const auto bytes = std::make_shared<PooledVector<std::byte>>(
        allocateLargeVector<std::byte>(count * array->GetDataTypeSize()));
    setSharedBuffer(array, bytes->data(), count, bytes);
  } else if (!array->SetNumberOfValues(count)) {
    throw std::bad_alloc();
  }
}

}  // namespace gpuhist
