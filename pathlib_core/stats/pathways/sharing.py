"""What the groups' best pathways have in common."""

import pandas as pd

from pathlib_core.solvers.pathway_fit import PathwayFit


def sharing(fit: PathwayFit) -> pd.DataFrame:
    """For each pathway among any group's three best: those groups, and its lead genes there."""
    frequencies = fit.cohort.frequencies().fillna(0)
    rows = [
        {
            "pathway": name,
            "n_groups": len(found),
            "groups": " ".join(found["group"]),
            "lead_genes": " ".join(
                frequencies.loc[found["group"], fit.gene_sets.members(name)]
                .mean()
                .nlargest(3)
                .index
            ),
        }
        for name, found in fit.table(3).groupby("pathway", sort=False)
    ]
    return pd.DataFrame(rows).sort_values(
        "n_groups", ascending=False, kind="stable", ignore_index=True
    )


def commonest_member(fit: PathwayFit) -> tuple[str, int]:
    """The gene that is in most of the groups' three best pathways, and in how many."""
    table = fit.table(3)
    counts = (table["genes"] + " " + table["added_genes"]).str.split().explode().value_counts()
    return counts.index[0], int(counts.iloc[0])
