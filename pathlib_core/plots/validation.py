"""Figures of signatures and single genes against survival."""

from collections.abc import Mapping

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from pathlib_core.plots import style
from pathlib_core.plots.survival import kaplan_meier
from pathlib_core.stats.survival.validation import RandomSignatures, Validation

_MAX_GENES = 60
_UNMEASURED = "#c8c8c8"
_SIGNED = mpl.colormaps["RdBu_r"].with_extremes(bad=_UNMEASURED)


def signature_map(result: Validation, k: int, ax: Axes | None = None) -> Axes:
    """The signature's levels, with patients by group; of a long one, the most telling genes."""
    groups, order = result.groups(k), result.clusterings[k].order
    levels = result.study.expression.table[result.coverage.measured]
    means = levels.groupby(groups).mean()
    means = means[means.std().nlargest(_MAX_GENES).index]
    genes = pd.DataFrame({"peak": means.idxmax(), "low": -means.max()}).sort_values(["peak", "low"])
    ax = style.axes(ax, 6.5, 1.5 + 0.12 * len(genes))
    shown = levels.iloc[order][genes.index].T
    image = ax.imshow(shown, _SIGNED, aspect="auto", vmin=-2, vmax=2, interpolation="nearest")
    sizes = groups.value_counts().sort_index()
    colours = [style.colour(position) for position in range(len(sizes))]
    ax.barh(-1.2, sizes, 0.9, left=sizes.cumsum() - sizes - 0.5, color=colours)
    ax.set_yticks(range(len(genes)), genes.index, size=7)
    ax.set_xticks(sizes.cumsum() - sizes / 2, sizes.index)
    ax.set(xlabel="Patients, by group", ylim=(len(genes) - 0.5, -1.7))
    ax.spines[:].set_visible(False)
    ax.figure.colorbar(image, ax=ax, shrink=0.7, label="Standardised rank")
    return ax


def among_random(ranked: RandomSignatures, ax: Axes | None = None) -> Axes:
    """The random signatures' significance as a histogram, with the signature's marked."""
    ax = style.axes(ax, 5.5, 2.8)
    random, own = (-np.log10(np.maximum(p, 1e-300)) for p in (ranked.random, ranked.own))
    ax.hist(random, 30, range=(0, np.max([2, own, *random])), color=style.GREY, label="random")
    ax.axvline(float(own), color=style.colour(4), linewidth=2, label="the signature")
    ax.axvline(-np.log10(0.05), color="black", linestyle=":", linewidth=1, label="p = 0.05")
    ax.set(xlabel=f"-log10 of the chi-square log-rank p, K = {ranked.k}", ylabel="Signatures")
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend()
    return ax


def curve_grid(results: Mapping[str, Validation]) -> Figure:
    """Each cohort's Kaplan-Meier curves at its most stable K."""
    figure, axes = _grid(len(results), 3, 3.1, 3.1)
    for ax, (name, result) in zip(axes, results.items(), strict=True):
        title = f"{name}, {result.coverage}\np = {result.p_value:.2g} over all K"
        kaplan_meier(result.groups(result.stable_k), result.study.clinical, ax, title)
        ax.legend().remove()  # the rows at risk name the colours
    return figure


def across_k(comparison: pd.DataFrame) -> Figure:
    """For each cohort that has a test, a line of -log10 p over K for each signature."""
    names = list(comparison["signature"].unique())
    cohorts = comparison.dropna().groupby("cohort", sort=False)
    figure, axes = _grid(len(cohorts), 4, 2.1, 1.9)
    lines = {}
    for ax, (cohort, rows) in zip(axes, cohorts, strict=True):
        for name, own in rows.groupby("signature"):
            position = names.index(name)
            colour, marker = style.colour(position), "osD^vP"[position % 6] + "-"
            (lines[name],) = ax.plot(own["k"], -np.log10(own["p_value"]), marker, c=colour, ms=3.5)
        ax.axhline(-np.log10(0.05), color="black", linestyle=":", linewidth=0.8)
        ax.set(title=cohort, xticks=rows["k"].unique(), ylim=(0, 5.6), xlabel="K")
        if ax.get_subplotspec().is_first_col():  # type: ignore[union-attr]
            ax.set_ylabel("-log10 p")
    shown = [name for name in names if name in lines]
    figure.legend([lines[name] for name in shown], shown, loc="outside upper center", ncols=3)
    return figure


