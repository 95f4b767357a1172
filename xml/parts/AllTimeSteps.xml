<IntVectorProperty name="AllTimeSteps" command="SetAllTimeSteps" number_of_elements="1"
    default_values="0">
  <BooleanDomain name="bool"/>
  <Documentation>
    Compute one histogram from the samples of all time steps. The time steps are read one at a time.
  </Documentation>
</IntVectorProperty>
<IntVectorProperty name="CacheTimeSteps" command="SetCacheTimeSteps" number_of_elements="1"
    default_values="0" panel_visibility="advanced">
  <BooleanDomain name="bool"/>
  <Hints>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="AllTimeSteps" value="1"/>
  </Hints>
  <Documentation>
    Cache the time steps and reuse them in later updates. If files change on disk, use Reload Files
    to read them again.
  </Documentation>
</IntVectorProperty>
