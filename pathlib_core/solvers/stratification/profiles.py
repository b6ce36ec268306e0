"""Smoothed profiles in the compact form that the fast factorisation multiplies by."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from pathlib_core.solvers.stratification.smoothing import (
    propagate,
    quantile_normalise,
    quantile_reference,
)

_RANK, _POWER_STEPS = 6, 6
# The peaks are as many entries as leave out only this share of the variance, within two bounds.
_WANTED_LOSS, _LEAST_KEPT, _MOST_KEPT = 0.002, 0.04, 0.12
_SAMPLE = 100_000


@dataclass(frozen=True, eq=False)
class Profiles:
    """The distinct rows of a patients x genes matrix, as `peaks + loadings @ background`.

    A smoothed profile is a few high values around its mutations on a low, diffuse background that
    patients largely share, so this form needs a small part of the arithmetic.

    Attributes:
        row_of: Each patient's row.
        reference: The distribution that every row was given, which a new patient needs too.
    """

    peaks: sparse.csr_array
    loadings: np.ndarray
    background: np.ndarray
    row_of: np.ndarray
    reference: np.ndarray


def distinct_rows(mutations: sparse.csr_array) -> np.ndarray:
    """For each patient a number from 0, in order of appearance, that equal profiles share."""
    rows = sparse.csr_array(mutations).sorted_indices()
    seen: dict[tuple[bytes, bytes], int] = {}
    spans = map(slice, rows.indptr[:-1], rows.indptr[1:])
    keys = ((rows.indices[span].tobytes(), rows.data[span].tobytes()) for span in spans)
    return np.array([seen.setdefault(key, len(seen)) for key in keys], int)


def smoothed_profiles(
    mutations: sparse.csr_array, adjacency: sparse.csr_array, alpha: float
) -> Profiles:
    """Propagate, quantile-normalise and compress, once for each distinct profile."""
    row_of = distinct_rows(mutations)
    _, first, counts = np.unique(row_of, return_index=True, return_counts=True)
    smoothed = propagate(mutations[first], adjacency, alpha)
    reference = quantile_reference(smoothed, counts)
    smoothed = quantile_normalise(smoothed, reference)
    return Profiles(*_compress(smoothed), row_of, reference)


def _compress(matrix: np.ndarray) -> tuple[sparse.csr_array, np.ndarray, np.ndarray]:
    """Peaks, and a background that makes the sum exact along the matrix's main directions.

    W and H lie close to those directions, so Wᵀ F and F Hᵀ lose far less than F itself does.
    """
    matrix = np.asarray(matrix, np.float32)
    # A fixed stream: this is part of the arithmetic, and none of the resampling.
    rng = np.random.default_rng(0)
    sample = rng.integers(matrix.size, size=_SAMPLE)
    allowed = _WANTED_LOSS * matrix.var(axis=0).mean(dtype=float) * _SAMPLE
    left, right = _main_directions(matrix, rng)
    dual = _product(right.T, np.linalg.pinv(_product(right, right.T), 1e-5, hermitian=True))

    def split(excess: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        sizes = np.sort(np.abs(excess.ravel()[sample]))
        lost = np.searchsorted(np.cumsum(sizes.astype(float) ** 2), allowed) / _SAMPLE
        threshold = np.quantile(sizes, np.clip(lost, 1 - _MOST_KEPT, 1 - _LEAST_KEPT))
        peaks = excess * (np.abs(excess) > threshold)
        rest = matrix - peaks
        along_left = _product(left.T, rest)
        along_right = _product(rest, dual) - _product(left, _product(along_left, dual))
        return peaks, np.hstack([left, along_right]), np.vstack([along_left, right])

    _, loadings, background = split(matrix - np.median(matrix, axis=0))
    peaks, loadings, background = split(matrix - _product(loadings, background))
    return sparse.csr_array(peaks), loadings, background


def _main_directions(matrix: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The first left singular vectors U, and Uᵀ times the matrix, by subspace iteration."""
    right = rng.standard_normal((min(3 * _RANK, *matrix.shape), matrix.shape[1]), np.float32)
    for _ in range(_POWER_STEPS):
        left = np.linalg.qr(_product(matrix, right.T))[0]
        right = _product(left.T, matrix)
    best = np.linalg.eigh(_product(right, right.T))[1][:, -_RANK:]
    return _product(left, best), _product(best.T, right)


def _product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """`left @ right` without BLAS, whose rounding can depend on its number of threads."""
    # einsum is fast only along a long, contiguous axis.
    laid_out = np.asfortranarray if right.shape[0] > right.shape[1] else np.ascontiguousarray
    return np.einsum("ij,jk->ik", left, laid_out(right))
