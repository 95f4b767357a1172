#include "adapters/array/ArrayColumns.h"

#include <vtkAOSDataArrayTemplate.h>
#include <vtkBitArray.h>
#include <vtkDataArray.h>
#include <vtkSOADataArrayTemplate.h>
#include <vtkVariant.h>
#include <vtkVersionMacros.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <mutex>
#include <string_view>
#include <utility>

#include "core/base/Hash.h"
#include "core/base/IntegerMath.h"
#include "core/base/ParallelFor.h"

namespace gpuhist {
namespace {

/// Calls `function(T{})`, where `T` is the exact value type of the class of `array`.
template <class Function>
auto visitArrayType(vtkDataArray& array, Function function) {
  switch (array.GetDataType()) {
    vtkTemplateMacro(return function(VTK_TT{}));  // NOLINT(bugprone-branch-clone)
    default:
      return function(static_cast<unsigned char>(0));  // VTK_BIT.
  }
}

template <class T, class GetValueFunction>
ColumnPtr makeElementwiseColumn(vtkDataArray& array, GetValueFunction getValue) {
  return makeGeneratedColumn(
      getValueType<T>(), array.GetNumberOfTuples(),
      [getValue](std::uint64_t first, std::size_t count, void* out) {
        T* __restrict values = static_cast<T*>(out);
        for (std::size_t i = 0; i < count; ++i) {
          values[i] = getValue(static_cast<vtkIdType>(first) + static_cast<vtkIdType>(i));
        }
      });
}

/// One component of a structure-of-arrays (SOA) array. Before VTK 9.7, any reader can convert such
/// an array to interleaved storage, so the column retains no pointer to its values.
template <class T>
class SoaColumn final : public Column {
public:
  using Array = vtkSOADataArrayTemplate<T>;

  SoaColumn(Array& array, int component)
      : Column(getValueType<T>(), array.GetNumberOfTuples()),
        array_(array),
        component_(component) {}

  const void* read(std::uint64_t first, std::size_t count, void* scratch) const override {
    if (StorageTypeAccessor::isSoa(array_)) {
      return array_.GetComponentArrayPointer(component_) + first;
    }
    T* __restrict values = static_cast<T*>(scratch);
    const auto firstTuple = static_cast<vtkIdType>(first);
    for (vtkIdType i = 0; i < static_cast<vtkIdType>(count); ++i) {
      values[i] = array_.GetTypedComponent(firstTuple + i, component_);
    }
    return scratch;
  }

private:
  /// Reads the protected storage type, because the public API reports an error unless it is SOA.
  struct StorageTypeAccessor : Array {
    static bool isSoa([[maybe_unused]] Array& array) {
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 7, 0)
      return true;
#else
      return array.*(&StorageTypeAccessor::StorageType) == Array::SOA;
#endif
    }
  };

  Array& array_;
  int component_;
};

/// Serializes the reads of all arrays that are not thread-safe.
std::mutex readMutex;

template <class T>
ColumnPtr makeVirtualAccessColumn(vtkDataArray& array, int component) {
  ColumnPtr column = makeElementwiseColumn<T>(array, [&array, component](vtkIdType tuple) {
    // A double represents all values of the other types exactly.
    if constexpr (sizeof(T) == 8 && std::is_integral_v<T>) {
      const vtkVariant value =
          array.GetVariantValue(tuple * array.GetNumberOfComponents() + component);
      return std::is_signed_v<T> ? static_cast<T>(value.ToLongLong())
                                 : static_cast<T>(value.ToUnsignedLongLong());
    } else {
      return static_cast<T>(array.GetComponent(tuple, component));
    }
  });
  if (supportsConcurrentReads(array)) {
    return column;
  }
  return makeGeneratedColumn(column->type(), column->size(),
                             [column](std::uint64_t first, std::size_t count, void* out) {
                               const std::lock_guard lock(readMutex);
                               column->copy(first, count, out);
                             });
}

}  // namespace

bool supportsConcurrentReads(vtkDataArray& array) {
  const int arrayType = array.GetArrayType();
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 6, 0)
  return arrayType == VTK_SOA_DATA_ARRAY || arrayType >= VTK_IMPLICIT_ARRAY;
#else
  return arrayType == vtkAbstractArray::SoADataArrayTemplate ||
         arrayType == vtkAbstractArray::ImplicitArray;
#endif
}

ValueType getValueType(vtkDataArray& array) {
  return visitArrayType(array, [](auto zero) { return getValueType<decltype(zero)>(); });
}

ColumnPtr makeComponentColumn(vtkDataArray& array, int component) {
  const int componentCount = array.GetNumberOfComponents();
  if (array.GetDataType() == VTK_BIT) {
    return makeElementwiseColumn<std::uint8_t>(
        array, [&array, component, componentCount](vtkIdType tuple) {
          return static_cast<vtkBitArray&>(array).GetValue(tuple * componentCount + component);
        });
  }
  return visitArrayType(array, [&](auto zero) -> ColumnPtr {
    using T = decltype(zero);
    if (auto* aosArray = vtkAOSDataArrayTemplate<T>::FastDownCast(&array)) {
      return makeMemoryColumn(getValueType<T>(), aosArray->GetPointer(component),
                              array.GetNumberOfTuples(), componentCount);
    }
    if (auto* soaArray = vtkSOADataArrayTemplate<T>::FastDownCast(&array)) {
      return std::make_shared<SoaColumn<T>>(*soaArray, component);
    }
    return makeVirtualAccessColumn<T>(array, component);
  });
}

std::vector<ColumnPtr> makeComponentColumns(vtkDataArray& array) {
  std::vector<ColumnPtr> columns(array.GetNumberOfComponents());
  for (int i = 0; i < array.GetNumberOfComponents(); ++i) {
    columns[i] = makeComponentColumn(array, i);
  }
  return columns;
}

double readDouble(const Column& column, std::uint64_t index) {
  double value = 0;
  column.copyAsDoubles(index, 1, &value);
  return value;
}

std::uint64_t readValueBits(const Column& column, std::uint64_t index) {
  return visitType(column.type(), [&](auto value) {
    column.copy(index, 1, &value);
    if constexpr (std::is_integral_v<decltype(value)>) {
      return static_cast<std::uint64_t>(value);
    } else {
      return std::bit_cast<std::uint64_t>(static_cast<double>(value) + 0.0);
    }
  });
}

std::uint64_t hashArrayValues(std::uint64_t hash, vtkDataArray* array) {
  constexpr std::uint64_t kTilesPerTask = 64;
  for (int i = 0; array != nullptr && i < array->GetNumberOfComponents(); ++i) {
    const ColumnPtr column = makeComponentColumn(*array, i);
    std::atomic<std::uint64_t> sum{0};
    parallelFor(
        divideRoundingUp(column->size(), kTileSize), kTilesPerTask,
        [&](std::uint64_t begin, std::uint64_t end) {
          TileBuffer<double> scratch;
          forEachTile(begin * kTileSize, std::min(end * kTileSize, column->size()), [&](Tile tile) {
            const std::string_view bytes(
                static_cast<const char*>(column->read(tile.first, tile.count, scratch.data())),
                tile.count * getValueSize(column->type()));
            sum += combineHash(tile.first, std::hash<std::string_view>()(bytes));
          });
        });
    hash = combineHash(hash, sum);
  }
  return hash;
}

}  // namespace gpuhist
