#include "core/engine/PropertySet.h"

#include <algorithm>
#include <format>
#include <functional>
#include <optional>
#include <type_traits>

#include "core/base/Errors.h"

namespace gpuhist {
namespace {

/// The name of each alternative of `PropertyValue`.
constexpr std::array<std::string_view, std::variant_size_v<PropertyValue>> kTypeNames{
    "bool", "int", "double", "double[2]", "double[3]", "list of double", "list of string"};

// Sets of `HistogramKind`s.
constexpr unsigned kSingle = 1U << std::to_underlying(HistogramKind::Single);
constexpr unsigned kOverTime = 1U << std::to_underlying(HistogramKind::OverTime);
constexpr unsigned kJoint = 1U << std::to_underlying(HistogramKind::Joint);
constexpr unsigned kOneAxis = kSingle | kOverTime;
constexpr unsigned kAllKinds = kOneAxis | kJoint;

struct PropertyDefinition {
  std::string_view name;
  PropertyValue defaultValue;
  unsigned kinds = kAllKinds;
  bool isPerAxis = false;
  /// Stores a value for the given axis. Null if the property is read only by name.
  std::function<void(const PropertyValue&, HistogramOptions&, std::size_t)> store = nullptr;
};

/// Defines a property for a member of `HistogramOptions` or `AxisOptions`. Without `defaultValue`,
/// the default is the member's initializer.
template <class Options, class Member>
PropertyDefinition bindOption(std::string_view name, Member Options::* member,
                              unsigned kinds = kAllKinds,
                              const std::optional<PropertyValue>& defaultValue = {}) {
  using Value = std::conditional_t<std::is_enum_v<Member> || std::is_same_v<Member, std::int64_t>,
                                   int, Member>;
  const auto store = [member](const PropertyValue& value, HistogramOptions& options,
                              [[maybe_unused]] std::size_t axis) {
    if constexpr (std::is_same_v<Options, AxisOptions>) {
      options.axes[axis].*member = static_cast<Member>(std::get<Value>(value));
    } else {
      options.*member = static_cast<Member>(std::get<Value>(value));
    }
  };
  static const Options kDefaults;
  return {name, defaultValue.value_or(static_cast<Value>(kDefaults.*member)), kinds,
          std::is_same_v<Options, AxisOptions>, store};
}

const std::vector<PropertyDefinition>& getDefinitions() {
  static const std::vector<PropertyDefinition> kDefinitions{
      {"Dimensions", 2, kJoint},
      bindOption("Scale", &AxisOptions::scale),
      bindOption("LinearThreshold", &AxisOptions::linearThreshold),
      bindOption("Binning", &AxisOptions::rule),
      bindOption("BinCount", &AxisOptions::binCount, kOneAxis),
      bindOption("BinCount", &AxisOptions::binCount, kJoint, 64),
      bindOption("BinWidth", &AxisOptions::binWidth),
      bindOption("BinEdges", &AxisOptions::binEdges),
      bindOption("UseCustomBinRanges", &AxisOptions::useCustomRange),
      bindOption("CustomBinRanges", &AxisOptions::customRange),
      bindOption("PercentileRange", &AxisOptions::percentileRange),
      bindOption("CenterBinsAroundMinAndMax", &AxisOptions::centerBins, kOneAxis),
      bindOption("IncludeUpperBound", &HistogramOptions::includeUpperBound),
      bindOption("ClampOutliers", &HistogramOptions::clampOutliers),
      bindOption("Normalize", &HistogramOptions::normalize),
      bindOption("Density", &HistogramOptions::density),
      bindOption("Accumulation", &HistogramOptions::accumulation, kOneAxis),
      bindOption("Percentiles", &HistogramOptions::percentiles, kSingle),
      bindOption("StatisticArrays", &HistogramOptions::statisticArrays),
      bindOption("IncludeEdges", &HistogramOptions::includeEdges),
      // These determine the columns and the steps that the adapter's `SampleSource` provides.
      {.name = "Source", .defaultValue = 0, .isPerAxis = true},
      {.name = "Component", .defaultValue = 0, .isPerAxis = true},
      {"Origin", std::array<double, 3>{}},
      {"PositionOf", 0},
      {"WeightByCellSize", false},
      {"CalculateAverages", false, kOneAxis},
      {"AllTimeSteps", false, kSingle | kJoint},
      {"CacheTimeSteps", false}};
  return kDefinitions;
}

std::vector<std::string> makeJointAxisPrefixes(std::size_t count) {
  std::vector<std::string> prefixes{"X", "Y", "Z"};
  while (prefixes.size() < count) {
    prefixes.push_back("Axis" + std::to_string(prefixes.size()));
  }
  return prefixes;
}

}  // namespace

PropertySet::PropertySet(HistogramKind kind, std::size_t maxJointAxisCount)
    : kind_(kind),
      axisPrefixes_(kind == HistogramKind::Joint ? makeJointAxisPrefixes(maxJointAxisCount)
                                                 : std::vector<std::string>(1)) {
  for (std::size_t index = 0; index < getDefinitions().size(); ++index) {
    const PropertyDefinition& definition = getDefinitions()[index];
    if ((definition.kinds & 1U << std::to_underlying(kind)) == 0) {
      continue;
    }
    for (std::size_t axis = 0; axis < (definition.isPerAxis ? axisPrefixes_.size() : 1); ++axis) {
      const std::string prefix = definition.isPerAxis ? axisPrefixes_[axis] : "";
      properties_.push_back(
          {prefix + std::string(definition.name), definition.defaultValue, index, axis});
    }
  }
}

const PropertyValue& PropertySet::findValue(std::string_view name,
                                            const PropertyValue& valueOfType) const {
  const auto property = std::ranges::find(properties_, name, &Property::name);
  if (property == properties_.end()) {
    throw InvalidArgumentError(std::format("{}: the histogram has no such property.", name));
  }
  if (property->value.index() != valueOfType.index()) {
    throw InvalidArgumentError(std::format("{}: the property has type {}, not {}.", name,
                                           kTypeNames[property->value.index()],
                                           kTypeNames[valueOfType.index()]));
  }
  return property->value;
}

std::size_t PropertySet::getAxisCount() const {
  if (kind_ != HistogramKind::Joint) {
    return 1;
  }
  const int count = at<int>("Dimensions");
  return count >= 2 && std::cmp_less_equal(count, axisPrefixes_.size()) ? count : 2;
}

HistogramOptions PropertySet::makeOptions() const {
  HistogramOptions options;
  options.axes.resize(getAxisCount());
  if (kind_ == HistogramKind::Joint &&
      std::cmp_not_equal(at<int>("Dimensions"), options.axes.size())) {
    throw InvalidArgumentError(
        std::format("Dimensions is {}, but must be 2 {} {}.", at<int>("Dimensions"),
                    axisPrefixes_.size() == 3 ? "or" : "to", axisPrefixes_.size()));
  }
  for (std::size_t axis = 0; axis < options.axes.size(); ++axis) {
    options.axes[axis].prefix = axisPrefixes_[axis];
  }
  for (const Property& property : properties_) {
    const auto& store = getDefinitions()[property.definitionIndex].store;
    if (store && property.axis < options.axes.size()) {
      store(property.value, options, property.axis);
    }
  }
  return options;
}

}  // namespace gpuhist
