<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="GPUHistogramOverTime" class="vtkGPUHistogramOverTime" label="GPU Histogram Over Time">
      <Documentation short_help="Compute an exact histogram for each time step.">
        Computes one histogram per time step, with the same bin edges for all steps, and displays
        the result as a heat map of value against time. The time steps are read one at a time.
      </Documentation>
      <OutputPort name="Table" index="0"/>
      <OutputPort name="Grid" index="1"/>
      @Input@
      @Axis@
      @Positions@
      @Weights@
      @OutputOptions@
      @SingleAxis@
      <IntVectorProperty name="CacheTimeSteps" command="SetCacheTimeSteps" number_of_elements="1"
          default_values="0" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>
          Cache the time steps and reuse them in later updates. If files change on disk, use Reload
          Files to read them again.
        </Documentation>
      </IntVectorProperty>
      @Device@
      <Hints>
        <ShowInMenu category="GPU Histogram"/>
        @GridHints@
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
