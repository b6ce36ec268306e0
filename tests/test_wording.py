import pytest

from pathlib_core.wording import counted, holds, listed, named, out_of


@pytest.mark.parametrize(
    ("n", "total", "text"),
    [
        (0, 1, "no test"),
        (1, 1, "the only test"),
        (0, 2, "neither of the 2 tests"),
        (2, 2, "both tests"),
        (0, 3, "none of the 3 tests"),
        (1, 3, "1 of the 3 tests"),
        (3, 3, "all 3 tests"),
    ],
)
def test_a_count_reads_well_for_none_one_and_many(n, total, text):
    assert out_of(n, total, "test") == text


def test_a_finding_in_no_case_opens_with_its_denial():
    assert holds("Yes", "No", 1, 3, "test") == "Yes in 1 of the 3 tests"
    assert holds("Yes", "No", 0, 3, "test") == "No in any of the 3 tests"
    assert holds("Yes", "No", 0, 2, "test") == "No in either of the 2 tests"


def test_names_are_listed_and_a_long_list_is_cut():
    assert [named(names) for names in ("", "A", "ABC")] == ["", " (A)", " (A, B and C)"]
    assert listed("ABCDE", most=2) == "A, B and 3 more"
    assert listed("AB", "or") == "A or B"


def test_a_noun_follows_its_number():
    assert [counted(n, "gene") for n in (0, 1, 1200)] == ["no genes", "1 gene", "1,200 genes"]
