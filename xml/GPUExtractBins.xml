<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="GPUExtractBins" class="vtkGPUExtractBins" label="GPU Extract Bins">
      <Documentation short_help="Extract the points, cells or rows in the selected bins.">
        Extracts exactly the points, cells or rows that a GPU Histogram or a GPU Joint Histogram
        counted in the specified bins. Select bars or heat-map cells to specify the bins.
      </Documentation>
      @Input@
      <InputProperty name="Histogram" command="SetInputConnection" port_index="1">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataObject"/>
        </DataTypeDomain>
        <Hints>
          <Optional/>
        </Hints>
        <Documentation>
          Select the GPU Histogram or GPU Joint Histogram that defines the bins.
        </Documentation>
      </InputProperty>
      <IntVectorProperty name="Bins" command="AddBin" clean_command="ClearBins" repeat_command="1"
          number_of_elements="0" number_of_elements_per_command="1">
        <IntRangeDomain name="range" min="0" max="16777215"/>
        <Hints>
          <NoDefault/>
        </Hints>
        <Documentation>
          Specify the bins to extract, as row indices of the histogram's table. Selecting bars or
          heat-map cells fills this list.
        </Documentation>
      </IntVectorProperty>
      <!-- A button requires a command. A client-side observer copies the selection. -->
      <Property name="UseSelectedBins" command="GetMTime" panel_widget="command_button">
        <Documentation>
          Replace the list of bins with the currently selected bars or heat-map cells.
        </Documentation>
      </Property>
      <!-- The Properties panel displays no label for a list, except that of its group. -->
      <PropertyGroup label="Bins">
        <Property name="Bins"/>
        <Property name="UseSelectedBins"/>
      </PropertyGroup>
      @Device@
      <Hints>
        <ShowInMenu category="GPU Histogram"/>
        <View type="RenderView"/>
        <PipelineIcon name="GEOMETRY"/>
        <InitializationHelper class="vtkSMGPUInitializationHelper"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
