"""Comparison of groups, beside what an expert would write in NumPy.

scikit-fda's oneway_anova does less: it has a test of the means alone, and no pointwise tests, bands or covariances.
"""

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from bench.quadrature import trapezoid
from bench.rows.groups import grouped_walks
from bench.server import Server, curves
from bench.timing import Comparison, Floats, python_peer, row

GROUPS, BATCHES, BATCH = 3, 11, 909


class Study:
    """Curves whose group is their row modulo GROUPS. Every draw is a row of a matrix product."""

    def __init__(self, grid: Floats, x: Floats) -> None:
        self.rng, self.weights = np.random.default_rng(1), trapezoid(grid)
        self.group: NDArray[np.int64] = np.arange(len(x)) % GROUPS
        self.sizes = np.bincount(self.group).astype(float)
        self.centred = x - x.mean(axis=0)
        self.squares = self.centred**2
        self.residuals = x - np.array([x[g::GROUPS].mean(axis=0) for g in range(GROUPS)])[self.group]
        self.variances = np.array([x[g::GROUPS].var(axis=0, ddof=1) for g in range(GROUPS)])
        z = self.residuals * np.sqrt(self.weights)
        values, vectors = np.linalg.eigh(z.T @ z)
        self.k = int(np.searchsorted(values[::-1].cumsum(), 0.95 * values.sum())) + 1
        scores = z @ vectors[:, -self.k :]
        self.moments = np.hstack([scores, (scores[:, :, None] * scores[:, None, :]).reshape(len(x), -1)])

    def shuffles(self) -> Iterator[Any]:
        for _ in range(BATCHES):
            yield self.rng.permuted(np.broadcast_to(self.group, (BATCH, len(self.group))), axis=1)

    def statistics(self, labels: Any) -> tuple[Floats, Floats, Floats]:
        """Return the overall, the pointwise and the covariance statistic of each row of labels."""
        n, k, sizes = len(self.group), self.k, self.sizes[:, None, None]
        members = (labels == np.arange(GROUPS - 1)[:, None, None]).reshape(-1, n).astype(float)

        def sums(columns: Floats) -> Floats:
            first = (members @ columns).reshape(GROUPS - 1, len(labels), -1)
            return np.concatenate([first, [columns.sum(axis=0) - first.sum(axis=0)]])

        factors, terms = (1 - self.sizes / n) / (self.sizes - 1), sums(self.centred) ** 2 / sizes
        between, within = terms.sum(axis=0), factors[labels] @ self.squares - np.tensordot(factors, terms, axes=1)
        first, second = np.split(sums(self.moments), [k], axis=2)
        scatters = second.reshape(GROUPS, -1, k, k) - first[..., None] * (first / sizes)[..., None, :]
        gaps = scatters @ np.linalg.inv(scatters.sum(axis=0) / (n - GROUPS)) / (sizes[..., None] - 1) - np.eye(k)
        covariance = (self.sizes - 1) / 2 @ np.einsum("gbij,gbji->gb", gaps, gaps)
        return between @ self.weights / (within @ self.weights), between / within, covariance

    def greatest_t(self) -> Floats:
        means, squares = [], []
        for g, size in enumerate(self.sizes):
            signs = self.rng.integers(2, size=(BATCH, int(size)), dtype=bool) * (2 / size) - 1 / size
            means.append(signs @ self.residuals[g::GROUPS])
            squares.append(self.variances[g] / size - means[g] ** 2 / (size - 1))
        pairs = combinations(range(GROUPS), 2)
        ratios = [((means[g] - means[h]) ** 2 / (squares[g] + squares[h])).max(axis=1) for g, h in pairs]
        return np.asarray(np.sqrt(np.max(ratios, axis=0)))

    def run(self) -> Floats:
        """Find the p-values and the bands' critical values, and return the statistics, which no draw affects."""
        overall, pointwise, covariance = self.statistics(self.group[None])
        reached, greatest = np.zeros(2 + len(self.weights)), []
        for drawn in map(self.statistics, self.shuffles()):
            reached += np.column_stack([drawn[0] >= overall, drawn[1] >= pointwise, drawn[2] >= covariance]).sum(axis=0)
            greatest.append(drawn[1].max(axis=1))
        np.searchsorted(np.sort(greatest, axis=None), pointwise)
        np.quantile([self.greatest_t() for _ in range(BATCHES)], 0.95)
        for pair in map(list, combinations(range(GROUPS), 2)):
            squares = self.variances[pair] / self.sizes[pair, None]
            special.stdtrit(squares.sum(axis=0) ** 2 / (1 / (self.sizes[pair] - 1) @ squares**2), 0.975)
        return np.concatenate([overall, covariance, pointwise[0]])


def compare(server: Server, n: int, p: int) -> Comparison:
    from skfda import FDataGrid
    from skfda.inference.anova import oneway_anova

    grid, x, labels = grouped_walks(n, p, GROUPS, 0.1)

    def anova() -> None:  # another statistic, and no pointwise tests, bands or covariances
        groups = (FDataGrid(x[g::GROUPS], grid) for g in range(GROUPS))
        oneway_anova(*groups, n_reps=9999, random_state=1, equal_var=False)

    def statistics(r: dict[str, Any]) -> list[float]:
        return [r["mean_test"]["statistic"], r["covariance_test"]["statistic"], *r["pointwise_test"]["statistic"]]

    ours = server.job("compare", {"x": curves(grid, x, labels=labels)}, {"seed": 1}, statistics)
    peers = {"NumPy": python_peer(lambda: Study(grid, x).run()), "scikit-fda (means only)": python_peer(anova)}
    return Comparison(ours, peers)


for size, n, p in [("small", 150, 100), ("large", 2000, 365)]:
    row(f"compare-{size}", f"3 groups, 9,999 draws, {n:,} x {p}")(partial(compare, n=n, p=p))
