#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "vtkGPUFilter.h"

class vtkTable;

#ifndef __VTK_WRAP__
namespace gpuhist {
enum class HistogramKind;
struct InputSelection;
class PropertySet;
}  // namespace gpuhist
#endif

/// Declares the accessors of the property `name` of the engine.
#define vtkGPUPropertyMacro(name, type) \
  vtkGPUSettingMacro(name, type, this->AccessProperty<type>(#name))

// NOLINTBEGIN(bugprone-macro-parentheses): `type` is a template argument.
/// Like vtkGPUPropertyMacro for a list.
#define vtkGPUListPropertyMacro(name, item, type) \
  vtkGPUListMacro(name, item, type, this->AccessProperty<std::vector<type>>(#name))
// NOLINTEND(bugprone-macro-parentheses)

/// Like vtkGPUPropertyMacro for a bool, and also declares nameOn() and nameOff().
#define vtkGPUBooleanMacro(name)   \
  vtkGPUPropertyMacro(name, bool); \
  void name##On() {                \
    this->Set##name(true);         \
  }                                \
  void name##Off() {               \
    this->Set##name(false);        \
  }

/// Like vtkGPUPropertyMacro for a pair of a lower and an upper bound.
#define vtkGPURangeMacro(name)                                                            \
  void Set##name(double low, double high) {                                               \
    this->UpdateSetting(this->AccessProperty<std::array<double, 2>>(#name), {low, high}); \
  }                                                                                       \
  void Set##name(const double range[2]) {                                                 \
    this->Set##name(range[0], range[1]);                                                  \
  }                                                                                       \
  const double* Get##name() const VTK_SIZEHINT(2) {                                       \
    return this->AccessProperty<std::array<double, 2>>(#name).data();                     \
  }

/// Declares the accessors of a property that selects an array by association and name. ParaView
/// calls the setter with five arguments.
#define vtkGPUArrayMacro(name, arrayIndex)                            \
  void Set##name(int association, const char* array) {                \
    this->SelectArray(arrayIndex, association, array);                \
  }                                                                   \
  void Set##name(int, int, int, int association, const char* array) { \
    this->SelectArray(arrayIndex, association, array);                \
  }                                                                   \
  int Get##name##Association() const {                                \
    return this->Arrays[arrayIndex].Association;                      \
  }                                                                   \
  std::string Get##name##Name() const {                               \
    return this->Arrays[arrayIndex].Name;                             \
  }

