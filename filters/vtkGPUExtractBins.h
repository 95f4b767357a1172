#pragma once

#include <vector>

#include "vtkGPUFilter.h"

/// Extracts the points, cells or rows that a histogram counted in selected bins, in input order and
/// with their original ids. Input 0 is the data, and input 1 is the histogram.
class VTKGPUHISTOGRAMFILTERS_EXPORT vtkGPUExtractBins : public vtkGPUFilter {
public:
  static vtkGPUExtractBins* New();
  vtkTypeMacro(vtkGPUExtractBins, vtkGPUFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  /// Sets input 1: an output of vtkGPUHistogram or vtkGPUJointHistogram, which may have been saved
  /// to a file and read again. An update without it is an error.
  void SetHistogramConnection(vtkAlgorithmOutput* histogram);
  void SetHistogramData(vtkDataObject* histogram);

  /// Row indices into the histogram's table, in any order. Default: empty.
  vtkGPUListMacro(Bins, Bin, vtkIdType, Bins);

protected:
  vtkGPUExtractBins();
  ~vtkGPUExtractBins() override = default;

  int FillInputPortInformation(int port, vtkInformation* info) override;
  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputs,
                        vtkInformationVector* outputs) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputs,
                         vtkInformationVector* outputs) override;
#ifndef __VTK_WRAP__
  void Execute(gpuhist::FilterUpdate& update) override;
#endif

private:
  std::vector<vtkIdType> Bins;
};
