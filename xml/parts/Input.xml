<InputProperty name="Input" command="SetInputConnection" port_index="0">
  <ProxyGroupDomain name="groups">
    <Group name="sources"/>
    <Group name="filters"/>
  </ProxyGroupDomain>
  <DataTypeDomain name="input_type">
    <DataType value="vtkDataObject"/>
  </DataTypeDomain>
  <InputArrayDomain name="input_array" attribute_type="any" optional="1"/>
  <InputArrayDomain name="scalar_array" attribute_type="any" number_of_components="1" optional="1"/>
  <Documentation>
    Select the input: a data set, composite data set, AMR data set, hyper tree grid, table or graph.
  </Documentation>
</InputProperty>