/// Declares the accessors of the properties of one axis, except its array. Each name starts with
/// `prefix`.
///
/// - Component: the component index, or -1 or the component count for the magnitude. Ignored for
///   single-component arrays. Default: 0.
/// - Source: the array, or a coordinate or the radius relative to Origin. Default: SOURCE_ARRAY.
/// - Scale: the transform under which the bins are uniform. Default: SCALE_LINEAR.
/// - LinearThreshold: the positive t of SCALE_SYMLOG, sign(v) * log10(1 + abs(v) / t). Default: 1.
/// - Binning: the rule that determines the edges; one of Binnings. Default: BINNING_COUNT.
/// - BinCount: the number of bins, at least 1, for BINNING_COUNT and BINNING_EQUAL_POPULATION.
///   Default: 10, or 64 in vtkGPUJointHistogram.
/// - BinWidth: the width in scale units for BINNING_WIDTH. Default: 1.
/// - BinEdges: two or more strictly increasing edges for BINNING_EDGES. The first and the last
///   may be infinite. Default: empty.
/// - UseCustomBinRanges: whether CustomBinRanges is the range of the axis. Default: off.
/// - CustomBinRanges: finite lower and upper bounds, positive for SCALE_LOG. Default: 0, 100.
/// - PercentileRange: the unweighted percentiles that bound the axis without a custom range.
///   Default: 0, 100, which are the minimum and the maximum finite value.
#define vtkGPUAxisMacro(prefix)                                       \
  vtkGPUPropertyMacro(prefix##Component, int);                        \
  vtkGPUPropertyMacro(prefix##Source, int);                           \
  vtkGPUPropertyMacro(prefix##Scale, int);                            \
  vtkGPUPropertyMacro(prefix##LinearThreshold, double);               \
  vtkGPUPropertyMacro(prefix##Binning, int);                          \
  vtkGPUPropertyMacro(prefix##BinCount, int);                         \
  vtkGPUPropertyMacro(prefix##BinWidth, double);                      \
  vtkGPUListPropertyMacro(prefix##BinEdges, prefix##BinEdge, double); \
  vtkGPUBooleanMacro(prefix##UseCustomBinRanges);                     \
  vtkGPURangeMacro(prefix##CustomBinRanges);                          \
  vtkGPURangeMacro(prefix##PercentileRange)

/// Base class of the filters that compute histograms.
///
/// An array is selected by an association (vtkDataObject::FieldAssociations) and a name, through
/// its own setter or through SetInputArrayToProcess() with one of ArraySlots as the index.
/// Properties are validated during the update, and only if they apply.
class VTKGPUHISTOGRAMFILTERS_EXPORT vtkGPUBinningFilter : public vtkGPUFilter {
public:
  vtkTypeMacro(vtkGPUBinningFilter, vtkGPUFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  /// Array indices for SetInputArrayToProcess().
  enum ArraySlots { X_ARRAY, Y_ARRAY, Z_ARRAY, WEIGHT_ARRAY, MASK_ARRAY, NUMBER_OF_ARRAYS };
  /// What an axis bins: an array, or a coordinate or the distance relative to Origin.
  enum Sources { SOURCE_ARRAY, SOURCE_X, SOURCE_Y, SOURCE_Z, SOURCE_RADIUS };
  /// Whether positions are those of the points or of the cell centers.
  enum Positions { POSITION_AUTO, POSITION_POINTS, POSITION_CELLS };
  /// Bins are uniform in scale units: v, log10(v) or sign(v) * log10(1 + abs(v) / LinearThreshold).
  enum Scales { SCALE_LINEAR, SCALE_LOG, SCALE_SYMLOG };
  /// Rules that determine the bin edges of an axis.
  enum Binnings {
    BINNING_COUNT,              ///< BinCount uniform bins.
    BINNING_WIDTH,              ///< Bins of BinWidth, starting at the lower bound.
    BINNING_EDGES,              ///< The edges in BinEdges.
    BINNING_INTEGERS,           ///< One bin centered on each integer.
    BINNING_EQUAL_POPULATION,   ///< BinCount bins between evenly spaced, unweighted percentiles.
    BINNING_AUTO,               ///< NumPy's "auto" bin count.
    BINNING_FREEDMAN_DIACONIS,  ///< NumPy's "fd" bin count, at most 4096.
    BINNING_STURGES,            ///< NumPy's "sturges" bin count.
    BINNING_SCOTT               ///< NumPy's "scott" bin count, at most 4096.
  };

  /// The point from which positions are measured. Default: 0, 0, 0.
  void SetOrigin(double x, double y, double z) {
    this->UpdateSetting(this->AccessProperty<std::array<double, 3>>("Origin"), {x, y, z});
  }
  void SetOrigin(const double origin[3]) { this->SetOrigin(origin[0], origin[1], origin[2]); }
  const double* GetOrigin() const VTK_SIZEHINT(3) {
    return this->AccessProperty<std::array<double, 3>>("Origin").data();
  }
  /// One of Positions. POSITION_AUTO uses the association of the other selected arrays, or the
  /// points if there are none. Default: POSITION_AUTO.
  vtkGPUPropertyMacro(PositionOf, int);
  /// Whether the last bin includes its upper edge. If off, a value on that edge is overflow.
  /// Applies only to a custom range or BINNING_EDGES. Default: on.
  vtkGPUBooleanMacro(IncludeUpperBound);
  /// Whether underflow and overflow are counted in the first and the last bin. Default: off.
  vtkGPUBooleanMacro(ClampOutliers);
  /// Whether each bin's value is divided by the total of all bins. Default: off.
  vtkGPUBooleanMacro(Normalize);
  /// Whether each bin's value is its fraction of the total, divided by its width, area or volume in
  /// data units. Overrides Normalize. Default: off.
  vtkGPUBooleanMacro(Density);
  /// A single-component array whose value each tuple adds to its bin instead of 1. It must have the
  /// association of the axes. The names "" and "None" select no array. Default: none.
  vtkGPUArrayMacro(WeightArray, WEIGHT_ARRAY);
  /// A single-component array; tuples at which it is zero are skipped. It must have the association
  /// of the axes. The names "" and "None" select no array. Default: none.
  vtkGPUArrayMacro(MaskArray, MASK_ARRAY);
  /// Whether the weight is multiplied by the cell's volume, area or length. Each cell's size is
  /// divided equally among its points. Cells below the input's highest dimension are skipped.
  /// Default: off.
  vtkGPUBooleanMacro(WeightByCellSize);
  /// Names of the arrays whose total, average, standard deviation, minimum and maximum are computed
  /// for each bin. Default: empty.
  vtkGPUListPropertyMacro(StatisticArrays, StatisticArray, std::string);
  /// Whether the table has the columns "bin_lower" and "bin_upper". Default: off.
  vtkGPUBooleanMacro(IncludeEdges);
  /// Whether an update over all time steps reuses results and device buffers of the previous update
  /// while the upstream pipeline is unmodified. Rewritten files may then go undetected. Default:
  /// off.
  vtkGPUBooleanMacro(CacheTimeSteps);

  /// Returns output 0, which has one row per bin. With several ranks, only rank 0 has rows.
  vtkTable* GetTable();

  void Modified() override;

protected:
  ~vtkGPUBinningFilter() override;

  int FillOutputPortInformation(int port, vtkInformation* info) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputs,
                         vtkInformationVector* outputs) override;
  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) override;

  void SelectArray(int arrayIndex, int association, const char* name);

#ifndef __VTK_WRAP__
  struct ArraySetting {
    int Association = 0;
    std::string Name;
    /// The attribute type, if one other than the scalars was given instead of a name.
    std::string Attribute;
  };

  explicit vtkGPUBinningFilter(gpuhist::HistogramKind kind);

  void Execute(gpuhist::FilterUpdate& update) override;
  /// Returns a reference to the value of a property. Defined for the types of
  /// gpuhist::PropertyValue.
  template <class T>
  T& AccessProperty(const char* name) const;

  std::array<ArraySetting, NUMBER_OF_ARRAYS> Arrays;
#endif

private:
  bool ConsumeArraysToProcess();
  bool ReadsAllTimeSteps() const;
#ifndef __VTK_WRAP__
  gpuhist::InputSelection MakeInputSelection() const;

  std::unique_ptr<gpuhist::PropertySet> Properties;
#endif
};
