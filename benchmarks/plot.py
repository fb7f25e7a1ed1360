"""The README's plot of accuracy against speed."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, StrMethodFormatter

OURS = ("core", "base", "lite")
PEERS = ("all-MiniLM-L6-v2", "stsb-distilroberta-base", "stsb-roberta-large")


def draw_plot(points: Mapping[str, tuple[float, float]], path: Path) -> None:
    """``points`` holds each system's pairs a second and its Pearson correlation."""
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    for names, label, colour, marker in (
        (OURS, "spacy_sts", "#1d5bb5", "o"),
        (PEERS, "on PyTorch", "#596273", "s"),
    ):
        rates, correlations = zip(*(points[name] for name in names), strict=True)
        axes.scatter(rates, correlations, s=50, color=colour, marker=marker, label=label)
        for name in names:
            offset = (-7, 3) if name == "base" else (7, -3)
            side = "right" if name == "base" else "left"
            axes.annotate(name, points[name], offset, textcoords="offset points", ha=side)
    axes.set(xscale="log", xlabel="Pairs a second, from raw text on two cores")
    axes.set_ylabel("Pearson on STS-B test")
    axes.margins(x=0.2, y=0.12)
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower left", frameon=False)
    figure.savefig(path, dpi=130)
