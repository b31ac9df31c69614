"""Draws each kernel's speed over its faster peer as an SVG bar chart."""

from html import escape
from math import ceil, floor, log2

from bench.model import Row

PANEL_WIDTH, LABEL_WIDTH, PLOT_WIDTH, TOP, PITCH = 440, 130, 260, 64, 18
AHEAD, BEHIND, GRID, INK = "#2a7ab0", "#c8502d", "#dddddd", "#222222"


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def panel(title: str, rows: list[Row], octaves: range) -> list[str]:
    def place(ratio: float) -> float:
        return LABEL_WIDTH + PLOT_WIDTH * (log2(ratio) - octaves[0]) / (len(octaves) - 1)

    bottom = TOP + PITCH * len(rows)
    shapes = [text(LABEL_WIDTH, TOP - 12, title)]
    for octave in octaves:
        x = place(2**octave)
        shapes += [f'<path d="M{x:.0f} {TOP}V{bottom}" stroke="{GRID if octave else INK}"/>',
                   text(x, bottom + 16, f"{2**octave:g}×", "middle")]
    for index, row in enumerate(sorted(rows, key=lambda row: -(row.ratio or 0))):
        y = TOP + PITCH * index
        left, right = sorted([place(1), place(row.ratio or 1)])
        colour = AHEAD if (row.ratio or 0) >= 1 else BEHIND
        shapes += [text(LABEL_WIDTH - 8, y + 13, row.name, "end"),
                   f'<rect x="{left:.0f}" y="{y + 3}" width="{right - left:.0f}" height="12" fill="{colour}"/>',
                   text(right + 4, y + 13, f"{row.ratio:.2f}" if row.ratio else "no result")]
    return shapes


def draw(subject: str, panels: dict[str, list[Row]]) -> str:
    ratios = [0.5, 2, *(row.ratio for rows in panels.values() for row in rows if row.ratio)]
    octaves = range(floor(log2(min(ratios))), ceil(log2(max(ratios))) + 1)
    width, height = PANEL_WIDTH * len(panels), TOP + PITCH * max(map(len, panels.values())) + 28
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
             f'font-family="sans-serif" font-size="12" fill="{INK}">',
             f'<rect width="{width}" height="{height}" fill="white"/>',
             text(width / 2, 22, f"Speed of {subject} over the faster peer, kernel by kernel (log scale)", "middle")]
    for index, (title, rows) in enumerate(panels.items()):
        lines += [f'<g transform="translate({index * PANEL_WIDTH})">', *panel(title, rows, octaves), "</g>"]
    return "\n".join([*lines, "</svg>", ""])
