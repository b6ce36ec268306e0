"""A fit's best pathways with all their tests, whichever method fitted them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from pathlib_core.errors import InputError, check_number
from pathlib_core.parallel import progress
from pathlib_core.solvers.anchored.result import AnchoredFit
from pathlib_core.solvers.anchored.selection import LEAST_PRICE
from pathlib_core.solvers.pathway_fit import PathwayFit
from pathlib_core.solvers.published.fit import PublishedFit
from pathlib_core.stats.adjust import bh
from pathlib_core.stats.pathways.altered import FDR, altered
from pathlib_core.stats.pathways.bootstrap import stability
from pathlib_core.stats.pathways.permutation import permutation_test, suitable_null
from pathlib_core.stats.pathways.specificity import specificity

_FIRST = ["group", "rank", "pathway", "score", "p_value", "q_value", "genes", "added_genes"]
_BRIEF = ["group", "rank", "pathway", "score", "q_value", "pattern", "lead_gene", "added_genes"]


@dataclass(frozen=True, eq=False)
class Assessment:
    """What is reported of a fit.

    Attributes:
        question: What a small `q_value` says of pathways.
        pathways: The best pathways of each group.
        q_values: Groups x pathways, for all pathways.
        additions, genes: The evidence for the added genes and for every gene that has some. They
            are empty for the published method, which has none.
    """

    question: str
    pathways: pd.DataFrame
    q_values: pd.DataFrame
    additions: pd.DataFrame = field(default_factory=pd.DataFrame)
    genes: pd.DataFrame = field(default_factory=pd.DataFrame)

    def brief(self) -> pd.DataFrame:
        """The columns of `pathways` that fit on a page."""
        if "pattern" not in self.pathways:
            return self.pathways
        return self.pathways.filter([*_BRIEF, "q_specific", "stability"])

    def brief_additions(self) -> pd.DataFrame:
        """The columns of `additions` that fit on a page."""
        return self.additions.drop(
            columns=["pathway", "n_assayed", "price", "n_links", "n_links_expected"]
        )

    def describe(self) -> list[str]:
        """The findings, in a sentence or a few."""
        found = self.pathways[self.pathways["q_value"] <= FDR]
        n, n_groups = len(found), len(self.q_values)
        verb, _, rest = self.question.partition(" ")
        verb = verb if n > 1 else {"are": "is"}.get(verb, f"{verb}s")
        sentences = [
            f"{n or 'None'} of the {len(self.pathways)} reported pathways {verb} {rest}, "
            f"at a false discovery rate of {FDR}."
        ]
        if not n:
            return sentences
        if n_groups > 1:
            n_with = found["group"].nunique()
            where = "every group" if n_with == n_groups else f"{n_with} of the {n_groups} groups"
            sentences[0] += f" Each group is counted separately, and there is a finding in {where}."
        if "pattern" in found:
            leads = found["lead_gene"].value_counts(sort=False).nlargest(6).index
            single = _how_many((found["pattern"] == "single gene").sum(), n)
            sentences.append(
                f"A single gene carries {single}. The lead "
                f"{'gene is' if len(leads) == 1 else 'genes include'} {', '.join(leads)}."
            )
        if "q_specific" in found:
            specific = _how_many((found["q_specific"] <= FDR).sum(), n)
            sentences.append(f"The mutations are specific to the group in {specific}.")
        return sentences


def _how_many(n: int, n_passing: int) -> str:
    if n_passing == 1:
        return "the pathway that passes" if n else "no pathway that passes"
    part = {0: "none", n_passing: "each"}.get(n, f"{n:,}")
    return f"{part} of the {n_passing:,} pathways that pass"


def side_by_side(fits: Mapping[str, PathwayFit], group: str) -> pd.DataFrame:
    """Each fit's three best pathways in a group, with their most often mutated genes."""
    rows = []
    for method, fit in fits.items():
        shares = fit.cohort.group(group).frequencies().iloc[0]
        for rank, name in enumerate(fit.top(group)["pathway"], 1):
            members, added = fit.gene_sets.members(name), fit.added(name, group)
            most = shares[members + added].dropna().nlargest(3)
            text = ", ".join(
                f"{gene} ({share:.0%}{', added' * (gene in added)})" for gene, share in most.items()
            )
            rows.append((method, rank, name, len(members), len(added), text))
    columns = ["method", "rank", "pathway", "n_members", "n_added", "most_mutated"]
    return pd.DataFrame(rows, columns=columns)


