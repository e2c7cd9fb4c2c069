"""One look for all figures, and saving them small and the same every time."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from PIL import Image

# For scripts that matplotlib's own font lacks; the first that is installed is used.
_WIDE_FONTS = (
    "Noto Sans CJK JP",
    "Noto Sans CJK SC",
    "Microsoft YaHei",
    "Arial Unicode MS",
    "WenQuanYi Zen Hei",
    "Droid Sans Fallback",
)
_STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 8,
    "axes.titley": 1.0,  # a fixed place spares matplotlib from measuring every tick label
    "figure.dpi": 200,
    "font.size": 8,
    "grid.color": "#d2d2d2",
    "grid.linewidth": 0.5,
    "legend.fontsize": 7.5,
    "legend.frameon": False,
    "lines.linewidth": 1.1,
    "lines.markeredgewidth": 0.7,
    "lines.markersize": 4,
    "pdf.fonttype": 42,  # many journals refuse Type 3 fonts
    "text.parse_math": False,  # users' labels are text
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
}


@contextmanager
def house_style() -> Iterator[None]:
    """Figures are made and saved inside this; the user's matplotlibrc has no effect on them."""
    installed = {font.name for font in fontManager.ttflist}
    fonts = ["DejaVu Sans", *[name for name in _WIDE_FONTS if name in installed][:1]]
    with mpl.rc_context(), warnings.catch_warnings():
        mpl.rcdefaults()
        mpl.rcParams.update(_STYLE | {"font.family": fonts})
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def save(figure: Figure, path: Path) -> None:
    """Write a .png or a .pdf."""
    if path.suffix == ".pdf":
        figure.savefig(path, metadata={"CreationDate": None, "Creator": None, "Producer": None})
        return
    canvas = FigureCanvasAgg(figure)
    pixels, size = canvas.print_to_buffer()  # type: ignore[no-untyped-call]
    # A palette makes the file a third of the size, and is quicker to compress.
    image = Image.frombytes("RGBA", size, pixels).convert("RGB")
    image = image.quantize(256, Image.Quantize.FASTOCTREE)
    palette = image.getpalette() or []
    image.putpalette([255 if level > 252 else level for level in palette])  # keep white white
    image.save(path, dpi=(figure.dpi, figure.dpi))
