"""Draw a network, in colours and lines that also differ in a grey print."""

import io
import textwrap
from typing import Any

import matplotlib as mpl
import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path

from .placing import Floats, place
from .ties import Kind

# Lengths are points. Twenty nodes fill the width of a page.
_SIZE, _USUAL_NODES = np.array([400.0, 290.0]), 20
_FONT_SIZE, _MAX_RADIUS, _MAX_WIDTH, _MAX_LINE = 8.5, 11.0, 5.0, 22
_LINES: dict[Kind, tuple[str, str, Any]] = {
    Kind.TOGETHER: ("acting together", "#1f5a96", "solid"),
    Kind.SPEAKING: ("speaking to each other", "#e08214", (0, (2.2, 0.9))),
}
_INK = "#222222"
_STYLE: Any = {
    "font.size": _FONT_SIZE,
    # A name with two dollar signs is no formula.
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "manaphor",
}


def draw(graph: nx.Graph, file_format: str) -> bytes:
    """The same graph gives the same picture."""
    with mpl.rc_context(_STYLE):
        names = [_wrapped(name) for name in graph]
        mentions = np.array([count for _, count in graph.nodes(data="mentions")])
        radii = np.maximum(
            2.5, _MAX_RADIUS * np.sqrt(mentions / max(1, mentions.max()))
        )
        labels = np.array([_measure(name) for name in names])
        size = _SIZE * max(0.6, np.sqrt(len(graph) / _USUAL_NODES))
        nodes, centres = place(graph, radii, labels, size)

        corners = [nodes + _MAX_RADIUS, nodes - _MAX_RADIUS]
        corners += [centres + labels / 2, centres - labels / 2]
        low, high = np.concatenate(corners).min(0), np.concatenate(corners).max(0)
        figure = Figure(figsize=tuple((high - low) / 72))
        axes = figure.add_axes((0, 0, 1, 1))
        axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
        axes.set_axis_off()

        key = _draw_edges(axes, graph, dict(zip(graph, nodes, strict=True)))
        key += _draw_nodes(axes, graph, nodes, radii)
        backing = {"boxstyle": "round,pad=0.12", "fc": "white", "lw": 0, "alpha": 0.92}
        for name, (x, y) in zip(names, centres, strict=True):
            axes.text(x, y, name, ha="center", va="center", bbox=backing, zorder=4)
        axes.legend(
            handles=key,
            loc="upper center",
            bbox_to_anchor=(0.5, 0),
            ncols=2,
            frameon=False,
            fontsize=_FONT_SIZE - 1,
            handlelength=3,
        )
        out = io.BytesIO()
        figure.savefig(
            out,
            format=file_format,
            dpi=300,
            bbox_inches="tight",
            metadata={"Date": None},
        )
    return out.getvalue()


def _draw_edges(axes: Axes, graph: nx.Graph, at: dict[str, Floats]) -> list[Line2D]:
    """Returns the lines for the legend."""
    counts = sorted(
        (edge[kind], a, b, kind)
        for a, b, edge in graph.edges(data=True)
        for kind in Kind
        if edge[kind]
    )
    # A few counts don't deserve the boldest line.
    most = max(counts[-1][0], 8)

    def width(count: int) -> float:
        return 0.4 + (_MAX_WIDTH - 0.4) * count / most

    def line(count: int, kind: Kind, points: Any = ((), ()), label: str = "") -> Line2D:
        _, colour, dashes = _LINES[kind]
        return Line2D(
            *points,
            color=colour,
            linestyle=dashes,
            linewidth=width(count),
            alpha=min(1, 0.27 + np.sqrt(count / most)),
            solid_capstyle="butt",
            label=label,
        )

    for count, a, b, kind in counts:
        ends = np.array([at[a], at[b]])
        dx, dy = (at[b] - at[a]) / np.linalg.norm(at[b] - at[a])
        # The two kinds run side by side.
        other = sum(graph[a][b][each] for each in Kind) - count
        side = 1 if kind is Kind.TOGETHER else -1
        aside = side * (width(other) + 0.6) / 2 if other else 0
        axes.add_line(line(count, kind, (ends + aside * np.array([-dy, dx])).T))
    heaviest = {kind: count for count, _, _, kind in counts}
    return [
        line(count, kind, label=f"{_LINES[kind][0]} ({count}×)")
        for kind in Kind
        if (count := heaviest.get(kind))
    ]


def _draw_nodes(
    axes: Axes, graph: nx.Graph, nodes: Floats, radii: Floats
) -> list[Line2D]:
    """Returns the marks for the legend."""
    narrates = [is_narrator for _, is_narrator in graph.nodes(data="narrator")]
    fills = [_INK if is_narrator else "white" for is_narrator in narrates]
    x, y = nodes.T
    axes.scatter(x, y, (2 * radii) ** 2, fills, edgecolors=_INK, lw=0.8, zorder=3)
    marks = [("white", "person (area: mentions)"), (_INK, "narrator")]
    return [
        Line2D(
            [], [], ls="", marker="o", ms=7, mew=0.8, mec=_INK, mfc=fill, label=label
        )
        for fill, label in marks[: 1 + any(narrates)]
    ]


def _wrapped(name: str) -> str:
    return textwrap.fill(name, _MAX_LINE, max_lines=3, placeholder="…")


def _measure(name: str) -> tuple[float, float]:
    font, lines = FontProperties(size=_FONT_SIZE), name.split("\n")
    sizes = (text_to_path.get_text_width_height_descent(s, font, False) for s in lines)
    return max(width for width, _, _ in sizes) + 2, len(lines) * (_FONT_SIZE + 2)
