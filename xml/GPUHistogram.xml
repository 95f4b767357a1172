<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="GPUHistogram" class="vtkGPUHistogram" label="GPU Histogram">
      <Documentation short_help="Compute an exact histogram on the GPU.">
        Computes a histogram of array values or positions, with optional weights, per-bin statistics
        and percentiles. The result is exact, and is identical on every device and for any number of
        ranks.
      </Documentation>
      @Input@
      @Axis@
      @Positions@
      @Weights@
      @OutputOptions@
      @SingleAxis@
      <DoubleVectorProperty name="Percentiles" command="AddPercentile" clean_command="ClearPercentiles"
          repeat_command="1" number_of_elements="0" number_of_elements_per_command="1"
          panel_visibility="advanced">
        <Documentation>
          Specify the percentiles to compute, from 0 to 100. They are exact, use all finite values
          and their weights, and are stored in the field data array "percentiles".
        </Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Percentiles">
        <Property name="Percentiles"/>
      </PropertyGroup>
      @AllTimeSteps@
      @Device@
      <Hints>
        <ShowInMenu category="GPU Histogram"/>
        <View type="XYBarChartView" port="0"/>
        <Representation view="XYBarChartView" type="GPUBarRepresentation"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
