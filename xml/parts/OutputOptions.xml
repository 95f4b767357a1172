<IntVectorProperty name="Normalize" command="SetNormalize" number_of_elements="1"
    default_values="0">
  <BooleanDomain name="bool"/>
  <Hints>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Density" value="0"/>
  </Hints>
  <Documentation>Divide the value of each bin by the total of all bins.</Documentation>
</IntVectorProperty>
<IntVectorProperty name="Density" command="SetDensity" number_of_elements="1" default_values="0">
  <BooleanDomain name="bool"/>
  <Documentation>
    Output a probability density: each bin's fraction of the total, divided by the bin's width, area
    or volume in data units.
  </Documentation>
</IntVectorProperty>
<IntVectorProperty name="IncludeUpperBound" command="SetIncludeUpperBound" number_of_elements="1"
    default_values="1" panel_visibility="advanced">
  <BooleanDomain name="bool"/>
  <Hints>
    <PropertyWidgetDecorator type="CompositeDecorator">
      <Expression type="or">@CustomRangeVisibility@</Expression>
    </PropertyWidgetDecorator>
  </Hints>
  <Documentation>
    Count a value that equals the last edge in the last bin. If this is off, such a value counts as
    overflow. This applies only to a custom range or explicit bin edges.
  </Documentation>
</IntVectorProperty>
<IntVectorProperty name="ClampOutliers" command="SetClampOutliers" number_of_elements="1"
    default_values="0" panel_visibility="advanced">
  <BooleanDomain name="bool"/>
  <Documentation>
    Count values outside the range in the first or last bin, instead of as underflow or overflow.
  </Documentation>
</IntVectorProperty>
<IntVectorProperty name="IncludeEdges" command="SetIncludeEdges" number_of_elements="1"
    default_values="0" panel_visibility="advanced">
  <BooleanDomain name="bool"/>
  <Documentation>
    Add the lower and the upper edge of each bin as columns of the table.
  </Documentation>
</IntVectorProperty>
<StringVectorProperty name="StatisticArrays" command="AddStatisticArray"
    clean_command="ClearStatisticArrays" repeat_command="1" number_of_elements="0"
    number_of_elements_per_command="1" panel_visibility="advanced">
  <GPUArrayListDomain name="array_list" input_domain_name="input_array" data_type="VTK_DATA_ARRAY">
    <RequiredProperties>
      <Property function="Input" name="Input"/>
    </RequiredProperties>
  </GPUArrayListDomain>
  <Hints>
    <NoDefault/>
  </Hints>
  <Documentation>
    Select the arrays whose total, average, standard deviation, minimum and maximum are computed for
    each bin.
  </Documentation>
</StringVectorProperty>
<PropertyGroup label="Output">
  <Property name="Normalize"/>
  <Property name="Density"/>
  <Property name="IncludeUpperBound"/>
  <Property name="ClampOutliers"/>
  <Property name="IncludeEdges"/>
  <Property name="StatisticArrays"/>
</PropertyGroup>
