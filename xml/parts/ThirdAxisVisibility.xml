<PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Dimensions" value="3"/>
