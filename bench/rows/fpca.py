"""Functional principal components of dense curves and surfaces."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import eigh
from scipy.sparse.linalg import eigsh

from bench.quadrature import trapezoid
from bench.server import Json, Server, curves
from bench.timing import Comparison, Floats, python_peer, r_peer, row

Solver = Callable[[Floats], tuple[Floats, Floats]]


def eigenvalues(result: Json) -> Floats:
    return np.array(result["eigenvalues"])


def noisy_walks(rows: int, points: int) -> Floats:
    random = np.random.default_rng(1)
    walks: Floats = random.normal(size=(rows, points)).cumsum(axis=1) / np.sqrt(points)
    return walks + 0.1 * random.normal(size=walks.shape)


def leading(count: int) -> Solver:
    def solve(product: Floats) -> tuple[Floats, Floats]:
        values, vectors = eigsh(product, count)
        return values[::-1], vectors[:, ::-1]

    return solve


def reaching(share: float) -> Solver:
    """Try ten pairs first, which is far quicker than finding all where ten are enough."""

    def solve(product: Floats) -> tuple[Floats, Floats]:
        wanted = share * np.trace(product)
        values, vectors = leading(10)(product)
        if values.sum() < wanted:
            values, vectors = (np.flip(part, axis=-1) for part in eigh(product, driver="evd"))
        count = np.searchsorted(values.cumsum(), wanted) + 1
        return values[:count], vectors[:, :count]

    return solve


def by_numpy(values: Floats, weights: Floats, solve: Solver) -> Floats:
    """Compute eigenvalues, eigenfunctions and scores from the product on the shorter side."""
    roots = np.sqrt(weights)
    z = values - values.mean(axis=0)
    z *= roots
    if len(z) >= len(roots):
        squares, axes = solve(z.T @ z)
        _functions, _scores = axes.T / roots, z @ axes
    else:
        squares, axes = solve(z @ z.T)
        _functions, _scores = (axes / np.sqrt(squares)).T @ z / roots, axes * np.sqrt(squares)
    return squares / (len(z) - 1)


def on_grid(server: Server, values: Floats, params: Json, solve: Solver) -> Comparison:
    grid = np.linspace(0, 1, values.shape[1])
    ours = server.job("fpca", {"x": curves(grid, values)}, params, eigenvalues)
    return Comparison(ours, {"NumPy": python_peer(lambda: by_numpy(values, trapezoid(grid), solve))})


@row("fpca-grid", "10,000 x 1,440 noisy random walks, 10 components")
def grid_walks(server: Server) -> Comparison:
    from skfda import FDataGrid
    from skfda.preprocessing.dim_reduction import FPCA

    values, grid = noisy_walks(10_000, 1_440), np.linspace(0, 1, 1_440)
    comparison = on_grid(server, values, {"components": 10}, leading(10))

    def by_skfda() -> Floats:
        model = FPCA(10, _weights=trapezoid(grid))
        model.fit_transform(FDataGrid(values, grid))
        return np.array(model.explained_variance_)

    comparison.peers["scikit-fda"] = python_peer(by_skfda, tolerance=1e-5)  # its SVD is randomised
    return comparison


@row("fpca-share", "10,000 x 1,440 noisy random walks, 95% of the variance")
def grid_share(server: Server) -> Comparison:
    return on_grid(server, noisy_walks(10_000, 1_440), {}, reaching(0.95))


@row("fpca-noise", "10,000 x 1,440 white noise, 10 components")
def grid_noise(server: Server) -> Comparison:
    return on_grid(server, np.random.default_rng(1).normal(size=(10_000, 1_440)), {"components": 10}, leading(10))


@row("fpca-surfaces", "1,000 Brownian sheets of 128 x 128, 10 components")
def surfaces(server: Server) -> Comparison:
    axis = np.linspace(0, 1, 128)
    values = np.random.default_rng(1).normal(size=(1_000, 128, 128)).cumsum(axis=1).cumsum(axis=2).reshape(1_000, -1)
    sheets = {"kind": "surfaces", "axes": [axis, axis], "values": values}
    ours = server.job("fpca", {"x": sheets}, {"components": 10}, eigenvalues)
    weights = np.outer(trapezoid(axis), trapezoid(axis)).ravel()
    return Comparison(ours, {"NumPy": python_peer(lambda: by_numpy(values, weights, leading(10)))})


@row("fpca-basis", "10,000 x 101 Wiener paths, 10 B-splines, 4 components", target=4)
def in_basis(server: Server) -> Comparison:
    from skfda import FDataGrid
    from skfda.preprocessing.dim_reduction import FPCA
    from skfda.representation.basis import BSplineBasis

    grid = np.linspace(0, 1, 101)
    values = np.random.default_rng(1).normal(scale=0.1, size=(10_000, 101))
    values[:, 0] = 0
    values = values.cumsum(axis=1)
    ours = server.job("fpca", {"x": curves(grid, values)}, {"basis": {"size": 10}, "components": 4}, eigenvalues)

    def by_skfda() -> Floats:
        model = FPCA(4)
        model.fit_transform(FDataGrid(values, grid).to_basis(BSplineBasis((0, 1), n_basis=10)))
        return np.array(model.explained_variance_)

    by_fda = "pca.fd(smooth.basis(grid, y, create.bspline.basis(c(0, 1), 10))$fd, 4)$values[1:4] * 10000 / 9999"
    # pca.fd divides by n, and integrates numerically.
    fda = r_peer("library(fda)", by_fda, tolerance=1e-3, grid=grid, y=values.T)
    return Comparison(ours, {"scikit-fda": python_peer(by_skfda), "R fda": fda})
