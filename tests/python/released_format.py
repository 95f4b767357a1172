"""Describes a session or a saved table as JSON data, in the same way under every release."""

import numpy as np
import support
from paraview import simple

#: Field data that depends on the machine.
DEVICE_FIELDS = ("device", "renderer", "uploaded_bytes")
VIEW_PROPERTIES = {
    "XYBarChartView": ("LeftAxisTitle", "BottomAxisTitle", "BottomAxisLogScale"),
    "GPUHeatMapView": ("CameraParallelScale",),
}


def describe_arrays(attributes):
    return {
        name: np.ravel(values).tolist()
        for name, values in support.copy_arrays(attributes).items()
        if name not in DEVICE_FIELDS
    }


def describe_output(proxy):
    data = support.get_output(proxy)
    if data.IsA("vtkTable"):
        return {
            "columns": describe_arrays(data.GetRowData()),
            "fields": describe_arrays(data.GetFieldData()),
        }
    ids = support.copy_arrays(data.GetPointData())["vtkOriginalPointIds"]
    return {"point_count": len(ids), "id_sum": int(ids.sum())}


def describe_properties(proxy):
    properties = {}
    for name in proxy.ListProperties():
        stored = proxy.SMProxy.GetProperty(name)
        if stored.IsA("vtkSMVectorProperty"):
            properties[name] = [stored.GetElement(i) for i in range(stored.GetNumberOfElements())]
    return properties


def describe_session():
    description = {}
    for (name, _), proxy in simple.GetSources().items():
        if proxy.GetXMLName().startswith("GPU"):
            description[name] = {"properties": describe_properties(proxy), **describe_output(proxy)}
    for view in simple.GetViews():
        shown = [item.GetXMLName() for item in view.Representations if item.Visibility]
        description[view.GetXMLName()] = {
            "representations": sorted(name for name in shown if name.startswith("GPU")),
            **{name: getattr(view, name) for name in VIEW_PROPERTIES[view.GetXMLName()]},
        }
    return description


def describe_table(reader, source):
    """Describes the table, and the points that its rows 0 and 3 extract from `source`."""
    extraction = simple.GPUExtractBins(Input=source, Histogram=reader, Bins=[0, 3])
    return {**describe_output(reader), "extraction": describe_output(extraction)}