def assess(
    fit: PathwayFit,
    n_top: int = 10,
    *,
    groups: Sequence[str] | None = None,
    null: str = "auto",
    n_permutations: int = 1000,
    n_bootstraps: int = 100,
    seed: int = 0,
) -> Assessment:
    """Test the best pathways of a fit, and return the `Assessment`.

    Args:
        n_top: How many to report for each group. An anchored fit also reports any further down that
            is significant.
        groups: Those to report; by default all.
        null: For the published method: see `permutation_test`.
        n_permutations: For an anchored fit they serve only the test of specificity, where there are
            groups.
        n_bootstraps: Resamples of the patients, for the stability of an anchored fit.
    """
    check_number("n_top", n_top, 1, whole=True)
    groups = list(fit.scores.index if groups is None else groups)
    if isinstance(fit, PublishedFit):
        null = suitable_null(fit.cohort) if null == "auto" else null
        test = permutation_test(fit, n_permutations, null, seed)
        table = test.table(n_top)
        question = f"score higher than under the null {null}"
        return Assessment(question, table[table["group"].isin(groups)], test.q_values.loc[groups])
    assert isinstance(fit, AnchoredFit)
    if null != "auto":
        raise InputError(
            f'The null {null!r} is for method="published". The anchored method tests against its '
            'own background: leave null at "auto".'
        )
    parts = [
        _one_group(fit, group, n_top, n_bootstraps, seed)
        for group in progress(groups, "Bootstrap", len(groups))
    ]
    pathways, additions, genes, q_values = (
        pd.concat(tables, ignore_index=True) for tables in zip(*parts, strict=True)
    )
    if len(fit.scores) > 1:
        p_values = specificity(fit.cohort, fit.gene_sets, n_permutations, seed)
        cells = (
            p_values.index.get_indexer(pathways["group"]),
            p_values.columns.get_indexer(pathways["pathway"]),
        )
        pathways["p_specific"] = p_values.to_numpy()[cells]
        pathways["q_specific"] = bh(p_values)[cells]
    question = "are mutated beyond the background"
    return Assessment(question, pathways, q_values.set_axis(groups), additions, genes)


def _one_group(
    fit: AnchoredFit, group: str, n_top: int, n_bootstraps: int, seed: int
) -> tuple[pd.DataFrame, ...]:
    """The group's pathways, added genes and genes, and a row of all its q-values."""
    tests, stable = altered(fit, group, seed), stability(fit, group, n_bootstraps, seed)
    shown = np.flatnonzero((np.arange(len(tests)) < n_top) | (tests["q_value"] <= FDR))
    pathways = fit.top(group, shown[-1] + 1).iloc[shown].join(tests, on="pathway")
    pathways = pathways[[*_FIRST, *pathways.columns.drop(_FIRST)]].assign(
        counted_elsewhere=[_counted_elsewhere(fit, group, p) for p in fit.ranking(group)[shown]],
        stability=pathways["pathway"].map(stable.pathways),
        lead_stability=pathways["lead_gene"].map(stable.genes).fillna(0),
    )
    additions = fit.additions(group)
    additions = additions[additions["rank"].isin(pathways["rank"])]
    additions = additions.assign(
        stability=additions["gene"].map(stable.placings),
        gene_stability=additions["gene"].map(stable.genes),
    )
    genes = fit.genes(group).reset_index()
    genes = genes.assign(q_value=bh(genes["p_value"]))[genes["evidence"] > 0]
    genes.insert(0, "group", group)
    return pathways, additions, genes, tests[["q_value"]].reindex(fit.gene_sets.names).T


def _counted_elsewhere(fit: AnchoredFit, group: str, pathway: int) -> str:
    """The notable members whose evidence went to the score of another pathway."""
    part, members = fit.of(group), fit.candidates.members[:, [pathway]].indices
    elsewhere = ~np.isin(part.selection.explained_by[members], [-1, pathway])
    notable = part.value[members] > LEAST_PRICE
    return " ".join(sorted(fit.cohort.genes[members[elsewhere & notable]]))
