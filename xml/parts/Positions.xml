<DoubleVectorProperty name="Origin" command="SetOrigin" number_of_elements="3"
    default_values="0 0 0">
  <Hints>
    <PropertyWidgetDecorator type="CompositeDecorator">
      <Expression type="or">@PositionVisibility@</Expression>
    </PropertyWidgetDecorator>
  </Hints>
  <Documentation>Set the point from which coordinates and radii are measured.</Documentation>
</DoubleVectorProperty>
<IntVectorProperty name="PositionOf" command="SetPositionOf" number_of_elements="1"
    default_values="0">
  <EnumerationDomain name="enum">
    <Entry value="0" text="Auto"/>
    <Entry value="1" text="Points"/>
    <Entry value="2" text="Cells"/>
  </EnumerationDomain>
  <Hints>
    <PropertyWidgetDecorator type="CompositeDecorator">
      <Expression type="or">@PositionVisibility@</Expression>
    </PropertyWidgetDecorator>
  </Hints>
  <Documentation>
    Select whether point positions or cell centres are binned. Auto uses the association of the
    other selected arrays, or the points if there are none.
  </Documentation>
</IntVectorProperty>
<PropertyGroup label="Positions">
  <Property name="Origin"/>
  <Property name="PositionOf"/>
</PropertyGroup>
