<IntVectorProperty name="Device" command="SetDevice" number_of_elements="1" default_values="0"
    panel_visibility="advanced">
  <EnumerationDomain name="enum">
    <Entry value="0" text="Auto"/>
    <Entry value="1" text="OpenGL"/>
    <Entry value="2" text="CPU"/>
  </EnumerationDomain>
  <Documentation>
    Select the device that runs the filter. The result is identical on every device. Auto starts
    on the CPU, and moves repeated updates to the GPU if that is faster. OpenGL
    reports an error if compute shaders are unavailable.
  </Documentation>
</IntVectorProperty>
<IntVectorProperty name="DeviceMemoryLimit" label="Device Memory Limit"
    command="SetDeviceMemoryLimit" number_of_elements="1" default_values="0"
    panel_visibility="advanced">
  <IntRangeDomain name="range" min="0"/>
  <Hints>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Device" value="2" inverse="1"/>
    <NoDefault/>
  </Hints>
  <Documentation>
    Set the maximum amount of GPU memory to use, in MiB. A value of 0 selects the limit
    automatically. Larger inputs are processed in chunks.
  </Documentation>
</IntVectorProperty>
<IntVectorProperty name="HostMemoryLimit" label="Host Memory Limit"
    command="SetHostMemoryLimit" number_of_elements="1" default_values="0"
    panel_visibility="advanced">
  <IntRangeDomain name="range" min="0"/>
  <Hints>
    <NoDefault/>
  </Hints>
  <Documentation>
    Set the maximum amount of main memory for sorted indexes and cached results, in MiB. A value of
    0 selects a third of the available memory. An input whose index does not fit is scanned.
  </Documentation>
</IntVectorProperty>
<PropertyGroup label="Device">
  <Property name="Device"/>
  <Property name="DeviceMemoryLimit"/>
  <Property name="HostMemoryLimit"/>
</PropertyGroup>
