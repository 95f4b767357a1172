<ServerManagerConfiguration>
  <ProxyGroup name="views">
    <GPUHeatMapViewProxy name="GPUHeatMapView" label="Heat Map View" class="vtkPVRenderView"
        base_proxygroup="views" base_proxyname="RenderView"
        processes="client|renderserver|dataserver">
      <Documentation>
        This render view has a white background and is the default view for the grid of a histogram.
      </Documentation>
      <!-- These properties override only the defaults of a render view. -->
      <IntVectorProperty name="UseColorPaletteForBackground" override="1"
          command="SetUseRenderViewSettingsForBackground" number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Use the background colour of the global colour palette.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Background" override="1" command="SetBackground"
          number_of_elements="3" default_values="1 1 1" panel_widget="color_selector">
        <DoubleRangeDomain name="range" min="0 0 0" max="1 1 1"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="enabled_state"
              property="UseColorPaletteForBackground" value="0"/>
        </Hints>
      </DoubleVectorProperty>
      <IntVectorProperty name="OrientationAxesVisibility" override="1"
          command="SetOrientationAxesVisibility" number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Show the axes that indicate the viewing direction.</Documentation>
      </IntVectorProperty>
      <!-- Not linked to the render view settings, because FXAA rounds the corners of the bins. -->
      <IntVectorProperty name="UseFXAA" override="1" command="SetUseFXAA" number_of_elements="1"
          default_values="0" panel_visibility="never">
        <BooleanDomain name="bool"/>
      </IntVectorProperty>
      <Hints>
        <InitializationHelper class="vtkSMGPUInitializationHelper"/>
      </Hints>
    </GPUHeatMapViewProxy>
  </ProxyGroup>

  <ProxyGroup name="representations">
    <GPUBarRepresentationProxy name="GPUBarRepresentation" class="vtkGPUBarRepresentation"
        base_proxygroup="representations" base_proxyname="XYBarChartRepresentation"
        processes="client|dataserver|renderserver" post_creation="SetChartTypeToBar">
      <Documentation>Displays a bar chart in which each bar spans its bin.</Documentation>
      <StringVectorProperty name="SeriesVisibility" override="1" command="SetSeriesVisibility"
          clean_command="ClearSeriesVisibilities" repeat_command="1" element_types="2 0"
          number_of_elements_per_command="2">
        <GPUSeriesDomain name="array_list" hide_partial_arrays="0" default_mode="visibility">
          @SeriesSource@
        </GPUSeriesDomain>
        <Hints>
          <SeriesEditor supports_reordering="1"/>
        </Hints>
        <Documentation>Select the columns to plot.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="SeriesColor" override="1" command="SetColor"
          clean_command="ClearColors" repeat_command="1" element_types="2 1 1 1"
          number_of_elements_per_command="4">
        <GPUSeriesDomain name="array_list" hide_partial_arrays="0" default_mode="color">
          @SeriesSource@
        </GPUSeriesDomain>
        <Documentation>Set the colour of each column.</Documentation>
      </StringVectorProperty>
      <!-- The values that the proxy last applied to the view, to detect the user's edits. -->
      <StringVectorProperty name="StyledAxisTitle" number_of_elements="1" panel_visibility="never"/>
      <StringVectorProperty name="StyledValueTitle" number_of_elements="1" panel_visibility="never"/>
      <StringVectorProperty name="StyledScale" number_of_elements="1" panel_visibility="never"/>
    </GPUBarRepresentationProxy>

    <RepresentationProxy name="GPUVolumeRepresentation" class="vtkGPUVolumeRepresentation"
        base_proxygroup="representations" base_proxyname="UniformGridVolumeRepresentation"
        processes="client|renderserver|dataserver" si_class="vtkSIProxy">
      <Documentation>Displays the bins of a grid with three axes as a volume.</Documentation>
    </RepresentationProxy>

    <GPUGridRepresentationProxy name="GPUGridRepresentation" class="vtkGPUGridRepresentation"
        base_proxygroup="internal_representations" base_proxyname="PVRepresentationBase"
        processes="client|renderserver|dataserver">
      <Documentation>
        Displays a heat map or a volume, with axes labelled in data units.
      </Documentation>
      <InputProperty name="Input" command="SetInputConnection">
        <DataTypeDomain name="input_type">
          <DataType value="vtkRectilinearGrid"/>
        </DataTypeDomain>
        <InputArrayDomain name="input_array_cell" attribute_type="cell" optional="1"/>
        <InputArrayDomain name="input_array_point" attribute_type="point" optional="1"/>
      </InputProperty>
      <RepresentationType subproxy="VolumeRepresentation" text="Volume"/>
      <SubProxy>
        <Proxy name="VolumeRepresentation" proxygroup="representations"
            proxyname="GPUVolumeRepresentation"/>
        <ShareProperties subproxy="SurfaceRepresentation">
          <Exception name="Input"/>
          <Exception name="Visibility"/>
        </ShareProperties>
        <ExposedProperties>
          <PropertyGroup label="Volume Rendering">
            <Property name="BlendMode"/>
            <Property name="IsosurfaceValues"/>
            <Property name="InterpolationType"/>
            <Property name="Shade"/>
            <Property name="ScalarOpacityUnitDistance"/>
            <Property name="ScalarOpacityFunction"/>
            <Property name="VolumeRenderingMode" panel_visibility="advanced"/>
            <Hints>
              <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                  property="Representation" value="Volume"/>
            </Hints>
          </PropertyGroup>
        </ExposedProperties>
      </SubProxy>
      <IntVectorProperty name="AxesVisibility" command="SetAxesVisibility" number_of_elements="1"
          default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>Draw the frame, the ticks and the labels.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="AxesFontSize" command="SetAxesFontSize" number_of_elements="1"
          default_values="16">
        <IntRangeDomain name="range" min="1"/>
        <Hints>
          <NoDefault/>
        </Hints>
        <Documentation>
          Set the font size of the labels, in points. A view that is too small for it uses a smaller
          size.
        </Documentation>
      </IntVectorProperty>
      <StringVectorProperty name="XAxisTitle" command="SetXAxisTitle" number_of_elements="1">
        <Documentation>
          Set the title of the first axis. If this is empty, the default title is used.
        </Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="YAxisTitle" command="SetYAxisTitle" number_of_elements="1">
        <Documentation>
          Set the title of the second axis. If this is empty, the default title is used.
        </Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="ZAxisTitle" command="SetZAxisTitle" number_of_elements="1">
        <Documentation>
          Set the title of the third axis. If this is empty, the default title is used.
        </Documentation>
      </StringVectorProperty>
      <PropertyGroup label="Histogram Axes">
        <Property name="AxesVisibility"/>
        <Property name="AxesFontSize"/>
        <Property name="XAxisTitle"/>
        <Property name="YAxisTitle"/>
        <Property name="ZAxisTitle"/>
      </PropertyGroup>
      <!-- The state that the proxy last applied a style for, to preserve the user's edits. -->
      <StringVectorProperty name="StyledSubject" number_of_elements="1" panel_visibility="never"/>
      <StringVectorProperty name="StyledRange" number_of_elements="1" panel_visibility="never"/>
      <StringVectorProperty name="StyledLabels" number_of_elements="1" panel_visibility="never"/>
      <StringVectorProperty name="StyledShape" number_of_elements="1" panel_visibility="never"/>
      <StringVectorProperty name="StyledValueTitle" number_of_elements="1" panel_visibility="never"/>
    </GPUGridRepresentationProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
