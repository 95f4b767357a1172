#include "adapters/array/ArrayColumns.h"

#include <gmock/gmock.h>
#include <vtkBitArray.h>
#include <vtkNew.h>
#include <vtkSOADataArrayTemplate.h>
#include <vtkUnsignedLongLongArray.h>

#include <limits>

#include "adapters/Inputs.h"

#if __has_include(<vtkAffineArray.h>)
#include <vtkAffineArray.h>
#endif

namespace gpuhist {
namespace {

using testing::ElementsAre;

/// Simulates an array type that is readable only through virtual methods.
class OpaqueArray final : public vtkUnsignedLongLongArray {
public:
  OpaqueArray() { InitializeObjectBase(); }

  // NOLINTNEXTLINE(bugprone-parent-virtual-call): reports the generic array type.
  int GetArrayType() const override { return vtkDataArray::GetArrayType(); }
  bool HasStandardMemoryLayout() const override { return false; }
  void* GetVoidPointer(vtkIdType /*index*/) override {
    ADD_FAILURE() << "Unexpected call to GetVoidPointer, which copies the array.";
    return nullptr;
  }
};

/// Reads component 1 of tuples 1 and 2 through `buildInputColumns`.
template <class T>
std::vector<T> readComponent(vtkDataArray* array) {
  array->SetName("v");
  vtkNew<vtkDataObject> input;
  input->GetFieldData()->AddArray(array);
  InputSelection selection = makeSelection("v", vtkDataObject::FIELD);
  selection.axes[0].component = 1;
  const ColumnPtr column = buildAxisColumn(input, selection);
  EXPECT_EQ(column->type(), getValueType<T>());
  std::vector<T> values(2);
  column->copy(1, values.size(), values.data());
  return values;
}

template <class T>
void fillWithLimits(vtkDataArray& array) {
  array.SetNumberOfComponents(2);
  array.SetNumberOfTuples(3);
  array.Fill(7);
  array.SetVariantValue(3, std::numeric_limits<T>::lowest());
  array.SetVariantValue(5, std::numeric_limits<T>::max());
}

template <class T>
class ArrayValueTypeTest : public testing::Test {};
using Types = testing::Types<char, signed char, unsigned char, short, unsigned short, int, unsigned,
                             long, unsigned long, long long, unsigned long long, float, double>;
TYPED_TEST_SUITE(ArrayValueTypeTest, Types, );

TYPED_TEST(ArrayValueTypeTest, PreservesMinAndMaxInAosAndSoaLayouts) {
  using Limits = std::numeric_limits<TypeParam>;
  vtkNew<vtkAOSDataArrayTemplate<TypeParam>> aosArray;
  vtkNew<vtkSOADataArrayTemplate<TypeParam>> soaArray;
  for (vtkDataArray* array : std::initializer_list<vtkDataArray*>{aosArray, soaArray}) {
    fillWithLimits<TypeParam>(*array);
    EXPECT_EQ(readComponent<TypeParam>(array), (std::vector{Limits::lowest(), Limits::max()}));
  }
}

TEST(ArrayColumnsTest, ReadsAContiguousArrayWithoutCopying) {
  const auto array = makeDoubleArray("v", {1, 2, 3});
  double scratch = 0;
  EXPECT_EQ(makeComponentColumn(*array, 0)->read(1, 1, &scratch), array->GetPointer(1));
}

TEST(ArrayColumnsTest, ReadsExternalSoaBuffersWithoutCopying) {
  std::array<float, 3> x{1, 2, 3};
  std::array<float, 3> y{4, 5, 6};
  vtkNew<vtkSOADataArrayTemplate<float>> array;
  array->SetNumberOfComponents(2);
  array->SetArray(0, x.data(), 3, true, true);
  array->SetArray(1, y.data(), 3, true, true);
  EXPECT_THAT(readComponent<float>(array), ElementsAre(5, 6));
  float scratch = 0;
  EXPECT_EQ(makeComponentColumn(*array, 1)->read(2, 1, &scratch), &y[2]);
}

TEST(ArrayColumnsTest, ReadsUnknownArrayTypesLosslessly) {
  const auto array = vtk::TakeSmartPointer(new OpaqueArray);
  fillWithLimits<unsigned long long>(*array);
  EXPECT_THAT(readComponent<std::uint64_t>(array), ElementsAre(0, UINT64_MAX));
}

#if __has_include(<vtkAffineArray.h>)
TEST(ArrayColumnsTest, ReadsImplicitArrays) {
  constexpr long long kBase = -(1LL << 60);
  vtkNew<vtkAffineArray<long long>> array;
  array->ConstructBackend(1, kBase);
  array->SetNumberOfComponents(2);
  array->SetNumberOfTuples(3);
  EXPECT_THAT(readComponent<std::int64_t>(array), ElementsAre(kBase + 3, kBase + 5));
}
#endif

TEST(ArrayColumnsTest, ReadsBitArrays) {
  vtkNew<vtkBitArray> array;
  array->SetNumberOfComponents(2);
  for (const int bit : {0, 0, 0, 1, 1, 0}) {
    array->InsertNextValue(bit);
  }
  EXPECT_THAT(readComponent<std::uint8_t>(array), ElementsAre(1, 0));
}

TEST(ArrayColumnsTest, RoundsInt64ValuesOnlyForSums) {
  const auto input = makePointRow({1});
  vtkNew<vtkAOSDataArrayTemplate<long long>> big;
  big->SetName("big");
  big->InsertNextValue((1LL << 53) + 1);
  input->GetPointData()->AddArray(big);
  InputSelection selection = makeSelection("big");
  selection.weight.name = "big";
  selection.statisticArrays = {"big"};
  const ColumnBatch batch =
      buildInputColumns(getObjectCache(), input, selection, nullptr).batches.at(0);
  EXPECT_EQ(batch.tuples.axes[0]->type(), ValueType::Int64);
  EXPECT_EQ(batch.tuples.weight->type(), ValueType::Float64);
  EXPECT_EQ(batch.statistics.at(0).components.at(0), batch.tuples.weight);
}

}  // namespace
}  // namespace gpuhist
