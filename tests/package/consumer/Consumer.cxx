// Prints the counts of 0, 1, 2, 9 in two bins, from the installed VTK module.

#include <vtkFloatArray.h>
#include <vtkNew.h>
#include <vtkTable.h>

#include <iostream>

#include "vtkGPUHistogram.h"

int main() {
  vtkNew<vtkFloatArray> values;
  values->SetName("v");
  for (const float value : {0.0F, 1.0F, 2.0F, 9.0F}) {
    values->InsertNextValue(value);
  }
  vtkNew<vtkTable> table;
  table->AddColumn(values);

  vtkNew<vtkGPUHistogram> histogram;
  histogram->SetInputData(table);
  histogram->SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_ROWS, "v");
  histogram->SetBinCount(2);
  histogram->Update();
  vtkTable* bins = histogram->GetTable();
  std::cout << bins->GetValueByName(0, "bin_values") << ' '
            << bins->GetValueByName(1, "bin_values");
}
