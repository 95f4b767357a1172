"""VTK's conventions, checked against the properties in the XML."""

import support
from paraview import simple


class ConventionsTest(support.TestCase):
    def test_print_self_prints_every_property(self):
        for name in ("GPUHistogram", "GPUJointHistogram", "GPUHistogramOverTime", "GPUExtractBins"):
            proxy = getattr(simple, name)(Input=simple.Wavelet())
            algorithm = proxy.GetClientSideObject()
            for setting in set(proxy.ListProperties()) - {"Input", "Histogram", "UseSelectedBins"}:
                with self.subTest(filter=name, setting=setting):
                    self.assertRegex(str(algorithm), rf"\n  {setting}(Name)?: ")
                    if proxy.SMProxy.GetProperty(setting).FindDomain("vtkSMBooleanDomain"):
                        for value, state in ((1, "On"), (0, "Off")):
                            setattr(proxy, setting, value)
                            self.assertIn(f"\n  {setting}: {state}\n", str(algorithm))
