<Expression type="and">
  @when_used@
  <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="@prefix@Source" value="0" inverse="1"/>
</Expression>
