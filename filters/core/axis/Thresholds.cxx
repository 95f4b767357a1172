#include "core/axis/Thresholds.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "core/numeric/ExactValue.h"

namespace gpuhist {
namespace {

template <class T>
constexpr OrderedKey kMaxKey = std::numeric_limits<UnsignedOfSameSize<T>>::max();

template <class T>
std::optional<OrderedKey> getNextKey(std::optional<OrderedKey> key) {
  return key && *key < kMaxKey<T> ? std::optional<OrderedKey>(*key + 1) : std::nullopt;
}

/// Returns the minimum key of `T` whose value is at least `edge`, if one exists.
template <class T>
std::optional<OrderedKey> findLowerBoundKey(double edge) {
  if constexpr (std::is_floating_point_v<T>) {
    const T nearest = static_cast<T>(edge) + T{0};
    const UnsignedOfSameSize<T> key = encodeKey(nearest) + (nearest < edge ? 1 : 0);
    return key - (key == encodeKey(T{0}) ? 1 : 0);  // -0 has the lower key of the two zeros.
  } else {
    const auto lowest = static_cast<double>(std::numeric_limits<T>::lowest());
    const auto highest = static_cast<double>(std::numeric_limits<T>::max());
    const double integer = std::max(std::ceil(edge), lowest);
    // For 64 bits, `highest` has already been rounded up to the first value out of range.
    if (integer >= highest + 1) {
      return std::nullopt;
    }
    return encodeKey(static_cast<T>(integer));
  }
}

template <class T>
bool isValueOf(std::optional<OrderedKey> key, ExactValue number) {
  const ExactValue keyValue = ExactValue::fromKey(getValueType<T>(), key.value_or(0));
  return key && keyValue.below == number.below && keyValue.excess == number.excess;
}

template <class T>
std::optional<OrderedKey> findLowerBoundKey(ExactValue edge) {
  const std::optional<OrderedKey> key = findLowerBoundKey<T>(edge.below);
  if (key && isWideInteger(getValueType<T>()) && isValueOf<T>(key, {edge.below})) {
    return *key + static_cast<OrderedKey>(edge.excess);
  }
  return findLowerBoundKey<T>(edge.roundUpToDouble());
}

/// Returns the minimum key of `T` whose value is greater than `edge`, if one exists.
template <class T>
std::optional<OrderedKey> findUpperBoundKey(ExactValue edge) {
  if constexpr (std::is_floating_point_v<T>) {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    return edge.below == kInfinity ? getNextKey<T>(findLowerBoundKey<T>(kInfinity))
                                   : findLowerBoundKey<T>(std::nextafter(edge.below, kInfinity));
  } else {
    const std::optional<OrderedKey> key = findLowerBoundKey<T>(edge);
    return isValueOf<T>(key, edge) ? getNextKey<T>(key) : key;
  }
}

template <class T>
void setThresholds(const EdgeKeys& edgeKeys, BinLocator& locator) {
  const bool sameKeys = edgeKeys.type == locator.type && edgeKeys.type != ValueType::Float64;
  const auto convertEdge = [&](OrderedKey edge) {
    return sameKeys ? edge : findLowerBoundKey<T>(ExactValue::fromKey(edgeKeys.type, edge));
  };
  const OrderedKey upper = edgeKeys.keys.back();
  const std::optional<OrderedKey> low = convertEdge(edgeKeys.keys.front());
  std::optional<OrderedKey> end = convertEdge(upper);
  if (edgeKeys.includesUpper) {
    end = sameKeys ? getNextKey<T>(upper)
                   : findUpperBoundKey<T>(ExactValue::fromKey(edgeKeys.type, upper));
  }
  if (!low || end == OrderedKey{0}) {
    locator.outside =
        low ? BinLocator::OutOfRangeMode::AllOver : BinLocator::OutOfRangeMode::AllUnder;
    return;
  }
  locator.lowKey = *low;
  locator.highKey = end ? *end - 1 : kMaxKey<T>;

  const auto reachableEnd =
      std::partition_point(edgeKeys.keys.begin(), edgeKeys.keys.end() - 1, [&](OrderedKey edge) {
        const std::optional<OrderedKey> key = convertEdge(edge);
        return key && *key <= locator.highKey;
      });
  const std::size_t count = reachableEnd - edgeKeys.keys.begin();
  const OrderedKey* keys = edgeKeys.keys.data();
  if (edgeKeys.type == ValueType::Float64) {
    locator.thresholds = tabulate(count, [keys](std::size_t bin) {
      return *findLowerBoundKey<T>(decodeKey<double>(keys[bin]));
    });
  } else {
    locator.thresholds = tabulate(count, [&](std::size_t bin) { return *convertEdge(keys[bin]); });
  }
}

}  // namespace

BinLocator computeThresholds(const EdgeKeys& edgeKeys, ValueType type) {
  BinLocator locator;
  locator.type = type;
  locator.binCount = edgeKeys.binCount();
  visitType(type, [&](auto zero) { setThresholds<decltype(zero)>(edgeKeys, locator); });
  if (locator.thresholds.empty()) {
    locator.thresholds.push_back(locator.lowKey);
  }
  return locator;
}

}  // namespace gpuhist
