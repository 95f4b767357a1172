#include <gmock/gmock.h>

#include "adapters/Inputs.h"

namespace gpuhist {
namespace {

TEST(BlockSelectionTest, ListsEachStatisticArrayOnceAndPrefersTheNamedOne) {
  const auto image = makePointRow({1, 2});
  image->GetPointData()->AddArray(makeDoubleArray("a", {3, 4}));
  InputSelection selection = makeSelection("v");
  selection.calculateAverages = true;
  selection.statisticArrays = {"w", "", "w"};
  const InputColumns columns = buildInputColumns(getObjectCache(), image, selection, nullptr);
  EXPECT_THAT(columns.batches.at(0).statistics,
              testing::ElementsAre(testing::FieldsAre("a", testing::SizeIs(1), false),
                                   testing::FieldsAre("w", testing::SizeIs(1), true)));
}

}  // namespace
}  // namespace gpuhist
