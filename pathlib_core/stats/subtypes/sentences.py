"""Results about subtypes, in sentences that read well whatever the outcome."""

from collections.abc import Iterable, Mapping

import pandas as pd

from pathlib_core.wording import listed


def named_subtypes(subtypes: pd.Series, defining: pd.DataFrame) -> str:
    """Each subtype's size, and its first gene in the table of `defining_genes`."""
    sizes = subtypes.value_counts().sort_index()
    if len(sizes) == 1:
        return f"The {sizes.sum():,} patients stay in one group, so there is nothing to compare."
    text = f"The cohort forms {len(sizes)} subtypes, of {listed(f'{n:,}' for n in sizes)} patients."
    if defining.empty:
        return text
    genes = defining.groupby("subtype")["gene"].first()
    leading = listed(f"{gene} for subtype {subtype}" for subtype, gene in genes.items())
    return f"{text} The gene that most sets a subtype apart is {leading}."


def survival(endpoint: str, p_logrank: float, p_cox: float | None, given: Iterable[str]) -> str:
    """The verdict of the log-rank test, and that of a Cox model that was `given` covariates."""
    differ, covariates = p_logrank < 0.05, listed(given)
    verdict = "differ" if differ else "do not clearly differ"
    text = f"The subtypes {verdict} in {endpoint} (log-rank p = {p_logrank:.2g})."
    if p_cox is None or not covariates:
        return text
    adjusted = {
        (True, True): "The difference remains",
        (True, False): "The difference is no longer clear",
        (False, True): "A difference does appear",
        (False, False): "Nor do they",
    }[bool(differ), bool(p_cox < 0.05)]
    return f"{text} {adjusted} after allowing for {covariates} (Cox model, p = {p_cox:.2g})."


def differences(p_values: Mapping[str, float]) -> str:
    """What the subtypes differ in, from Fisher's p-value for each of grade and stage."""
    clear, unclear = (
        [f"{name} (p = {p:.2g})" for name, p in p_values.items() if (p < 0.05) == side]
        for side in (True, False)
    )
    if not clear:
        return f"The subtypes do not clearly differ in {listed(unclear, 'or')}."
    rest = f", but not clearly in {listed(unclear, 'or')}" if unclear else ""
    return f"The subtypes differ in {listed(clear)}{rest}."
