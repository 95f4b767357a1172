<RequiredProperties>
  <Property function="Input" name="Input"/>
  <Property function="FieldDataSelection" name="AttributeType"/>
  <Property function="CompositeIndexSelection" name="CompositeDataSetIndex"/>
</RequiredProperties>
