"""Pictures of patterns, and plots of their populations.

A picture is drawn from the tree, so its cost depends on its pixels and not on the pattern's cells.
"""

from .animation import Animation, animate, save_animation
from .canvas import Canvas
from .growth_plot import save_growth_plot
from .image import check_image, picture, save_image
from .plot import check_plot, save_plot, save_plot_beside
from .raster import paint
from .svg import paint_svg
from .svg_chart import chart_svg
from .terminal import draw
from .text_chart import chart
from .themes import Theme

__all__ = [
    "Animation",
    "Canvas",
    "Theme",
    "animate",
    "chart",
    "chart_svg",
    "check_image",
    "check_plot",
    "draw",
    "paint",
    "paint_svg",
    "picture",
    "save_animation",
    "save_growth_plot",
    "save_image",
    "save_plot",
    "save_plot_beside",
]
