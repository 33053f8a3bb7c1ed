"""describe and simulate, beside NumPy, pandas and SciPy."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from bench.quadrature import trapezoid
from bench.server import Server, curves
from bench.timing import Comparison, Floats, python_peer, row

GRID = np.linspace(0, 1, 365)
WEIGHTS = trapezoid(GRID)


def walks() -> Floats:
    return np.random.default_rng(1).standard_normal((10_000, GRID.size)).cumsum(axis=1)


@row("describe", "10,000 x 365: moments, correlations and norms")
def complete(server: Server) -> Comparison:
    x = walks()

    def by_numpy() -> Floats:
        centred = x - x.mean(axis=0)
        covariance = centred.T @ centred / (len(x) - 1)
        sd = np.sqrt(np.diag(covariance))
        np.sqrt(np.einsum("ij,ij,j->i", x, x, WEIGHTS))
        return np.asarray(covariance / np.outer(sd, sd))

    ours = server.job("describe", {"x": curves(GRID, x)}, {}, lambda result: result["correlation"])
    return Comparison(ours, {"NumPy": python_peer(by_numpy)})


@row("describe-gaps", "10,000 x 365, 5% missing: pairwise complete correlations")
def gaps(server: Server) -> Comparison:
    x = walks()
    x[np.random.default_rng(2).random(x.shape) < 0.05] = np.nan

    def by_numpy() -> Floats:
        present = ~np.isnan(x)
        mask, u = present.astype(float), np.where(present, x - np.nanmean(x, axis=0), 0)
        count, sums = mask.T @ mask, u.T @ mask
        squares = (u * u).T @ mask - sums**2 / count
        np.sqrt(np.einsum("ij,ij,j->i", x, x, WEIGHTS))
        return np.asarray((u.T @ u - sums * sums.T / count) / np.sqrt(squares * squares.T))

    ours = server.job("describe", {"x": curves(GRID, x)}, {}, lambda result: result["correlation"])
    peers = {"NumPy": python_peer(by_numpy), "pandas": python_peer(lambda: pd.DataFrame(x).corr().to_numpy())}
    return Comparison(ours, peers)


# The draws differ, so simulations are compared by their variances, within sampling error.


@row("simulate-wiener", "10,000 Wiener paths of 365 points, with their mean and variance")
def wiener(server: Server) -> Comparison:
    def by_numpy() -> Floats:
        x = np.random.default_rng(1).standard_normal((10_000, GRID.size))
        x *= np.sqrt(np.diff(GRID, prepend=0))
        np.cumsum(x, axis=1, out=x)
        return np.asarray(x.var(axis=0, ddof=1, mean=x.mean(axis=0, keepdims=True)))

    params = {"count": 10_000, "grid": GRID.size, "seed": 1}
    ours = server.job("simulate", {}, params, lambda result: result["summary"]["variance"])
    return Comparison(ours, {"NumPy": python_peer(by_numpy)}, tolerance=0.1)


@row("simulate-arima", "one ARMA(2,2) series of 5 million values")
def arima(server: Server) -> Comparison:
    length = 5_000_000

    def by_scipy() -> Floats:
        return np.asarray(lfilter([1, 0.4, 0.1], [1, -0.5, -0.2], np.random.default_rng(1).standard_normal(length)))

    params = {"process": "arima", "ar": [0.5, 0.2], "ma": [0.4, 0.1], "length": length, "seed": 1}
    ours = server.job("simulate", {}, params, lambda result: np.var(result["values"]))
    peer = python_peer(by_scipy)
    peer.answer = peer.answer.var()
    return Comparison(ours, {"SciPy": peer}, tolerance=0.01)
