"""Pixel-level tests of the bar chart, the heat map and the volume."""

import tempfile

import numpy as np
import support
from paraview import servermanager, simple

BAR_COLOR = (76, 135, 191)


def render_image(view, **options):
    simple.Render(view)
    with tempfile.TemporaryDirectory() as directory:
        simple.SaveScreenshot(f"{directory}/view.png", view, **options)
        return support.read_image(f"{directory}/view.png")


def measure_bar_widths(view):
    """Returns the bar widths in pixels, left to right, 3 pixels above the axis."""
    is_bar = (abs(render_image(view) - BAR_COLOR) < 3).all(axis=2)
    row = is_bar[np.flatnonzero(is_bar.any(axis=1))[0] + 3]
    changes = np.flatnonzero(np.diff(row.astype(int)))
    return np.diff(changes)[::2]


class ViewTestCase(support.TestCase):
    def show_in_view(self, source, kind, port=0, size=(500, 400)):
        self.view = simple.CreateView(kind, ViewSize=size)
        self.addCleanup(simple.Delete, self.view)
        display = simple.Show(servermanager.OutputPort(source, port), self.view)
        simple.Render(self.view)
        return display


class BarChartTest(ViewTestCase):
    def show_chart(self, values, **settings):
        source = support.make_table_source(v=values)
        self.histogram = simple.GPUHistogram(
            Input=source, SelectInputArray=["ROWS", "v"], **settings
        )
        return self.show_in_view(self.histogram, "XYBarChartView")

    def test_log_bars_have_equal_widths_and_only_bin_values_are_plotted(self):
        values = 10.0 ** np.arange(-30, -24)
        display = self.show_chart(
            values, Scale="Log", BinCount=5, IncludeEdges=1, StatisticArrays=["v"]
        )
        self.assertEqual(list(display.SeriesVisibility), ["bin_values"])
        self.assertEqual(self.view.BottomAxisLogScale, 1)
        self.assertEqual((self.view.BottomAxisTitle, self.view.LeftAxisTitle), ("v", "Count"))
        widths = measure_bar_widths(self.view)
        self.assertEqual(len(widths), 5)
        self.assertLessEqual(np.ptp(widths), 2)
        self.assertGreater(widths.sum(), 250)

    def test_bars_span_nonuniform_bins(self):
        self.show_chart([0.5, 2, 5], Binning="Edges", BinEdges=[0, 1, 3, 7])
        widths = measure_bar_widths(self.view)
        np.testing.assert_allclose(widths / widths[0], [1, 2, 4], rtol=0.06)

    def test_infinite_bins_have_the_mean_width_of_the_finite_bins(self):
        for scale, edges, expected in (
            ("Linear", [1, 2, 5], [2, 1, 3, 2]),
            ("Log", [1, 10, 100], [1, 1, 1, 1]),
            ("Linear", [500], [1, 1]),
        ):
            with self.subTest(scale=scale, edges=edges):
                bin_edges = [-np.inf, *edges, np.inf]
                self.show_chart([-7.0, *edges], Scale=scale, Binning="Edges", BinEdges=bin_edges)
                widths = measure_bar_widths(self.view)
                np.testing.assert_allclose(widths / widths[0] * expected[0], expected, rtol=0.06)

    def test_symlog_bars_have_equal_widths(self):
        self.show_chart([-1e4, -3, 3, 1e4], Scale="Symlog", BinCount=4)
        widths = measure_bar_widths(self.view)
        self.assertEqual(len(widths), 4)
        self.assertLessEqual(np.ptp(widths), 2)

    def test_the_chart_updates_with_the_filter_but_keeps_a_custom_title(self):
        self.show_chart([1.0, 10, 100], Scale="Log")
        self.view.BottomAxisTitle = "Mine"
        support.set_properties(self.histogram, Scale="Linear", Normalize=1, IncludeEdges=1)
        self.assertEqual(len(measure_bar_widths(self.view)), 2)
        self.assertEqual(self.view.BottomAxisLogScale, 0)
        self.assertEqual((self.view.BottomAxisTitle, self.view.LeftAxisTitle), ("Mine", "Fraction"))

    def test_a_chart_recovers_from_initial_and_later_invalid_arguments(self):
        with support.capture_messages():
            self.show_chart([1.0, 10, 100], Scale="Log", BinCount=0)
        for count in (2, 0, 1):
            self.histogram.BinCount = count
            with support.capture_messages() as log:
                simple.Render(self.view)
            self.assertEqual(len(log.errors), 0 if count else 1, log.errors)
            if count:
                self.assertGreater(measure_bar_widths(self.view).sum(), 250)
                self.assertEqual(self.view.BottomAxisLogScale, 1)

    def test_hiding_and_showing_again(self):
        self.show_chart([1.0, 2, 3], BinCount=3)
        before = render_image(self.view)
        simple.Hide(self.histogram, self.view)
        self.assertFalse((abs(render_image(self.view) - BAR_COLOR) < 3).all(axis=2).any())
        simple.Show(self.histogram, self.view)
        self.assert_array_equal(render_image(self.view), before)

    def test_the_tooltip_describes_the_bar_at_a_point(self):
        self.show_chart([0.5] * 12 + [2, 5], Binning="Edges", BinEdges=[0, 1.5, 3, 7])
        chart = self.view.GetClientSideObject().GetContextItem()
        interactor = self.view.GetInteractor()

        def get_tooltip(x, y):
            pixel = []
            for index, (value, axis) in enumerate(((x, chart.GetAxis(1)), (y, chart.GetAxis(0)))):
                ends = axis.GetPoint1()[index], axis.GetPoint2()[index]
                pixel.append(int(np.interp(value, (axis.GetMinimum(), axis.GetMaximum()), ends)))
            interactor.SetEventPosition(pixel)
            interactor.InvokeEvent("MouseMoveEvent")
            return chart.GetTooltip().GetText() if chart.GetTooltip().GetVisible() else None

        self.assertEqual(get_tooltip(1, 11), "Bin 0, 0 to 1.5: 12")
        self.assertEqual(get_tooltip(2, 0.5), "Bin 1, 1.5 to 3: 1")
        self.assertEqual(get_tooltip(6, 0.5), "Bin 2, 3 to 7: 1")
        self.assertIsNone(get_tooltip(2, 5))

    def test_chart_export_writes_the_bin_values(self):
        self.show_chart([1.0, 2, 2], BinCount=2)
        with tempfile.TemporaryDirectory() as directory:
            simple.ExportView(f"{directory}/chart.csv", self.view)
            rows = np.loadtxt(f"{directory}/chart.csv", delimiter=",", skiprows=1)
        self.assert_array_equal(rows, [[1.25, 1], [1.75, 2]])


