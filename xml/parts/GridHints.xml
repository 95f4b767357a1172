<View type="None" port="0"/>
<View type="GPUHeatMapView" port="1"/>
<Representation view="GPUHeatMapView" type="GPUGridRepresentation" port="1"/>
<Representation view="RenderView" type="GPUGridRepresentation" port="1"/>
<PipelineIcon name="SpreadSheetView" port="0"/>
<PipelineIcon name="GEOMETRY" port="1"/>
