#include "core/column/Cache.h"

#include <gmock/gmock.h>

namespace gpuhist {
namespace {

using testing::Pointee;
using testing::UnorderedElementsAre;

struct NumberKey {
  using Value = int;
  int number;
  bool operator==(const NumberKey&) const = default;
};

struct DerivedKey {
  using Value = ColumnPtr;
  bool operator==(const DerivedKey&) const = default;
};

class CacheTest : public testing::Test {
protected:
  static ColumnPtr makeColumn() { return makeOwningColumn(std::vector{1.0}); }

  std::shared_ptr<int> insert(const ColumnIds& columns, int number, std::uint64_t byteCount = 0) {
    return cache.getOrCompute(columns, NumberKey{number}, [number] { return number; }, byteCount);
  }
  auto listValues(const ColumnIds& columns) {
    return cache.findAll<NumberKey>(columns, [](const NumberKey& /*key*/) { return true; });
  }

  Cache cache;
  ColumnPtr first = makeColumn();
  ColumnPtr second = makeColumn();
};

TEST_F(CacheTest, AnEntryIsIdentifiedByItsColumnsAndItsTypedKey) {
  insert({first, second}, 1);
  insert({first, ColumnPtr()}, 2);
  cache.getOrCompute({first, second}, DerivedKey{}, makeColumn);
  EXPECT_THAT(listValues({first, second}), UnorderedElementsAre(Pointee(1)));
  EXPECT_THAT(cache.find({first, ColumnPtr()}, NumberKey{2}), Pointee(2));
  EXPECT_EQ(cache.find({first, second}, NumberKey{2}), nullptr);
  EXPECT_EQ(cache.find({second, first}, NumberKey{1}), nullptr);
}

TEST_F(CacheTest, DestroyingAnyColumnReleasesTheEntryAndThoseOfDerivedColumns) {
  insert({*cache.getOrCompute({first, second}, DerivedKey{}, makeColumn)}, 1, 100);
  insert({first}, 2, 10);
  EXPECT_FALSE(cache.hasExpired());
  second.reset();
  EXPECT_TRUE(cache.hasExpired());
  cache.releaseExpired();
  EXPECT_EQ(cache.getByteCount(), 10);
}

TEST_F(CacheTest, ShrinkingEvictsTheLeastRecentlyUsedEntriesThatAreNotReferenced) {
  const std::shared_ptr<int> referenced = insert({first}, 1, 100);
  insert({first}, 2, 100);
  insert({second}, 3, 100);
  insert({first}, 2, 100);
  cache.shrinkTo(250);
  EXPECT_THAT(listValues({first}), UnorderedElementsAre(Pointee(1), Pointee(2)));
  EXPECT_EQ(cache.getByteCount(), 200);
}

TEST_F(CacheTest, AnExpiredValueOfTheSameSizeCanBeTakenOnce) {
  insert({first}, 1, 100);
  EXPECT_EQ(cache.takeExpired(NumberKey{1}, 100), nullptr);
  cache.expire(first);
  EXPECT_EQ(cache.find({first}, NumberKey{1}), nullptr);
  EXPECT_EQ(cache.takeExpired(NumberKey{1}, 99), nullptr);
  EXPECT_THAT(cache.takeExpired(NumberKey{1}, 100), Pointee(1));
  EXPECT_EQ(cache.getByteCount(), 0);
}

TEST_F(CacheTest, TheEntriesOfOneColumnAreBounded) {
  for (int number = 0; number < 1000; ++number) {
    insert({first}, number, 1);
    insert({first}, 0, 1);
  }
  EXPECT_LT(cache.getByteCount(), 100);
  EXPECT_THAT(cache.find({first}, NumberKey{999}), Pointee(999));
}

}  // namespace
}  // namespace gpuhist
