<IntVectorProperty name="@prefix@Source" command="Set@prefix@Source" number_of_elements="1"
    default_values="0">
  <EnumerationDomain name="enum">
    <Entry value="0" text="Array"/>
    <Entry value="1" text="X"/>
    <Entry value="2" text="Y"/>
    <Entry value="3" text="Z"/>
    <Entry value="4" text="Radius"/>
  </EnumerationDomain>
  <Hints>
    @when_used@
  </Hints>
  <Documentation>
    Select the quantity to bin: an array, one coordinate of the position, or the radius. Coordinates
    and radii are measured from Origin.
  </Documentation>
</IntVectorProperty>
<!-- The association 00 is POINTS. It differs as text from 0, so ParaView detects a constructor's
     ["POINTS", ""] as a modification and does not replace it with the domain's default. -->
<StringVectorProperty name="@array@" command="Set@array@" number_of_elements="5"
    element_types="0 0 0 0 2" default_values=";;;00;" default_values_delimiter=";">
  <GPUArrayListDomain name="array_list" attribute_type="Scalars" input_domain_name="input_array"
      data_type="VTK_DATA_ARRAY">
    <RequiredProperties>
      <Property function="Input" name="Input"/>
    </RequiredProperties>
  </GPUArrayListDomain>
  <Hints>
    @when_used@
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="@prefix@Source" value="0"/>
  </Hints>
  <Documentation>Select the array to bin. An empty name selects the active scalars.</Documentation>
</StringVectorProperty>
<IntVectorProperty name="@prefix@Component" command="Set@prefix@Component" number_of_elements="1"
    default_values="0">
  <NumberOfComponentsDomain name="comps" enable_magnitude="1">
    <RequiredProperties>
      <Property function="Input" name="Input"/>
      <Property function="ArraySelection" name="@array@"/>
    </RequiredProperties>
  </NumberOfComponentsDomain>
  <Hints>
    @when_used@
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="@prefix@Source" value="0"/>
    <NoDefault/>
  </Hints>
  <Documentation>
    Select the component to bin. A value of -1, or the number of components, selects the magnitude.
    This is ignored for an array with one component.
  </Documentation>
</IntVectorProperty>
<IntVectorProperty name="@prefix@Scale" command="Set@prefix@Scale" number_of_elements="1"
    default_values="0">
  <EnumerationDomain name="enum">
    <Entry value="0" text="Linear"/>
    <Entry value="1" text="Log"/>
    <Entry value="2" text="Symlog"/>
  </EnumerationDomain>
  <Hints>
    @when_used@
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="@prefix@Binning" value="3" inverse="1"/>
  </Hints>
  <Documentation>
    Select the scale on which the bins have equal width. On a log scale, zero and negative values
    count as underflow. Symlog is logarithmic for large values of either sign, and linear near zero.
    With explicit bin edges, the scale affects only how the axis is drawn.
  </Documentation>
</IntVectorProperty>
<DoubleVectorProperty name="@prefix@LinearThreshold" command="Set@prefix@LinearThreshold"
    number_of_elements="1" default_values="1">
  <Hints>
    @when_used@
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="@prefix@Scale" value="2"/>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="@prefix@Binning" value="3" inverse="1"/>
  </Hints>
  <Documentation>
    Set the magnitude below which the symlog scale is approximately linear. It must be positive.
  </Documentation>
</DoubleVectorProperty>
<IntVectorProperty name="@prefix@Binning" command="Set@prefix@Binning" number_of_elements="1"
    default_values="0">
  <EnumerationDomain name="enum">
    <Entry value="0" text="Count"/>
    <Entry value="1" text="Width"/>
    <Entry value="2" text="Edges"/>
    <Entry value="3" text="Integers"/>
    <Entry value="4" text="Equal Population"/>
    <Entry value="5" text="Auto"/>
    <Entry value="6" text="Freedman-Diaconis"/>
    <Entry value="7" text="Sturges"/>
    <Entry value="8" text="Scott"/>
  </EnumerationDomain>
  <Hints>
    @when_used@
  </Hints>
  <Documentation>
    Select how the bins are defined. Count, Width and Edges use the bin count, width or edges that
    you specify. Integers creates one bin per integer. Equal Population creates bins with equal
    sample counts. The other choices are NumPy's rules, of which Auto combines Freedman-Diaconis and
    Sturges. For integer arrays, these rules give each bin a whole number of integers.
  </Documentation>
