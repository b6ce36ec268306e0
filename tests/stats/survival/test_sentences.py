import numpy as np
import pandas as pd
import pytest

from pathlib_core.stats.survival import single_genes
from pathlib_core.stats.survival.survey import describe_lead


@pytest.mark.parametrize(
    ("lead", "words"),
    [
        (0.6, "more clearly by a than by b"),
        (-0.6, "less clearly by a than by b"),
        (-0.001, "about as well by a as by b. The lead averages +0.00"),
        (np.nan, "No cohort"),
    ],
)
def test_a_lead_opens_with_its_verdict(lead, words):
    assert words in describe_lead(pd.DataFrame({"lead": [lead], "coverage": 1.0}), "a", "b")


def test_a_lead_from_few_of_the_genes_says_so():
    leads = pd.DataFrame({"lead": [1.0], "coverage": 0.5})
    assert "partial evidence, from 50%" in describe_lead(leads, "a", "b")
    assert "partial" not in describe_lead(leads.assign(coverage=0.8), "a", "b")


def test_single_genes_are_named_only_if_they_pass():
    tests = pd.DataFrame({"cohort": ["C", "D"], "gene": "G", "p_value": 0.01, "q_value": [0.02, 1]})
    assert "1 of the 2 tests (G in C)" in single_genes.describe(tests, "x")
    assert "not clearly linked to survival in the only" in single_genes.describe(tests[1:], "x")
