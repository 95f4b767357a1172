<IntVectorProperty name="CenterBinsAroundMinAndMax" command="SetCenterBinsAroundMinAndMax"
    number_of_elements="1" default_values="0" panel_visibility="advanced">
  <BooleanDomain name="bool"/>
  <Hints>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Binning" values="2 3 4" inverse="1"/>
  </Hints>
  <Documentation>
    Centre the first bin on the minimum of the range and the last bin on the maximum.
  </Documentation>
</IntVectorProperty>
<IntVectorProperty name="CalculateAverages" command="SetCalculateAverages" number_of_elements="1"
    default_values="0" panel_visibility="advanced">
  <BooleanDomain name="bool"/>
  <Documentation>
    Add the per-bin total and average of every other numeric array to the table.
  </Documentation>
</IntVectorProperty>
<IntVectorProperty name="Accumulation" command="SetAccumulation" number_of_elements="1"
    default_values="0" panel_visibility="advanced">
  <EnumerationDomain name="enum">
    <Entry value="0" text="None"/>
    <Entry value="1" text="Ascending"/>
    <Entry value="2" text="Descending"/>
  </EnumerationDomain>
  <Documentation>
    Add the column bin_accumulation, which holds the cumulative count or weight, starting from the
    first bin (Ascending) or the last bin (Descending). With Normalize or Density, it holds the
    cumulative fraction.
  </Documentation>
</IntVectorProperty>
