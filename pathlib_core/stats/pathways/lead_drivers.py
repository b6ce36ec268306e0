"""Where an anchored fit puts each group's most often mutated driver, in or out of its top three."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from pathlib_core.solvers.anchored.result import AnchoredFit
from pathlib_core.stats.adjust import bh


def lead_places(fit: AnchoredFit, known: Mapping[str, pd.Series]) -> pd.DataFrame:
    """A row for each lead driver of each group of `driver_frequencies`; ties have a row each.

    Columns:
        share: Of the group's patients, those with the gene mutated.
        gene_rank, gene_q: Its place among the genes by evidence, and its own q-value.
        pathway_rank: The place of the best pathway that lists or adds it; missing if none does.
    """
    rows = []
    for group, shares in known.items():
        genes, chosen = fit.genes(group), fit.of(group).selection
        q_values = pd.Series(bh(genes["p_value"]), genes.index)
        for gene in shares.index[shares == shares.max()]:
            j = fit.cohort.genes.get_loc(gene)
            holds = fit.candidates.members[[j]].toarray()[0, chosen.order] > 0
            places = np.flatnonzero(holds | (chosen.order == chosen.host[j])) + 1
            place = places[0] if len(places) else np.nan
            rows.append(
                (group, gene, shares[gene], genes.index.get_loc(gene) + 1, q_values[gene], place)
            )
    columns = ["group", "lead", "share", "gene_rank", "gene_q", "pathway_rank"]
    return pd.DataFrame(rows, columns=columns)
