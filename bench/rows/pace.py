"""FPCA of sparse curves. The usual peer, R's fdapace, is not in the environment, so these rows have none."""

import numpy as np

from bench.server import Json, Server
from bench.timing import Comparison, row


def subjects(n: int) -> Json:
    """Return curves with two components, seen 3 to 11 times each. No two times are equal."""
    rng, visits = np.random.default_rng(0), []
    for count in rng.integers(3, 12, n):
        t, (first, second) = np.sort(rng.uniform(0, 10, count)), rng.normal(size=2)
        own = (second * np.sin(np.pi * t / 10) - 2 * first * np.cos(np.pi * t / 10)) / np.sqrt(5)
        visits.append({"t": t, "y": t + np.sin(t) + own + 0.5 * rng.normal(size=count)})
    return {"kind": "sparse_curves", "curves": visits}


def measure(server: Server, n: int) -> Comparison:
    return Comparison(server.job("fpca", {"x": subjects(n)}, {"grid": 51}, lambda result: result["eigenvalues"]))


@row("fpca-sparse", "2,000 subjects of 3 to 11 visits, grid of 51 (fdapace not run)", target=20)
def sparse(server: Server) -> Comparison:
    return measure(server, 2000)


@row("fpca-sparse-large", "100,000 such subjects (fdapace not run)")
def large(server: Server) -> Comparison:
    return measure(server, 100_000)
