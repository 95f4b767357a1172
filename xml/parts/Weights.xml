<StringVectorProperty name="WeightArray" command="SetWeightArray" number_of_elements="5"
    element_types="0 0 0 0 2" default_values=";;;0;" default_values_delimiter=";">
  <GPUArrayListDomain name="array_list" none_string="None" input_domain_name="scalar_array"
      data_type="VTK_DATA_ARRAY">
    <RequiredProperties>
      <Property function="Input" name="Input"/>
    </RequiredProperties>
  </GPUArrayListDomain>
  <Hints>
    <NoDefault/>
  </Hints>
  <Documentation>
    Select an array of weights. Each sample then adds its weight to its bin instead of 1. The array
    must have one component and the same association as the binned data.
  </Documentation>
</StringVectorProperty>
<IntVectorProperty name="WeightByCellSize" command="SetWeightByCellSize" number_of_elements="1"
    default_values="0">
  <BooleanDomain name="bool"/>
  <Documentation>
    Multiply each weight by the volume, area or length of the cell. For point data, the size of each
    cell is divided equally among its points.
  </Documentation>
</IntVectorProperty>
<StringVectorProperty name="MaskArray" command="SetMaskArray" number_of_elements="5"
    element_types="0 0 0 0 2" default_values=";;;0;" default_values_delimiter=";"
    panel_visibility="advanced">
  <GPUArrayListDomain name="array_list" none_string="None" input_domain_name="scalar_array"
      data_type="VTK_DATA_ARRAY">
    <RequiredProperties>
      <Property function="Input" name="Input"/>
    </RequiredProperties>
  </GPUArrayListDomain>
  <Hints>
    <NoDefault/>
  </Hints>
  <Documentation>
    Select a mask array. Samples whose mask value is zero are skipped. The array must have one
    component and the same association as the binned data.
  </Documentation>
</StringVectorProperty>
<PropertyGroup label="Weights">
  <Property name="WeightArray"/>
  <Property name="WeightByCellSize"/>
  <Property name="MaskArray"/>
</PropertyGroup>
