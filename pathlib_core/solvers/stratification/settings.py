"""The constants of network-based stratification."""

from dataclasses import dataclass, fields
from typing import Literal, get_args

from pathlib_core.errors import check_number, unknown

Updates = Literal["hofree", "pynbs", "cai"]


@dataclass(frozen=True)
class Settings:
    """The method's constants. The defaults are those of Zhong et al.

    Attributes:
        alpha: α, the share of a gene's signal that moves on to its neighbours at each step.
        strength: λ, the weight of the network in the factorisation.
        n_neighbours: k of the nearest-neighbour graph, the gene itself included.
        patient_fraction: The share of patients in a resample.
        gene_fraction: The share of genes whose mutations a resample sees. Below 1, each resample
            is smoothed and factorised alone, which takes some 30 times as long.
        updates: "hofree" runs Hofree's updates to convergence. The others are slow, and for
            comparison: "pynbs" stops them after 250 plain iterations, and "cai" runs Cai's.
    """

    alpha: float = 0.7
    strength: float = 200.0
    n_neighbours: int = 11
    patient_fraction: float = 0.8
    gene_fraction: float = 1.0
    updates: Updates = "hofree"

    def __post_init__(self) -> None:
        check_number("alpha", self.alpha, 0, 0.99)
        check_number("strength (λ)", self.strength, 0, 1e9)
        check_number("n_neighbours", self.n_neighbours, 1, 1000, whole=True)
        check_number("patient_fraction", self.patient_fraction, 0.5, 1)
        check_number("gene_fraction", self.gene_fraction, 0.5, 1)
        if self.updates not in get_args(Updates):
            raise unknown("kind of updates", self.updates, get_args(Updates))
        # One type for each, so that 200 and 200.0 are one key in the cache.
        for field in fields(self):
            if field.type in (int, float):
                object.__setattr__(self, field.name, field.type(getattr(self, field.name)))  # type: ignore[operator]


ZHONG = Settings()
