#include "adapters/array/IdList.h"

#include <vtkIdTypeArray.h>

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <vector>

#include "adapters/array/ArrayColumns.h"
#include "adapters/array/OutputArrays.h"
#include "core/base/ParallelFor.h"
#include "core/base/Prefetch.h"

namespace gpuhist {
namespace {

constexpr std::uint64_t kGrain = 1 << 14;

/// If `Bytes` is a compile-time constant, each memcpy compiles to one or two instructions.
template <class Bytes>
void gather(const IdList& ids, vtkAbstractArray* input, Bytes bytes, vtkAbstractArray* output) {
  constexpr std::uint64_t kPrefetchDistance = 64;
  const void* values = input->GetVoidPointer(0);
  auto* to = static_cast<char*>(output->GetVoidPointer(0));
  parallelFor(ids.size(), kGrain, [&](std::uint64_t index, std::uint64_t end) {
    // Local copies cannot alias the stores.
    const std::int64_t* idData = ids.begin();
    const auto* from = static_cast<const char*>(values);
    for (char* out = to + index * bytes; index < end; ++index, out += bytes) {
      prefetchLine<CacheLevel::L2>(from +
                                   idData[std::min(index + kPrefetchDistance, end - 1)] * bytes);
      std::memcpy(out, from + idData[index] * bytes, bytes);
    }
  });
}

template <int kTupleSize, int... kOtherTupleSizes>
void gatherContiguous(const IdList& ids, vtkAbstractArray* input, vtkAbstractArray* output) {
  if (const int bytes = input->GetDataTypeSize() * input->GetNumberOfComponents();
      bytes == kTupleSize) {
    gather(ids, input, std::integral_constant<int, kTupleSize>(), output);
  } else if constexpr (sizeof...(kOtherTupleSizes) > 0) {
    gatherContiguous<kOtherTupleSizes...>(ids, input, output);
  } else {
    gather(ids, input, bytes, output);
  }
}

void gatherComponents(const IdList& ids, vtkDataArray& input, vtkAbstractArray* output) {
  const std::vector<ColumnPtr> components = makeComponentColumns(input);
  const int bytes = input.GetDataTypeSize();
  auto* to = static_cast<char*>(output->GetVoidPointer(0));
  parallelFor(ids.size(), kGrain, [&](std::uint64_t index, std::uint64_t end) {
    for (char* out = to + index * components.size() * bytes; index < end; ++index) {
      for (const ColumnPtr& component : components) {
        component->copy(ids[index], 1, out);
        out += bytes;
      }
    }
  });
}

}  // namespace

vtkSmartPointer<vtkAbstractArray> IdList::asArray(const char* name) const {
  static_assert(sizeof(vtkIdType) == sizeof(std::int64_t));
  auto array = vtkSmartPointer<vtkIdTypeArray>::New();
  array->SetName(name);
  setSharedBuffer(array, begin_, size(), owner_);
  return array;
}

vtkSmartPointer<vtkIdList> IdList::asList() const {
  auto list = vtkSmartPointer<vtkIdList>::New();
  list->SetNumberOfIds(size());
  std::copy(begin(), end(), list->begin());
  return list;
}

vtkSmartPointer<vtkAbstractArray> IdList::gatherTuples(vtkAbstractArray* input) const {
  auto output = vtk::TakeSmartPointer(isContiguousNumeric(input)
                                          ? input->NewInstance()
                                          : vtkAbstractArray::CreateArray(input->GetDataType()));
  output->SetName(input->GetName());
  output->SetNumberOfComponents(input->GetNumberOfComponents());
  output->CopyComponentNames(input);
  allocateTuples(output, size());
  auto* dataArray = vtkDataArray::FastDownCast(input);
  if (isContiguousNumeric(input)) {
    gatherContiguous<1, 2, 4, 8, 12, 24>(*this, input, output);
  } else if (dataArray != nullptr && supportsConcurrentReads(*dataArray)) {
    gatherComponents(*this, *dataArray, output);
  } else {
    input->GetTuples(asList(), output);
  }
  return output;
}

}  // namespace gpuhist
