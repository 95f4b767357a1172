#include "core/axis/KeyInterval.h"

#include <algorithm>

namespace gpuhist {
namespace {

/// The key of +0 in a floating-point type. The key of -0 is one less.
OrderedKey getPositiveZeroKey(ValueType type) {
  return OrderedKey{1} << (8 * getValueSize(type) - 1);
}

/// Appends strictly increasing lower bounds within an interval, and replaces +0 by -0.
class LowerBoundAppender {
public:
  LowerBoundAppender(const KeyInterval& span, ValueType type, PooledVector<OrderedKey>& keys)
      : keys_(keys), maxKey_(span.maximum), zero_(isFloat(type) ? getPositiveZeroKey(type) : 0) {
    keys_.push_back(span.minimum);
  }

  void add(OrderedKey key) {
    key -= zero_ != 0 && key == zero_ ? 1 : 0;
    if (key > keys_.back() && key <= maxKey_) {
      keys_.push_back(key);
    }
  }

private:
  PooledVector<OrderedKey>& keys_;
  OrderedKey maxKey_;
  OrderedKey zero_;
};

template <class T>
void addUniformValues(const KeyInterval& span, int intervalCount, LowerBoundAppender& lowerBounds) {
  const double halfLow = decodeKey<T>(span.minimum) / 2.0;
  const double halfStep = (decodeKey<T>(span.maximum) / 2.0 - halfLow) / intervalCount;
  for (int index = 1; index < intervalCount; ++index) {
    lowerBounds.add(encodeKey(static_cast<T>(2 * (halfLow + halfStep * index))));
  }
}

}  // namespace

KeyInterval KeyInterval::includeSignedZeros(ValueType type) const {
  if (!isFloat(type)) {
    return *this;
  }
  const OrderedKey zero = getPositiveZeroKey(type);
  return {minimum == zero ? zero - 1 : minimum, maximum == zero - 1 ? zero : maximum};
}

bool KeyInterval::isSingleValue(ValueType type) const {
  return minimum == maximum ||
         (isFloat(type) && maximum == getPositiveZeroKey(type) && minimum == maximum - 1);
}

void KeyInterval::splitByValue(ValueType type, std::size_t intervalCount,
                               PooledVector<OrderedKey>& lowerBounds) const {
  LowerBoundAppender appender(*this, type, lowerBounds);
  const OrderedKey step = (maximum - minimum) / intervalCount + 1;
  if (step == 1 || !isFloat(type)) {
    for (OrderedKey index = 1; index <= (maximum - minimum) / step; ++index) {
      appender.add(minimum + index * step);
    }
  } else if (type == ValueType::Float32) {
    addUniformValues<float>(*this, static_cast<int>(intervalCount), appender);
  } else {
    addUniformValues<double>(*this, static_cast<int>(intervalCount), appender);
  }
}

void KeyInterval::splitByKey(ValueType type, std::size_t intervalCount,
                             PooledVector<OrderedKey>& lowerBounds) const {
  LowerBoundAppender appender(*this, type, lowerBounds);
  const OrderedKey zero = getPositiveZeroKey(type);
  bool isZeroPending = isFloat(type) && minimum < zero && zero <= maximum;
  const auto addZeroBefore = [&](OrderedKey key) {
    if (isZeroPending && key >= zero) {
      appender.add(zero);
      appender.add(zero + 1);
      isZeroPending = false;
    }
  };
  appender.add(minimum + 1);
  const OrderedKey step = (maximum - minimum) / intervalCount + 1;
  for (OrderedKey index = 1; index <= (maximum - minimum) / step; ++index) {
    addZeroBefore(minimum + index * step);
    appender.add(minimum + index * step);
  }
  addZeroBefore(maximum);
}

}  // namespace gpuhist
