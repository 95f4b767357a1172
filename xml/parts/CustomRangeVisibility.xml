<Expression type="and">
  @when_used@
  <Expression type="or">
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="@prefix@UseCustomBinRanges" value="1"/>
    <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="@prefix@Binning" value="2"/>
  </Expression>
</Expression>
