#include "capi/StridedColumn.h"

#include <bit>
#include <cstring>
#include <format>
#include <ranges>

#include "core/base/Errors.h"
#include "core/base/OrderedKey.h"

namespace gpuhist {
namespace {

/// The limit of the exact sums.
constexpr double kMaxSize = 0x1p40;

struct Dimension {
  std::int64_t size;
  std::int64_t stride;
};

/// Returns at least one dimension, starting with the fastest. Adjacent ones are merged if possible.
std::vector<Dimension> mergeDimensions(std::span<const std::int64_t> shape,
                                       std::span<const std::int64_t> strides) {
  std::vector<Dimension> dimensions{{1, 0}};
  for (const auto [size, stride] : std::views::zip(shape, strides) | std::views::reverse) {
    Dimension& last = dimensions.back();
    if (last.size == 1) {
      last = {size, stride};
    } else if (size == 1 || stride == last.size * last.stride) {
      last.size *= size;
    } else {
      dimensions.push_back({size, stride});
    }
  }
  return dimensions;
}

template <class Word>
void copyWords(const std::byte* data, const std::vector<Dimension>& dimensions, bool isByteSwapped,
               std::int64_t first, std::int64_t count, Word* out) {
  const auto [rowSize, stride] = dimensions.front();
  for (std::int64_t offset = 0; offset < count;) {
    const std::byte* source = data;
    for (std::int64_t index = first + offset; const Dimension& dimension : dimensions) {
      source += index % dimension.size * dimension.stride;
      index /= dimension.size;
    }
    const std::int64_t length = std::min(count - offset, rowSize - (first + offset) % rowSize);
    for (std::int64_t i = 0; i < length; ++i) {
      std::memcpy(out + offset + i, source + i * stride, sizeof(Word));
    }
    offset += length;
  }
  if (isByteSwapped) {
    std::transform(out, out + count, out, [](Word word) { return std::byteswap(word); });
  }
}

}  // namespace

ColumnPtr makeStridedColumn(ValueType type, const void* data, bool isByteSwapped,
                            std::span<const std::int64_t> shape,
                            std::span<const std::int64_t> strides) {
  double product = 1;
  for (const std::int64_t size : shape) {
    product *= static_cast<double>(size);
    if (size < 0 || product > kMaxSize) {
      throw InvalidArgumentError(
          std::format("shape contains {}, but its product must be in [0, 2^40].", size));
    }
  }
  const auto size = static_cast<std::uint64_t>(product);
  if (size > 0 && data == nullptr) {
    throw InvalidArgumentError(std::format("data is null, but the array has {} values.", size));
  }
  const std::vector<Dimension> dimensions = mergeDimensions(shape, strides);
  const std::int64_t stride = dimensions.front().stride;
  const auto valueSize = static_cast<std::int64_t>(getValueSize(type));
  if (dimensions.size() == 1 && !isByteSwapped && stride > 0 && stride % valueSize == 0 &&
      reinterpret_cast<std::uintptr_t>(data) % valueSize == 0) {
    return makeMemoryColumn(type, data, size, stride / valueSize);
  }
  return visitType(type, [&](auto zero) {
    return makeGeneratedColumn(type, size, [=](std::uint64_t first, std::size_t count, void* out) {
      copyWords(static_cast<const std::byte*>(data), dimensions, isByteSwapped,
                static_cast<std::int64_t>(first), static_cast<std::int64_t>(count),
                static_cast<UnsignedOfSameSize<decltype(zero)>*>(out));
    });
  });
}

}  // namespace gpuhist
