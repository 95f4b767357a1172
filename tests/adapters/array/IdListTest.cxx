#include "adapters/array/IdList.h"

#include <gtest/gtest.h>
#include <vtkBitArray.h>
#include <vtkDoubleArray.h>
#include <vtkFloatArray.h>
#include <vtkIdTypeArray.h>
#include <vtkNew.h>
#include <vtkSOADataArrayTemplate.h>
#include <vtkShortArray.h>
#include <vtkUnsignedCharArray.h>

#include <vector>

namespace gpuhist {
namespace {

const std::vector<std::int64_t> kSelectedIds{0, 3, 4};

void expectGatheredTuples(vtkDataArray* input, int components) {
  SCOPED_TRACE(testing::Message() << input->GetClassName() << " of " << components);
  input->SetName("v");
  input->SetNumberOfComponents(components);
  input->SetNumberOfTuples(5);
  for (int value = 0; value < 5 * components; ++value) {
    input->SetComponent(value / components, value % components, value * value % 7);
  }
  const auto gathered = IdList::fromVector(kSelectedIds).gatherTuples(input);
  auto* output = vtkDataArray::FastDownCast(gathered);
  EXPECT_STREQ(output->GetName(), "v");
  EXPECT_EQ(output->GetDataType(), input->GetDataType());
  ASSERT_EQ(output->GetNumberOfValues(), 3 * components);
  for (int value = 0; value < 3 * components; ++value) {
    EXPECT_EQ(output->GetComponent(value / components, value % components),
              input->GetComponent(kSelectedIds[value / components], value % components));
  }
  EXPECT_EQ(IdList().gatherTuples(input)->GetNumberOfTuples(), 0);
}

TEST(IdListTest, GathersTuplesOfEveryLayoutAndSize) {
  for (const int components : {1, 2, 3}) {
    expectGatheredTuples(vtkNew<vtkUnsignedCharArray>(), components);
    expectGatheredTuples(vtkNew<vtkShortArray>(), components);
    expectGatheredTuples(vtkNew<vtkFloatArray>(), components);
    expectGatheredTuples(vtkNew<vtkDoubleArray>(), components);
    expectGatheredTuples(vtkNew<vtkSOADataArrayTemplate<float>>(), components);
    expectGatheredTuples(vtkNew<vtkBitArray>(), components);
  }
}

TEST(IdListTest, ConvertsToAResizableArrayThatOutlivesTheList) {
  vtkNew<vtkIdTypeArray> copy;
  copy->ShallowCopy(vtkDataArray::FastDownCast(IdList::fromVector(kSelectedIds).asArray("ids")));
  copy->InsertNextValue(9);
  EXPECT_EQ(std::vector(copy->GetPointer(0), copy->GetPointer(4)),
            (std::vector<vtkIdType>{0, 3, 4, 9}));
}

}  // namespace
}  // namespace gpuhist
