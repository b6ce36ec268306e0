"""Matrices as pictures, and recovery of the truth behind them."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike


def matrices(named: Mapping[str, tuple[ArrayLike, str, str]]) -> Figure:
    """Side by side, from a title to a matrix and the names of its rows and columns."""
    figure, axs = plt.subplots(1, len(named), figsize=(8, 2.6), layout="constrained", squeeze=False)
    for ax, (title, (matrix, rows, columns)) in zip(axs.flat, named.items(), strict=True):
        values = np.asarray(matrix, float)
        extent = (0.5, values.shape[1] + 0.5, len(values) + 0.5, 0.5)
        # The columns of a narrow matrix must not be blurred into each other.
        blend = "antialiased" if min(values.shape) > 50 else "nearest"
        ax.imshow(values, "Blues", aspect="auto", vmin=0, extent=extent, interpolation=blend)
        ax.set(title=title, xlabel=columns, ylabel=rows)
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_locator(MaxNLocator(3 if max(values.shape) > 50 else 5, integer=True))
    return figure


def small_matrices(named: Mapping[str, pd.DataFrame]) -> Figure:
    """Tables of a few entries from 0 to 1, side by side, with every name and number written out."""
    widths = [table.shape[1] for table in named.values()]
    figure, axs = plt.subplots(
        1, len(named), figsize=(8, 2.5), width_ratios=widths, layout="constrained", squeeze=False
    )
    for ax, (title, table) in zip(axs.flat, named.items(), strict=True):
        ax.imshow(table, "Blues", vmin=0, vmax=1)
        for (row, column), value in np.ndenumerate(table):
            ink = "white" if value > 0.6 else "black"
            ax.text(column, row, f"{value:.2g}", ha="center", va="center", color=ink)
        ax.set_xticks(range(table.shape[1]), table.columns, rotation=90)
        ax.set_yticks(range(len(table)), table.index)
        ax.tick_params(length=0)
        ax.spines[:].set_visible(False)
        ax.set(title=title, anchor="N")
    return figure


def recovery_by_rate(table: pd.DataFrame, measures: Mapping[str, str]) -> Figure:
    """Each measure's mean over replicates against the mutation rate, with a line per variant.

    The first variant is a broad band, which stays in sight where others lie on top of it.
    """
    figure, axs = plt.subplots(
        1, len(measures), figsize=(8, 3.8), layout="constrained", sharey=True
    )
    for ax, (measure, title) in zip(axs, measures.items(), strict=True):
        means = table.pivot_table(measure, "mutation_rate", "variant", sort=False).sort_index()
        first, *others = means
        ax.semilogx(means[first], ".-", lw=6, ms=14, color="0.8", label=first)
        for variant, marker in zip(others, "sv^<>D", strict=False):
            ax.semilogx(means[variant], marker=marker, ms=4, lw=1, label=variant, mfc="none")
        ax.set_xticks(means.index, [f"{rate:g}" for rate in means.index])
        ax.minorticks_off()
        ax.set(title=title, xlabel="Mutation rate in an altered pathway")
    axs[0].set_ylabel("Recovery (1 is perfect)")
    figure.legend(*axs[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure
