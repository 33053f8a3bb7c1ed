"""Regression and correlation of paired curves, beside what an expert would write in NumPy."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import minimize_scalar
from scipy.special import expit

from bench.quadrature import trapezoid
from bench.server import Server, curves, series
from bench.timing import Comparison, Floats, python_peer, row


def paired_walks(n: int, p: int) -> tuple[Floats, Floats, Floats, Floats]:
    """Return a grid, the roots of its trapezoid weights, noisy walks, and others that depend on them."""
    rng, grid = np.random.default_rng(0), np.linspace(0, 1, p)
    x, other = rng.normal(size=(2, n, p)).cumsum(axis=2) / np.sqrt(p) + 0.1 * rng.normal(size=(2, n, p))
    return grid, np.sqrt(trapezoid(grid)), x, other + x.cumsum(axis=1) / p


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


def best_penalty(loss: Callable[[float], float], scale: float) -> float:
    """Return the least loss over our range of penalties: two to a decade from the heaviest, and then finely."""
    logs = np.log(scale) + np.log(10) * np.linspace(3, -10, 27)
    losses = [loss(np.exp(log)) for log in logs]
    best = int(np.argmin(losses))
    bounds = logs[min(best + 1, 26)], logs[max(best - 1, 0)]
    return float(minimize_scalar(lambda log: loss(np.exp(log)), bounds=bounds, options={"xatol": 0.01}).fun)


@row("regression-binomial", "ridge with the penalty by 10 folds, 2,000 x 200")
def binomial(server: Server) -> Comparison:
    grid, roots, x, _ = paired_walks(2000, 200)
    n, p = x.shape
    y = 1.0 * (np.random.default_rng(1).random(n) < expit(6 * (x * np.sin(2 * np.pi * grid)).mean(axis=1)))
    train = np.arange(n) % 10 != np.arange(10)[:, None]

    def least_deviance() -> float:
        """All folds take their Newton steps together, and keep their information until the fit has moved far."""
        design = np.c_[np.ones(n), (x - x.mean(axis=0)) * roots]
        theta, eta, formed = np.zeros((10, 1 + p)), np.zeros((10, n)), np.full((10, n), np.inf)
        information = np.empty((10, 1 + p, 1 + p))

        def deviance(penalty: float) -> float:
            stiffness, factors = (0.9 * n - 1) * penalty * np.r_[0, np.ones(p)], {}
            while True:
                mean = expit(eta)
                steps = ((y - mean) * train) @ design - stiffness * theta
                for f in range(10):
                    if stale := np.abs(eta[f] - formed[f]).max() > 0.6:
                        weighted = design[train[f]] * np.sqrt(mean[f] * (1 - mean[f]))[train[f], None]
                        information[f], formed[f] = weighted.T @ weighted, eta[f]
                    if stale or f not in factors:
                        factors[f] = cho_factor(information[f] + np.diag(stiffness), check_finite=False)
                    steps[f] = cho_solve(factors[f], steps[f], check_finite=False)
                change = steps @ design.T
                theta[:] += steps
                eta[:] += change
                if np.abs(change).max() <= 1e-4:
                    return float(2 * np.logaddexp(0, ((1 - 2 * y) * eta)[~train]).mean())

        return best_penalty(deviance, design[:, 1:].var(axis=0, ddof=1).sum())

    inputs, params = {"x": curves(grid, x), "y": series(y)}, {"method": "ridge", "family": "binomial"}
    ours = server.job("regression", inputs, params, lambda result: result["cv_error"])
    return Comparison(ours, {"NumPy": python_peer(least_deviance)}, tolerance=1e-5)


@row("correlation-defaults", "canonical pair with the penalty by 10 folds, 2,000 x 200")
def correlation_defaults(server: Server) -> Comparison:
    from scipy.sparse.linalg import LinearOperator, eigsh

    grid, roots, x, y = paired_walks(2000, 200)
    n, p = x.shape

    def best_correlation() -> float:
        """Each fold is diagonalised once, and each penalty starts an iteration from the last one's answer."""
        both = np.hstack([(x - x.mean(axis=0)) * roots, (y - y.mean(axis=0)) * roots])
        products, problems = both.T @ both, []
        for held in [both[:0], *(both[fold::10] for fold in range(10))]:
            left = n - len(held)
            mean = -held.sum(axis=0) / left
            c = (products - held.T @ held - left * np.outer(mean, mean)) / (left - 1)
            (a, u), (b, v) = np.linalg.eigh(c[:p, :p]), np.linalg.eigh(c[p:, p:])
            problems.append((a, u, b, v, u.T @ c[:p, p:] @ v, held - mean, np.ones(p)))
        scales = problems[0][0].sum(), problems[0][2].sum()

        def first_pair(problem: tuple[Floats, ...], penalty: float) -> Floats:
            a, u, b, v, cross, _, start = problem
            left, right = (a + penalty) ** -0.5, (b + penalty * scales[1] / scales[0]) ** -0.5
            whitened = cross * np.outer(left, right)
            square = LinearOperator((p, p), lambda z: (whitened @ z) @ whitened, dtype=float)
            start[:] = eigsh(square, 1, v0=start, tol=1e-12)[1][:, 0]
            pair = np.array([u @ (left * (whitened @ start)), v @ (right * start)])
            return pair / np.linalg.norm(pair, axis=1, keepdims=True)

        def loss(penalty: float) -> float:
            whole, scores = first_pair(problems[0], penalty), []
            for problem in problems[1:]:
                pair = first_pair(problem, penalty)
                scores.append(np.sign(pair[0] @ whole[0]) * (problem[5].reshape(-1, 2, p) * pair).sum(axis=2))
            return -float(np.corrcoef(np.vstack(scores).T)[0, 1])

        return -best_penalty(loss, scales[0])

    inputs = {"x": curves(grid, x), "y": curves(grid, y)}
    ours = server.job("correlation", inputs, {}, lambda result: result["cv_correlations"])
    return Comparison(ours, {"NumPy": python_peer(best_correlation)}, tolerance=1e-5)