class HeatMapTest(ViewTestCase):
    def show_heat_map(self, size=(500, 400), bins=2):
        """Shows 2 x 2 bins with the counts 1 (lower left), 1000 (upper right) and 0."""
        source = support.make_table_source(x=[1e-30] + [1e-20] * 1000, y=[-5.0] + [5e6] * 1000)
        self.joint = simple.GPUJointHistogram(
            Input=source, XArray=["ROWS", "x"], XScale="Log", XBinCount=bins, YBinCount=2
        )
        self.joint.YArray = ["ROWS", "y"]
        return self.show_in_view(self.joint, "GPUHeatMapView", 1, size)

    def check_image(self, pixels):
        height, width, _ = pixels.shape
        step = min(height, width) // 10

        def get_quadrant_color(right, up):
            return pixels[height // 2 + up * step, width // 2 + right * step]

        np.testing.assert_allclose(get_quadrant_color(-1, -1), (68, 1, 84), atol=3)
        np.testing.assert_allclose(get_quadrant_color(1, 1), (253, 231, 37), atol=3)
        self.assert_array_equal(
            [get_quadrant_color(-1, 1), get_quadrant_color(1, -1)], np.full((2, 3), 255)
        )
        # The frame of the empty lower right bin is aligned with the filled bin above it.
        right = np.flatnonzero((pixels[height // 2 + step, width // 2 + 3 :] > 250).all(axis=1))[0]
        edge = pixels[height // 2 - step, width // 2 + right - 1 : width // 2 + right + 5]
        self.assertLess(edge.min(), 140)
        # No label is clipped.
        for border in (pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]):
            self.assertTrue((border == 255).all())

    def test_empty_bins_are_blank_and_everything_fits(self):
        for size in ((700, 400), (400, 600)):
            with self.subTest(size=size):
                display = self.show_heat_map(size)
                self.check_image(render_image(self.view))
                bar = simple.GetScalarBar(display.LookupTable, self.view)
                self.assertEqual((bar.Visibility, bar.Title), (1, "Count"))

    def assert_axes_have_titles(self, display):
        """Asserts that each axis title affects the image."""
        pixels = render_image(self.view)
        for name in ("XAxisTitle", "YAxisTitle"):
            setattr(display, name, "Other")
            self.assertTrue((render_image(self.view) != pixels).any(), name)
            setattr(display, name, "")

    def test_a_short_or_narrow_view_has_unclipped_axis_labels(self):
        for size in ((700, 120), (700, 170), (190, 500)):
            with self.subTest(size=size):
                display = self.show_heat_map(size)
                self.assert_axes_have_titles(display)
                self.check_image(render_image(self.view))

    def test_the_short_side_of_a_grid_has_axis_labels(self):
        wavelet = simple.Wavelet(WholeExtent=[0, 36, 0, 4, 0, 0])
        joint = simple.GPUJointHistogram(Input=wavelet, XSource="X", YSource="Y")
        self.assert_axes_have_titles(self.show_in_view(joint, "GPUHeatMapView", 1))

    def test_infinite_bins_are_drawn(self):
        self.show_heat_map()
        support.set_properties(self.joint, XBinning="Edges", XBinEdges=[-np.inf, 1e-25, np.inf])
        support.set_properties(self.joint, YBinning="Edges", YBinEdges=[-np.inf, 500, np.inf])
        self.check_image(render_image(self.view))

    def test_a_heat_map_recovers_from_initial_and_later_invalid_arguments(self):
        with support.capture_messages():
            self.show_heat_map(bins=0)
        for _ in range(2):
            self.joint.XBinCount = 2
            self.check_image(render_image(self.view))
            self.joint.XBinCount = 0
            with support.capture_messages() as log:
                simple.Render(self.view)
            self.assertEqual(len(log.errors), 1, log.errors)

    def test_the_layout_adapts_to_the_view_and_screenshot_size(self):
        self.show_heat_map()
        self.view.ViewSize = [380, 560]
        self.check_image(render_image(self.view))
        self.check_image(render_image(self.view, ImageResolution=[1140, 1680]))

    def test_the_camera_resets_when_the_grid_bounds_change(self):
        joint = simple.GPUJointHistogram(Input=simple.Wavelet(WholeExtent=[20, 30, 0, 8, 0, 1]))
        self.show_in_view(joint, "GPUHeatMapView", 1)
        support.set_properties(joint, XSource="X", YSource="Y")
        simple.Render(self.view)
        self.assertEqual(self.view.GetActiveCamera().GetFocalPoint(), (25, 4, 0))
        support.set_properties(joint, XUseCustomBinRanges=1, XCustomBinRanges=[0, 40])
        simple.Render(self.view)
        self.view.ResetCamera()
        self.assertEqual(self.view.GetActiveCamera().GetFocalPoint(), (20, 4, 0))

    def test_the_color_range_is_automatic_until_the_user_rescales_it(self):
        lookup_table = self.show_heat_map().LookupTable

        def get_color_range():
            simple.Render(self.view)
            return [round(lookup_table.RGBPoints[index], 6) for index in (0, -4)]

        self.assertEqual((get_color_range(), lookup_table.UseLogScale), ([1, 1000], 1))
        self.joint.Normalize = 1
        self.assertEqual(get_color_range(), [0.000999, 0.999001])
        lookup_table.RescaleTransferFunction(0.1, 2)
        self.joint.XBinCount = self.joint.YBinCount = 1
        self.assertEqual(get_color_range(), [0.1, 2])

    def test_extreme_sums_map_to_the_ends_of_the_color_map(self):
        for weights in ([-1.7e308, 0, 1.7e308, 0], [-1.7e308, -1.7e308, 1.7e308, 1.7e308]):
            with self.subTest(weights=weights):
                corners = [0.0, 0.0, 1.0, 1.0]
                joint = simple.GPUJointHistogram(
                    Input=support.make_table_source(x=corners, y=corners, w=weights),
                    XBinCount=2,
                    YBinCount=2,
                )
                support.set_properties(
                    joint, XArray=["ROWS", "x"], YArray=["ROWS", "y"], WeightArray=["ROWS", "w"]
                )
                self.show_in_view(joint, "GPUHeatMapView", 1, (700, 400))
                self.check_image(render_image(self.view))

    def test_the_color_bar_of_a_statistic_uses_the_same_layout(self):
        display = self.show_heat_map()
        self.joint.StatisticArrays = ["y"]
        simple.Render(self.view)
        position = list(simple.GetScalarBar(display.LookupTable, self.view).Position)
        simple.ColorBy(display, ("CELLS", "y_average"))
        display.SetScalarBarVisibility(self.view, True)
        simple.Render(self.view)
        bar = simple.GetScalarBar(display.LookupTable, self.view)
        self.assertEqual((bar.Title, list(bar.LabelColor)), ("y_average", [0, 0, 0]))
        self.assertEqual(list(bar.Position), position)

    def test_showing_a_new_grid_hides_the_previous_grid(self):
        first = self.show_heat_map()
        over_time = simple.GPUHistogramOverTime(Input=simple.Wavelet())
        simple.Show(servermanager.OutputPort(over_time, 1), self.view)
        simple.Render(self.view)
        bar = simple.GetScalarBar(first.LookupTable, self.view)
        self.assertEqual((first.Visibility, bar.Visibility), (0, 0))

    def test_three_axes_are_a_volume(self):
        display = self.show_heat_map((120, 120))
        support.set_properties(self.joint, Dimensions=3, ZArray=["ROWS", "y"], ZBinCount=2)
        display.AxesVisibility = 0
        simple.Render(self.view)
        display.SetScalarBarVisibility(self.view, False)
        pixels = render_image(self.view)
        self.assertEqual(display.Representation, "Volume")
        self.assertTrue((pixels[45:75, 45:75] < 250).any())


class VolumeTest(ViewTestCase):
    VIEW_SIZE = 200
    PIXELS_PER_UNIT = 80

    def show_volume(self, edges, **columns):
        """Bins the columns x, y and z. Each axis of the grid spans 0 to 1 in world coordinates."""
        self.joint = simple.GPUJointHistogram(
            Input=support.make_table_source(**columns), Dimensions=3
        )
        for axis, axis_edges in zip("XYZ", edges, strict=True):
            setattr(self.joint, f"{axis}Array", ["ROWS", axis.lower()])
            setattr(self.joint, f"{axis}Binning", "Edges")
            setattr(self.joint, f"{axis}BinEdges", axis_edges)
        display = self.show_in_view(self.joint, "GPUHeatMapView", 1, [self.VIEW_SIZE] * 2)
        display.AxesVisibility = 0
        display.SetScalarBarVisibility(self.view, False)
        return display

    def measure_bounds(self):
        """Returns the world coordinate range of the visible voxels for each axis."""
        ranges = []
        for position, up in (((0, 0, 5), (0, 1, 0)), ((0, -5, 0), (0, 0, 1))):
            support.set_properties(
                self.view,
                CameraParallelProjection=1,
                CameraParallelScale=self.VIEW_SIZE / 2 / self.PIXELS_PER_UNIT,
                CameraFocalPoint=(0, 0, 0),
                CameraPosition=position,
                CameraViewUp=up,
            )
            rows, columns = np.nonzero((render_image(self.view) < 254).any(axis=2))
            self.assertGreater(rows.size, 0, "No voxel is visible.")
            ranges += [(indices.min(), indices.max() + 1) for indices in (columns, rows)]
        return (np.array(ranges)[[0, 1, 3]] - self.VIEW_SIZE / 2) / self.PIXELS_PER_UNIT

    def assert_visible_bounds(self, expected):
        np.testing.assert_allclose(self.measure_bounds(), expected, atol=1 / self.PIXELS_PER_UNIT)

    def test_a_bin_spans_its_edges(self):
        uniform = [[0, 0.25, 0.5, 0.75, 1]] * 3
        nonuniform = [[0, 0.1, 0.3, 1], [0, 0.5**0.5, 1], [0, 0.1**0.5, 0.2**0.5, 0.7**0.5, 1]]
        for edges, indices in (
            (uniform, (3, 1, 1)),
            (uniform, (0, 3, 3)),
            (nonuniform, (2, 1, 3)),
            (nonuniform, (1, 0, 1)),
            ([[0, 1], [0, 0.5, 1], [0, 1]], (0, 1, 0)),
        ):
            with self.subTest(edges=edges, indices=indices):
                expected = [
                    axis[index : index + 2] for axis, index in zip(edges, indices, strict=True)
                ]
                x, y, z = np.mean(expected, axis=1)
                display = self.show_volume(edges, x=[x], y=[y], z=[z])
                display.ScalarOpacityFunction.Points = [0, 0, 0.5, 0, 1, 1, 0.5, 0]
                self.assert_visible_bounds(expected)

    def test_the_volume_updates_with_the_scale_the_color_array_and_the_edges(self):
        positions = [0.1, 0.9]
        display = self.show_volume(
            [[0, 0.25, 1]] * 3, x=positions, y=positions, z=positions, w=[1.0, 0.0]
        )
        self.joint.StatisticArrays = ["w"]
        display.Scale = [0.5, 1, 1]
        display.ScalarOpacityFunction.Points = [0, 0, 0.5, 0, 1, 1, 0.5, 0]
        self.assert_visible_bounds([[0, 0.5], [0, 1], [0, 1]])
        display.ColorArrayName = ["CELLS", "w_total"]
        self.assert_visible_bounds([[0, 0.125], [0, 0.25], [0, 0.25]])
        self.joint.YBinEdges = [0, 0.5, 1]
        self.assert_visible_bounds([[0, 0.125], [0, 0.5], [0, 0.25]])
