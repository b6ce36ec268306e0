"""Sentences about subtypes say what happened, in good English, for each outcome."""

import pandas as pd
import pytest

from pathlib_core.solvers.stratification.classify import Subtypes
from pathlib_core.stats.subtypes import controls, sentences
from pathlib_core.stats.subtypes.panel_comparison import describe_stability, describe_wins
from pathlib_core.stats.survival.survival_models import Cox


@pytest.mark.parametrize(
    ("p_values", "expected"),
    [
        ({"grade": 0.01, "stage": 0.02}, "differ in grade (p = 0.01) and stage (p = 0.02)"),
        (
            {"grade": 0.5, "stage": 0.02},
            "differ in stage (p = 0.02), but not clearly in grade (p = 0.5)",
        ),
        (
            {"grade": 0.5, "stage": 0.05},
            "do not clearly differ in grade (p = 0.5) or stage (p = 0.05)",
        ),
        ({"stage": 0.02}, "differ in stage (p = 0.02)"),
    ],
)
def test_grade_and_stage_share_one_verb(p_values, expected):
    assert sentences.differences(p_values) == f"The subtypes {expected}."


@pytest.mark.parametrize(
    ("p_logrank", "p_cox", "expected"),
    [
        (0.01, 0.01, "remains"),
        (0.01, 0.6, "no longer"),
        (0.6, 0.01, "appear"),
        (0.6, 0.6, "Nor do"),
    ],
)
def test_the_adjusted_verdict_is_told_from_the_plain_one(p_logrank, p_cox, expected):
    assert expected in sentences.survival("survival", p_logrank, p_cox, ["age"])
    assert "Cox" not in sentences.survival("survival", p_logrank, None, [])


def test_a_subtype_without_a_defining_gene_is_counted_and_not_named():
    subtypes = pd.Series([1, 1, 1, 2, 2])
    defining = pd.DataFrame({"subtype": [2, 2], "gene": ["TP53", "PTEN"]})
    text = sentences.named_subtypes(subtypes, defining)
    assert "of 3 and 2 patients" in text and text.endswith("is TP53 for subtype 2.")
    assert sentences.named_subtypes(subtypes, defining[:0]).endswith("patients.")
    assert "one group" in sentences.named_subtypes(subtypes[:3], pd.DataFrame())


def test_outliers_are_counted_apart_from_the_confident():
    table = pd.DataFrame(
        {"confidence": [1, 0.8, 0.5, 1], "outlier": [False] * 3 + [True]}, list("abcd")
    )
    text = Subtypes(table, None).describe()
    assert "2 of the 3 patients" in text and text.endswith("1 outlier (d).")
    assert "single group" in Subtypes(table.assign(confidence=float("nan")), None).describe()


def test_the_verdict_on_panels_leads_with_a_winner_and_groups_the_ties():
    wins = pd.DataFrame(
        {"p_value": [0.15, 1, 0.039], "better": ["neither", "neither", "the exome"]},
        ["cophenetic", "pac", "survival"],
    )
    text = describe_wins(wins)
    assert text.startswith("On equal terms, the exome beats the panels on differences in survival")
    assert text.count("Neither") == 1


def test_stability_is_compared_only_if_there_is_an_exome_and_a_panel():
    medians = pd.Series({"full": 0.9, "a": 0.8, "b": 0.95})
    assert "1 of the 2 panels" in describe_stability(medians)
    assert "is 0.800, against 0.900" in describe_stability(medians[:2])
    assert describe_stability(medians[1:]).endswith("0.800 for a and 0.950 for b.")
    assert describe_stability(medians[:1]).endswith("0.900 for full.")


def test_the_network_helps_only_if_it_beats_both_of_its_controls():
    def said(*scores):
        alone = pd.DataFrame([[0.6, *scores]] * 9, columns=[controls.SUBTYPES, *controls.CONTROLS])
        added = pd.DataFrame({controls.SUBTYPES: [0.6] * 9, controls.COVARIATES: 0.7})
        return " ".join(controls.Prediction(alone, added, ("age", "stage")).describe())

    assert "network improves" in said(0.5, 0.5, 0.5, 0.5)
    assert "are better than burden and the most" in said(0.5, 0.5, 0.5, 0.5)
    mixed = said(0.5, 0.6, 0.5, 0.7)
    assert "network does not clearly improve" in mixed and "age and stage worsens" in mixed
    assert "better than burden, but worse than the most" in mixed


@pytest.mark.parametrize(
    ("n", "opening"), [(0, "Unadjusted,"), (1, "Adjusted for A,"), (3, "Adjusted for A, B and C,")]
)
def test_a_cox_model_lists_its_covariates(n, opening):
    model = Cox(pd.DataFrame({"p_proportional": [1]}), 0.5, 1, tuple("ABC"[:n]), 50, 20, ())
    assert model.describe().startswith(opening)
