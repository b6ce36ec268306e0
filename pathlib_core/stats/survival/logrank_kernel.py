"""The log-rank statistic of many groupings of the same patients, on arrays.

Patients are visited from the last to leave to the first, so those seen so far are the ones at risk.
At each time with d deaths among N at risk, n[g] of them in group g:

    observed - expected [g] += deaths in g - n[g] d / N
    covariance [g, h] += d (N - d) / (N - 1) * (n[g] / N) * ((g == h) - n[h] / N)

The innermost loops run over a block of groupings, which the processor takes several at a time.
"""

import numpy as np
from numba import njit

from pathlib_core.cache import cached

#: Draws grow tenfold until this many are as extreme as the data: a relative error of 7%.
_ENOUGH, _FIRST_DRAWS = 200, 2000
_BLOCK = 64


def statistics(codes: np.ndarray, days: np.ndarray, event: np.ndarray) -> np.ndarray:
    """The chi-square statistic of each row of `codes`: groupings x patients, groups from 0."""
    order, terms = _terms(days, event)
    padded = np.pad(codes[:, order].astype(np.int32), [(0, -len(codes) % _BLOCK), (0, 0)])
    blocks = np.split(padded, len(padded) // _BLOCK)
    found = [_block(block.T.copy(), block.max() + 1, terms) for block in blocks]
    return np.concatenate(found)[: len(codes)]


def expected_events(days: np.ndarray, event: np.ndarray) -> np.ndarray:
    """How many events each patient's follow-up would hold if all had the same hazard."""
    order, terms = _terms(days, event)
    return np.cumsum(terms[::-1, 1])[::-1][np.argsort(order)]


@cached
def permutation_test(
    codes: np.ndarray, days: np.ndarray, event: np.ndarray, max_draws: int, seed: int
) -> tuple[np.ndarray, np.ndarray, int]:
    """Each grouping's p-value, the same adjusted for taking the best one, and the draws made.

    All groupings see the same shuffles, so the adjustment (Westfall and Young's single-step
    minimum p) does not punish groupings for being alike.
    """
    drawn = statistics(codes, days, event)[:, None]
    order, terms = _terms(days, event)
    codes = np.ascontiguousarray(codes[:, order], np.int32)
    rng = np.random.default_rng(seed)
    while True:
        made = drawn.shape[1] - 1
        more = min(max(10 * made, _FIRST_DRAWS), max_draws) - made
        drawn = np.hstack([drawn, _shuffled(codes, terms, more, rng)])
        # Equal statistics, summed in another order, must count as equal.
        floor = drawn * (1 - 1e-9) - 1e-12
        if made + more == max_draws or (drawn >= floor[:, :1]).sum(axis=1).min() > _ENOUGH:
            break
    n = drawn.shape[1]
    extreme = np.array(
        [n - np.searchsorted(np.sort(row), low) for row, low in zip(drawn, floor, strict=True)]
    )
    adjusted = (extreme.min(axis=0) <= extreme[:, :1]).mean(axis=1)
    return extreme[:, 0] / n, adjusted, n - 1


def _terms(days: np.ndarray, event: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The patients' order by falling time, and three numbers for each in that order.

    They are the event, d / N, and d (N - d) / ((N - 1) N²). Of patients with one time, only the
    last has the other two, since only then are all of them counted as at risk.
    """
    order = np.lexsort((event, -days))
    _, time, leaving = np.unique(-days, return_inverse=True, return_counts=True)
    at_risk, deaths = np.cumsum(leaving), np.bincount(time, event)
    terms = np.zeros((len(days), 3))
    terms[:, 0] = event[order]
    terms[at_risk - 1, 1] = deaths / at_risk
    terms[at_risk - 1, 2] = deaths * (at_risk - deaths) / np.maximum(at_risk - 1, 1) / at_risk**2
    return order, terms


@njit(cache=True, nogil=True)
def _shuffled(
    codes: np.ndarray, terms: np.ndarray, n_draws: int, rng: np.random.Generator
) -> np.ndarray:
    n = codes.shape[1]
    patients = np.arange(n, dtype=np.uint32)
    shuffles, groups = np.zeros((_BLOCK, n), np.uint32), np.empty((n, _BLOCK), np.int32)
    result = np.empty((len(codes), n_draws))
    for first in range(0, n_draws, _BLOCK):
        size = min(_BLOCK, n_draws - first)
        for draw in range(size):
            for i in range(n - 1, 0, -1):
                j = np.uint32(rng.random() * (i + 1))
                patients[i], patients[j] = patients[j], patients[i]
                shuffles[draw, i] = patients[i]
            shuffles[draw, 0] = patients[0]
        for row in range(len(codes)):
            own = codes[row]
            for i in range(n):
                for draw in range(_BLOCK):
                    groups[i, draw] = own[shuffles[draw, i]]
            result[row, first : first + size] = _block(groups, own.max() + 1, terms)[:size]
    return result


@njit(cache=True, nogil=True)
def _block(groups: np.ndarray, k: int, terms: np.ndarray) -> np.ndarray:
    """The statistic of each column of `groups`. The last group is implied by the others."""
    at_risk, score = np.zeros((k - 1, _BLOCK)), np.zeros((k - 1, _BLOCK))
    covariance = np.zeros((k - 1, k - 1, _BLOCK))
    for i in range(len(groups)):
        event, hazard, spread = terms[i, 0], terms[i, 1], terms[i, 2]
        for g in range(k - 1):
            for b in range(_BLOCK):
                member = 1.0 if groups[i, b] == np.int32(g) else 0.0
                at_risk[g, b] += member
                score[g, b] += event * member - hazard * at_risk[g, b]
            if spread:
                for h in range(g):
                    for b in range(_BLOCK):
                        covariance[g, h, b] -= spread * at_risk[g, b] * at_risk[h, b]
                for b in range(_BLOCK):
                    covariance[g, g, b] += spread * at_risk[g, b] * (i + 1.0 - at_risk[g, b])
    return np.array([_quadratic_form(score[:, b], covariance[:, :, b]) for b in range(_BLOCK)])


@njit(cache=True, nogil=True)
def _quadratic_form(score: np.ndarray, covariance: np.ndarray) -> float:
    """scoreᵀ covariance⁻¹ score, by an elimination that skips groups with no information."""
    total = 0.0
    for g in range(len(score)):
        if covariance[g, g] > 1e-9:
            total += score[g] ** 2 / covariance[g, g]
            for h in range(g + 1, len(score)):
                factor = covariance[h, g] / covariance[g, g]
                score[h] -= factor * score[g]
                for j in range(g + 1, h + 1):
                    covariance[h, j] -= factor * covariance[j, g]
    return total
