"""A bar chart in SVG, with a panel for each work. Its colours suit light and dark pages."""

from collections.abc import Iterator, Mapping
from html import escape

from report import text_of
from servers import CADASTRE

TEXT, OURS, OTHERS = "#737c87", "#2f81f7", "#8b949e"
COLUMNS = 2
MARGIN, LINE, BAR = 12, 22, 14
LABEL_WIDTH, BAR_WIDTH, VALUE_WIDTH = 152, 190, 82
PANEL_WIDTH = LABEL_WIDTH + BAR_WIDTH + VALUE_WIDTH


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def panel(x: int, y: int, title: str, bars: Mapping[str, float]) -> Iterator[str]:
    yield text(x, y, title, 'font-weight="bold"')
    for row, (label, value) in enumerate(bars.items(), 1):
        start, baseline = x + LABEL_WIDTH, y + row * LINE
        width = max(1, BAR_WIDTH * value / max(bars.values()))
        yield text(x, baseline, label)
        yield (
            f'<rect x="{start}" y="{baseline - BAR + 2}" width="{width:.1f}" height="{BAR}" '
            f'fill="{OURS if label.startswith(CADASTRE) else OTHERS}"/>'
        )
        yield text(start + width + 6, baseline, text_of(value))


def svg(title: str, panels: Mapping[str, Mapping[str, float]]) -> str:
    y = LINE
    parts = [f"<title>{escape(title)}</title>", text(MARGIN, y, title, 'font-size="15"')]
    names = [name for name in panels if panels[name]]
    for first in range(0, len(names), COLUMNS):
        y += LINE + MARGIN
        row = names[first : first + COLUMNS]
        for column, name in enumerate(row):
            parts += panel(MARGIN + column * PANEL_WIDTH, y, name, panels[name])
        y += LINE * max(len(panels[name]) for name in row)
    width, height = MARGIN + COLUMNS * PANEL_WIDTH, y + MARGIN
    start = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'role="img" font-family="system-ui, sans-serif" font-size="13" fill="{TEXT}">'
    )
    return "\n".join([start, *parts, "</svg>\n"])
