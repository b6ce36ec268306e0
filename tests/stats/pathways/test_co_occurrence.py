import pandas as pd
import pytest

from pathlib_core.stats.pathways.co_occurrence import describe_pairs

TOGETHER, APART, NEITHER = "co-occur", "exclude each other", "no evidence"


def pairs(*verdicts, n_both=7):
    table = pd.DataFrame({"verdict": verdicts, "first": "1. A", "second": "4. B, C, …"})
    q_values = [1 if verdict == NEITHER else 0.01 for verdict in verdicts]
    return table.assign(n_both=n_both, expected=3.0, p_value=q_values, q_value=q_values)


@pytest.mark.parametrize(
    ("verdicts", "phrase"),
    [
        ([NEITHER], "pathways 1 (A) and 4 (B, C and others) neither"),
        ([NEITHER] * 3, "We tested 3 pairs."),
        ([APART], "in different patients"),
        ([NEITHER, TOGETHER, NEITHER], "in the same patients"),
        ([NEITHER, TOGETHER, NEITHER], "only this one"),
        ([APART, APART, NEITHER], "none co-occurs and 2 are exclusive."),
        ([TOGETHER, TOGETHER, APART], "2 co-occur and one is exclusive."),
    ],
)
def test_pairs_are_described_in_good_english_however_many(verdicts, phrase):
    assert phrase in describe_pairs(pairs(*verdicts))


@pytest.mark.parametrize(("n", "phrase"), [(0, "no patient has"), (1, "one patient has")])
def test_few_patients_are_counted_in_words(n, phrase):
    assert phrase in describe_pairs(pairs(APART, n_both=n))