def gene_layers(mutated: pd.DataFrame, scores: Mapping[str, pd.DataFrame]) -> Figure:
    """Mutations (1, 0 or NaN) beside z-scores of other kinds, for the same patients x genes."""
    genes = mutated.mean().sort_values(ascending=False, kind="stable").index
    patients = mutated.sort_values(list(genes), ascending=False).index
    figure, axes = plt.subplots(
        1, 1 + len(scores), figsize=(8.5, 1.2 + 0.14 * len(genes)), sharey=True, squeeze=False
    )
    binary = mpl.colormaps["Greys"].with_extremes(bad=_UNMEASURED)
    layers = [
        ("Mutated", mutated, binary, 0, 1),
        *((n, z, _SIGNED, -3, 3) for n, z in scores.items()),
    ]
    for ax, (name, table, colours, low, high) in zip(axes.flat, layers, strict=True):
        shown = table.reindex(index=patients, columns=genes).T
        image = ax.imshow(
            shown, colours, aspect="auto", vmin=low, vmax=high, interpolation="nearest"
        )
        ax.set(title=name, xticks=[], xlabel=f"{len(patients)} patients")
        ax.spines[:].set_visible(True)
    axes[0, 0].set_yticks(range(len(genes)), genes, size=7)
    figure.colorbar(image, ax=axes, shrink=0.6, label="Standard deviations from the mean")
    return figure


def target_excess(tests: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Each target's excess in each cohort's poor group, marked by how far the tests support it."""
    rows = tests.reset_index().sort_values("gene", ascending=False)
    ax = style.axes(ax, 6.5, 1.4 + 0.16 * rows["gene"].nunique())
    position = pd.Series(pd.factorize(rows["gene"])[0], rows.index)
    raised, supported = rows["q_value"] < 0.05, rows["p_both"] < 0.05
    for chosen, label, colour, marker in [
        (~raised, "not clearly raised", style.GREY, "."),
        (raised & ~supported, "raised, group not clearly worse", style.colour(0), "x"),
        (supported, "supported: raised, group worse", style.colour(4), "o"),
    ]:
        ax.plot(rows["excess"][chosen], position[chosen], marker, color=colour, ms=5, label=label)
    ax.set_yticks(position.unique(), rows["gene"].unique(), size=7)
    ax.axvline(0, color=style.GREY, linewidth=0.8)
    ax.grid(axis="y", color="0.92")
    ax.set_xlabel("Excess in the poor-prognosis group (standard deviations of the ranks)")
    ax.figure.legend(loc="outside upper center", ncols=3, fontsize=8, columnspacing=1)
    return ax


def rank_strips(shifts: Mapping[str, pd.DataFrame], ax: Axes | None = None) -> Axes:
    """After each change, the ranks of the pathways that were in the top three before it."""
    ax = style.axes(ax, 6.5, 1.2 + 0.5 * len(shifts))
    for row, table in enumerate(shifts.values()):
        spread = np.linspace(-0.3, 0.3, len(table))
        ax.plot(table["rank_after"], row + spread, "o", color=style.colour(0), ms=3.5, alpha=0.7)
    ax.axvline(3.5, color="black", linestyle=":", linewidth=0.8)
    ax.set_yticks(range(len(shifts)), list(shifts))
    ax.set(xscale="log", xlabel="Rank after the change", ylim=(len(shifts) - 0.5, -0.5))
    last = max(10, *(table["rank_after"].max() for table in shifts.values()))
    ticks = [rank for rank in (1, 2, 3, 10, 30, 100, 300, 1000, 3000, 10_000) if rank <= last]
    ax.set(xticks=ticks, xlim=(0.8, 1.25 * last))
    for row in range(1, len(shifts)):
        ax.axhline(row - 0.5, color="0.9", linewidth=0.8)
    return ax


def _grid(n: int, columns: int, width: float, height: float) -> tuple[Figure, list[Axes]]:
    columns = min(n, columns)
    rows = -(-n // columns)
    figure = plt.figure(figsize=(width * columns + 0.4, height * rows + 0.3), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, i + 1) for i in range(n)]
