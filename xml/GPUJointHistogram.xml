<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="GPUJointHistogram" class="vtkGPUJointHistogram" label="GPU Joint Histogram">
      <Documentation short_help="Compute an exact histogram over two or three axes.">
        Computes a joint histogram of two or three arrays or coordinates, each with its own scale,
        and displays it as a heat map or a volume.
      </Documentation>
      <OutputPort name="Table" index="0"/>
      <OutputPort name="Grid" index="1"/>
      @Input@
      <IntVectorProperty name="Dimensions" command="SetDimensions" number_of_elements="1"
          default_values="2">
        <IntRangeDomain name="range" min="2" max="3"/>
        <Hints>
          <NoDefault/>
        </Hints>
        <Documentation>Set the number of axes: 2 for a heat map, or 3 for a volume.</Documentation>
      </IntVectorProperty>
      @XAxis@
      @YAxis@
      @ZAxis@
      @Positions@
      @Weights@
      @OutputOptions@
      @AllTimeSteps@
      @Device@
      <Hints>
        <ShowInMenu category="GPU Histogram"/>
        @GridHints@
        <InitializationHelper class="vtkSMGPUInitializationHelper"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
