"""A group's best pathways in words, by the genes that stand out in them."""

from collections.abc import Iterable, Mapping

import pandas as pd

from pathlib_core.solvers.pathway_fit import PathwayFit
from pathlib_core.stats.pathways.altered import FDR
from pathlib_core.wording import listed


def best_genes(fit: PathwayFit, group: str) -> pd.DataFrame:
    """The most often altered gene of each of the three best pathways, added genes included.

    `held` is the set of all the pathway's genes.
    """
    shares, rows = fit.cohort.frequencies().loc[group], []
    for name in fit.top(group)["pathway"]:
        added = fit.added(name, group)
        own = shares[fit.gene_sets.members(name) + added].fillna(0)
        rows.append((name, own.idxmax(), own.max(), own.idxmax() in added, set(own.index)))
    return pd.DataFrame(rows, columns=["pathway", "gene", "share", "added", "held"])


def describe_best(best: pd.DataFrame, group: str, method: str) -> str:
    """The first row of `best_genes` in two sentences."""
    first = best.iloc[0]
    text = f"By the {method} method, the best pathway of {group} is {first['pathway']}."
    if not first["share"]:
        return f"{text} No patient has any of its genes altered."
    added = ", which the fit added to it" if first["added"] else ""
    share = f"{first['share']:.0%}" if first["share"] >= 0.01 else "under 1%"
    return f"{text} Its most often altered gene, in {share} of patients, is {first['gene']}{added}."


def describe_significant(q_values: pd.Series) -> str:
    """How many of the reported pathways, given best first, pass their test."""
    n, passes = len(q_values), (q_values <= FDR).to_numpy()
    text = f"The best pathway is {'' if passes[0] else 'not '}significant"
    text += f" (q = {q_values.iloc[0]:.2g})."
    if n == 1:
        return text
    more = passes[1:].sum()
    if n == 2:
        return f"{text} The second {'passes' if more else 'does not pass'} at q ≤ {FDR}."
    count = {0: "none passes", 1: "one passes", n - 1: "all pass"}.get(more, f"{more} pass")
    return f"{text} Of the {n - 1} others reported, {count} at q ≤ {FDR}."


def describe_methods(best: Mapping[str, pd.DataFrame]) -> str:
    """Whether the methods' tables from `best_genes` name the same genes."""
    genes = {name: table.loc[table["share"] > 0, "gene"].unique() for name, table in best.items()}
    first, *others = (set(names) for names in genes.values())
    lead = "Named by their most often altered genes, the top pathways come down to"
    if all(other == first for other in others):
        verdict = "The methods lead with the same genes. " if others else ""
        return f"{verdict}{lead} {_listed(next(iter(genes.values())))}."
    # One method's lead gene may be the second gene of the other's pathway.
    held = (set().union(*table["held"]) for table in best.values())
    common = sorted(first.union(*others).intersection(*held))
    verdict = f"both report {listed(common)}" if common else "lead with different genes"
    each = (f"{_listed(names)} by the {method} method" for method, names in genes.items())
    return f"The methods {verdict}. {lead} {', and to '.join(each)}."


def _listed(genes: Iterable[str]) -> str:
    return listed(genes) or "no altered gene"
