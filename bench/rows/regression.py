"""Regression and correlation of paired curves, beside what an expert would write in NumPy."""

import numpy as np

from bench.server import Server, curves
from bench.timing import Comparison, Floats, python_peer, row


def paired_walks(n: int, p: int) -> tuple[Floats, Floats, Floats, Floats]:
    """Return a grid, the roots of its trapezoid weights, noisy walks, and others that depend on them."""
    rng, grid = np.random.default_rng(0), np.linspace(0, 1, p)
    x, other = rng.normal(size=(2, n, p)).cumsum(axis=2) / np.sqrt(p) + 0.1 * rng.normal(size=(2, n, p))
    weights = np.full(p, grid[1])
    weights[[0, -1]] /= 2
    return grid, np.sqrt(weights), x, other + x.cumsum(axis=1) / p


@row("regression", "curve on curve, 5,000 x 365, 10 components")
def regression(server: Server) -> Comparison:
    from scipy.sparse.linalg import eigsh

    grid, roots, x, y = paired_walks(5000, 365)

    def numpy() -> Floats:
        x_mean, y_mean = x.mean(axis=0), y.mean(axis=0)
        centred, response = x - x_mean, y - y_mean
        values, vectors = eigsh(centred.T @ centred * np.outer(roots, roots), k=10)
        products = response.T @ (centred @ (vectors * roots[:, None]))
        kernel = (products / values) @ (vectors / roots[:, None]).T
        explained, total = products**2 @ (1 / values), np.einsum("ij,ij->j", response, response)
        r_squared = (explained @ roots**2) / (total @ roots**2)
        return np.concatenate([kernel.ravel(), y_mean - kernel @ (x_mean * roots**2), [r_squared]])

    inputs = {"x": curves(grid, x), "y": curves(grid, y)}
    ours = server.job(
        "regression", inputs, {"components": 10}, lambda r: np.append(r["kernel"], [*r["intercept"], r["r_squared"]])
    )
    return Comparison(ours, {"NumPy": python_peer(numpy)})


@row("correlation", "ridge canonical pair with 10 folds, 2,000 x 200")
def correlation(server: Server) -> Comparison:
    from scipy.linalg import cholesky, eigh, solve_triangular

    grid, roots, x, y = paired_walks(2000, 200)
    n, p = x.shape
    penalty = 1e-3

    def first_pair(covariance: Floats) -> Floats:
        a, b = (cholesky(covariance[s, s] + penalty * np.eye(p), lower=True) for s in (slice(p), slice(p, None)))
        whitened = solve_triangular(b, solve_triangular(a, covariance[:p, p:], lower=True).T, lower=True).T
        left = eigh(whitened @ whitened.T, subset_by_index=[p - 1, p - 1])[1][:, 0]
        pair = np.array([solve_triangular(a.T, left), solve_triangular(b.T, left @ whitened)])
        return pair / np.linalg.norm(pair, axis=1, keepdims=True)

    def held_out_correlation() -> float:
        both = np.hstack([(x - x.mean(axis=0)) * roots, (y - y.mean(axis=0)) * roots])
        products, scores = both.T @ both, np.empty((n, 2))
        whole = first_pair(products / (n - 1))
        for fold in range(10):
            held = both[fold::10]
            left = n - len(held)
            mean = -held.sum(axis=0) / left
            pair = first_pair((products - held.T @ held - left * np.outer(mean, mean)) / (left - 1))
            scores[fold::10] = np.sign(pair[0] @ whole[0]) * ((held - mean).reshape(-1, 2, p) * pair).sum(axis=2)
        return float(np.corrcoef(scores.T)[0, 1])

    inputs = {"x": curves(grid, x), "y": curves(grid, y)}
    ours = server.job("correlation", inputs, {"penalty": penalty}, lambda result: result["cv_correlations"])
    return Comparison(ours, {"NumPy": python_peer(held_out_correlation)})
