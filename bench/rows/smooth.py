"""Smoothing, beside R's fda, scikit-fda and what an expert would write in NumPy."""

import numpy as np

from bench.server import Server, curves
from bench.timing import Comparison, Floats, Timing, python_peer, r_peer, row

# The peers try these 15 penalties, and Loeve refines the best of its own. So the least GCV that each
# finds is compared, to a tolerance that allows for the step between them. Fewer points a curve need more.
PENALTIES = np.logspace(-7, 0, 15)
GCV_TOLERANCE = 2e-3


def waves(n: int, grid: Floats) -> Floats:
    rng = np.random.default_rng(0)
    signal = np.sin(4 * np.pi * grid + rng.normal(size=(n, 1)))
    return np.asarray(signal + 0.2 * rng.normal(size=signal.shape))


def splines(points: Floats, breaks: Floats, derivative: int = 0) -> Floats:
    from scipy.interpolate import BSpline

    knots = np.pad(breaks, 3, mode="edge")
    return np.asarray(BSpline(knots, np.eye(len(breaks) + 2), 3)(points, derivative))


def roughness(breaks: Floats, order: int = 2) -> Floats:
    nodes, weights = np.polynomial.legendre.leggauss(4)
    half = np.diff(breaks)[:, None] / 2
    values = splines((breaks[:-1, None] + half * (nodes + 1)).ravel(), breaks, order)
    return np.asarray(values.T * (half * weights).ravel() @ values)


def gcv(count: int, sse: float, df: float) -> float:
    return float(count * sse / (count - df) ** 2)


def r_fda(grid: Floats, x: Floats, breaks: Floats) -> Timing:
    call = """
        fits <- lapply(penalties, function(penalty) smooth.basis(grid, x, fdPar(basis, 2, penalty)))
        min(sapply(fits, function(fit) mean(fit$gcv)))"""
    setup = "library(fda); basis <- create.bspline.basis(c(0, 1), breaks = breaks)"
    return r_peer(setup, call, grid=grid, x=x.T, breaks=breaks, penalties=PENALTIES)


@row("smooth", "2,000 x 365, 65 B-splines, penalty by GCV", target=20)
def shared(server: Server) -> Comparison:
    from skfda import FDataGrid
    from skfda.misc.operators import LinearDifferentialOperator
    from skfda.misc.regularization import L2Regularization
    from skfda.preprocessing.smoothing import BasisSmoother
    from skfda.preprocessing.smoothing.validation import SmoothingParameterSearch
    from skfda.representation.basis import BSplineBasis

    grid = np.linspace(0, 1, 365)
    x = waves(2000, grid)

    def scikit_fda() -> None:
        penalty = L2Regularization(LinearDifferentialOperator(2))
        smoother = BasisSmoother(BSplineBasis((0, 1), n_basis=65), regularization=penalty)
        data = FDataGrid(x, grid)
        SmoothingParameterSearch(smoother, PENALTIES).fit(data).transform(data)

    ours = server.job("smooth", {"x": curves(grid, x)}, {"basis": {"size": 65}}, lambda result: result["gcv"])
    peers = {"R fda": r_fda(grid, x, np.linspace(0, 1, 63)), "scikit-fda": python_peer(scikit_fda)}
    return Comparison(ours, peers, GCV_TOLERANCE)


@row("smooth-defaults", "200 x 101, no parameters")
def defaults(server: Server) -> Comparison:
    grid = np.linspace(0, 1, 101)
    x = waves(200, grid)
    ours = server.job("smooth", {"x": curves(grid, x)}, {}, lambda result: result["gcv"])
    return Comparison(ours, {"R fda": r_fda(grid, x, np.linspace(0, 1, 100))}, 10 * GCV_TOLERANCE)


def each_curve(designs: Floats, values: Floats, count: int, breaks: Floats) -> float:
    """Return the least GCV by stacked solves, for curves that each have a design of their own."""
    cross, products = designs.transpose(0, 2, 1) @ designs, (values[:, None] @ designs)[:, 0]
    penalty, scores = roughness(breaks), []
    for weight in PENALTIES:
        inverse = np.linalg.inv(cross + weight * penalty)
        residuals = values - (designs @ (inverse @ products[..., None]))[..., 0]
        scores.append(gcv(count, float(np.vdot(residuals, residuals)), float(np.vdot(inverse, cross))))
    return min(scores)


@row("smooth-gaps", "500 x 365 with 5% missing, 65 B-splines")
def gaps(server: Server) -> Comparison:
    grid, breaks = np.linspace(0, 1, 365), np.linspace(0, 1, 63)
    x = waves(500, grid)
    seen = np.random.default_rng(1).random(x.shape) > 0.05
    inputs = {"x": curves(grid, np.where(seen, x, np.nan))}
    ours = server.job("smooth", inputs, {"basis": {"size": 65}}, lambda result: result["gcv"])
    peer = python_peer(lambda: each_curve(splines(grid, breaks) * seen[..., None], x * seen, seen.sum(), breaks))
    return Comparison(ours, {"NumPy": peer}, GCV_TOLERANCE)


@row("smooth-sparse", "2,000 curves of 30 points at their own times, 40 B-splines")
def sparse(server: Server) -> Comparison:
    times, breaks = np.sort(np.random.default_rng(1).random((2000, 30))), np.linspace(0, 1, 38)
    x = waves(2000, times)
    data = {"kind": "sparse_curves", "curves": [{"t": t, "y": y} for t, y in zip(times, x, strict=True)]}
    ours = server.job("smooth", {"x": data}, {"basis": {"size": 40, "domain": [0, 1]}}, lambda result: result["gcv"])
    peer = python_peer(lambda: each_curve(splines(times, breaks), x, x.size, breaks))
    return Comparison(ours, {"NumPy": peer}, 10 * GCV_TOLERANCE)


@row("smooth-surfaces", "200 surfaces of 64 x 64, 20 x 20 B-splines, two penalties by GCV")
def surfaces(server: Server) -> Comparison:
    from scipy.linalg import cho_factor, cho_solve
    from scipy.optimize import minimize

    axis, breaks = np.linspace(0, 1, 64), np.linspace(0, 1, 18)
    x = np.outer(np.sin(9 * axis), np.cos(4 * axis)) + 0.2 * np.random.default_rng(0).normal(size=(200, 64, 64))

    def least_gcv() -> float:
        design, gram, rough = splines(axis, breaks), roughness(breaks, 0), roughness(breaks)
        cross = np.kron(design.T @ design, design.T @ design)
        terms = np.array([np.kron(rough, gram), np.kron(gram, rough)])
        products, total = (design.T @ x @ design).reshape(len(x), -1).T, float(np.vdot(x, x))

        def score(logs: Floats) -> float:
            solved = cho_solve(cho_factor(cross + np.tensordot(np.exp(logs), terms, 1)), np.hstack([cross, products]))
            fits = solved[:, len(cross) :]
            return gcv(x.size, total + float(np.vdot(fits, cross @ fits - 2 * products)), len(x) * np.trace(solved))

        return float(minimize(score, [-5, -5], method="Nelder-Mead", options={"xatol": 0.05}).fun)

    data = {"kind": "surfaces", "axes": [axis, axis], "values": x.reshape(len(x), -1)}
    ours = server.job("smooth", {"x": data}, {"basis": {"size": 20}}, lambda result: result["gcv"])
    return Comparison(ours, {"NumPy": python_peer(least_gcv)}, 1e-5)
