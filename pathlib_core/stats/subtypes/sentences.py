"""Results about subtypes, in sentences that read well whatever the outcome."""

from collections.abc import Iterable, Mapping

import pandas as pd

from pathlib_core.errors import examples


def listed(items: Iterable[object], last: str = "and") -> str:
    """Such as "A", "A and B" or "A, B and C"."""
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(n: int, noun: str) -> str:
    """Such as "no genes", "1 gene" or "1,200 genes"."""
    return f"1 {noun}" if n == 1 else f"{n:,} {noun}s" if n else f"no {noun}s"


def part_of(n: int, total: int, noun: str) -> str:
    """Such as "none of the 5 genes", "2 of the 5 genes" or "all 5 genes"."""
    if total == 1:
        return f"the one {noun}" if n else f"no {noun}"
    if n == total:
        return f"both {noun}s" if n == 2 else f"all {n:,} {noun}s"
    return f"{f'{n:,}' if n else 'none'} of the {total:,} {noun}s"


def confidence(table: pd.DataFrame) -> str:
    """How sure the subtypes in a table by patient are, and who is an `outlier`."""
    known = table.loc[~table["outlier"], "confidence"].dropna()
    if known.empty:
        text = "With a single group there is no confidence to give."
    else:
        sure = part_of(int((known >= 0.8).sum()), len(known), "patient")
        text = f"The confidence is 0.8 or more for {sure} in a subtype."
    if len(odd := table.index[table["outlier"]]):
        text += f" We set aside {counted(len(odd), 'outlier')} ({examples(odd)})."
    return text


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