</IntVectorProperty>
<IntVectorProperty name="@prefix@BinCount" command="Set@prefix@BinCount" number_of_elements="1"
    default_values="@bin_count@">
  <IntRangeDomain name="range" min="1" max="256"/>
  <Hints>
    @when_used@
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="@prefix@Binning" values="0 4"/>
    <NoDefault/>
  </Hints>
  <Documentation>
    Set the number of bins. Type a number to exceed the range of the slider. The limit is 16,777,216
    bins in total.
  </Documentation>
</IntVectorProperty>
<DoubleVectorProperty name="@prefix@BinWidth" command="Set@prefix@BinWidth" number_of_elements="1"
    default_values="1">
  <Hints>
    @when_used@
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="@prefix@Binning" value="1"/>
  </Hints>
  <Documentation>
    Set the width of a bin, in the units of the scale. On a log scale, the unit is one decade.
  </Documentation>
</DoubleVectorProperty>
<GPUEdgesProperty name="@prefix@BinEdges" command="Add@prefix@BinEdge"
    clean_command="Clear@prefix@BinEdges" repeat_command="1" number_of_elements="0"
    number_of_elements_per_command="1" si_class="vtkSIDoubleVectorProperty">
  <Hints>
    @when_used@
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="@prefix@Binning" value="2"/>
  </Hints>
  <Documentation>
    Specify at least two bin edges, in strictly increasing order. The first may be -inf and the last
    may be inf.
  </Documentation>
</GPUEdgesProperty>
<IntVectorProperty name="@prefix@UseCustomBinRanges" command="Set@prefix@UseCustomBinRanges"
    number_of_elements="1" default_values="0">
  <BooleanDomain name="bool"/>
  <Hints>
    @when_used@
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="@prefix@Binning" value="2" inverse="1"/>
  </Hints>
  <Documentation>Use a custom range for the bins instead of the range of the data.</Documentation>
</IntVectorProperty>
<DoubleVectorProperty name="@prefix@CustomBinRanges" command="Set@prefix@CustomBinRanges"
    number_of_elements="2" default_values="none">
  <GPUArrayRangeDomain name="scalar_range" initial_values="0 100">
    <RequiredProperties>
      <Property function="Input" name="Input"/>
      <Property function="ArraySelection" name="@array@"/>
    </RequiredProperties>
  </GPUArrayRangeDomain>
  <Hints>
    @when_used@
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="@prefix@Binning" value="2" inverse="1"/>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="@prefix@UseCustomBinRanges" value="1"/>
  </Hints>
  <Documentation>Set the minimum and the maximum of the custom range.</Documentation>
</DoubleVectorProperty>
<DoubleVectorProperty name="@prefix@PercentileRange" command="Set@prefix@PercentileRange"
    number_of_elements="2" default_values="0 100" panel_visibility="advanced">
  <Hints>
    @when_used@
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="@prefix@Binning" value="2" inverse="1"/>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="@prefix@UseCustomBinRanges" value="0"/>
  </Hints>
  <Documentation>
    Set the range of the bins as two unweighted percentiles of the data. 0 is the minimum finite
    value and 100 is the maximum finite value.
  </Documentation>
</DoubleVectorProperty>
<PropertyGroup label="@title@">
  <Property name="@prefix@Source"/>
  <Property name="@array@"/>
  <Property name="@prefix@Component"/>
  <Property name="@prefix@Scale"/>
  <Property name="@prefix@LinearThreshold"/>
  <Property name="@prefix@Binning"/>
  <Property name="@prefix@BinCount"/>
  <Property name="@prefix@BinWidth"/>
  <Property name="@prefix@BinEdges"/>
  <Property name="@prefix@UseCustomBinRanges"/>
  <Property name="@prefix@CustomBinRanges"/>
  <Property name="@prefix@PercentileRange"/>
</PropertyGroup>
