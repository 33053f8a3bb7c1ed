"""Curves in time, beside what an expert would write in NumPy. No Python package has these methods."""

from typing import Any, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import integrate, linalg, signal

from bench.quadrature import trapezoid
from bench.server import Server, curves
from bench.timing import Comparison, Floats, python_peer, row

Complexes: TypeAlias = NDArray[np.complex128]
DAYS = 3650


def sample(points: int, n: int = DAYS, memory: float = 0.6, seed: int = 1) -> tuple[Floats, Floats, Floats]:
    """Return a grid, its trapezoid weights, and an autoregression driven by Brownian paths."""
    grid = np.linspace(0, 1, points)
    noise = np.random.default_rng(seed).standard_normal((n, points)).cumsum(axis=1) / np.sqrt(points)
    return grid, trapezoid(grid), np.ascontiguousarray(signal.lfilter([1], [1, -memory], noise, axis=0))


def coordinates(x: Floats, weights: Floats) -> Floats:
    return np.asarray((x - x.mean(axis=0)) * np.sqrt(weights))


def covariances(z: Floats, count: int) -> Floats:
    return np.stack([z[h:].T @ z[: len(z) - h] for h in range(count)]) / len(z)


def density(z: Floats, bandwidth: int, frequencies: Floats) -> Complexes:
    """The Bartlett estimate, by two real products."""
    lags, p = np.arange(bandwidth), z.shape[1]
    c = covariances(z, bandwidth) * ((1 - lags / bandwidth) / (2 * np.pi))[:, None, None]
    c[0] /= 2
    transposed, angles = c.transpose(0, 2, 1), np.outer(frequencies, lags)
    f = np.empty((len(frequencies), p * p), dtype=complex)
    f.real = np.cos(angles) @ (c + transposed).reshape(bandwidth, -1)
    f.imag = np.sin(angles) @ (transposed - c).reshape(bandwidth, -1)
    return f.reshape(-1, p, p)


def memory_bandwidth(c: Floats, n: int) -> float:
    clear = np.flatnonzero(np.linalg.norm(c, axis=(1, 2)) / np.trace(c[0]) > 2 * np.sqrt(np.log10(n) / n))
    return float(min(2 * max(1, clear[-1]) + 2, np.sqrt(n)))


def both_signs(c: Floats, window: Floats) -> Floats:
    """Sum the autocovariances at the lags from 0 and at their negatives, under a window."""
    half = np.tensordot(window, c[: len(window)], axes=1)
    return np.asarray(half + half.T - window[0] * c[0])


def flat_top(bandwidth: float) -> Floats:
    return np.minimum(1, 2 - 2 * np.arange(np.ceil(bandwidth)) / bandwidth)


def long_run_eigenvalues(c: Floats, bandwidth: float) -> Floats:
    values = np.linalg.eigvalsh(both_signs(c, flat_top(bandwidth)))[::-1]
    return np.asarray(values[values > 1e-10 * values[0]])


def cusum(z: Floats) -> Floats:
    sums = z.cumsum(axis=0)
    return np.asarray(np.einsum("ij,ij->i", sums, sums) / len(z))


@row("spectrum", "3,650 x 96, bandwidth 30, 129 frequencies")
def spectrum(server: Server) -> Comparison:
    grid, weights, x = sample(96)

    def numpy() -> Any:
        return np.linalg.eigvalsh(density(coordinates(x, weights), 30, np.linspace(0, np.pi, 129)))[:, :-4:-1]

    ours = server.job("spectrum", {"x": curves(grid, x)}, {"bandwidth": 30}, lambda r: r["eigenvalues"])
    return Comparison(ours, {"NumPy": python_peer(numpy)})


def dynamic_filters(vectors: Complexes, reach: int) -> Floats:
    """Turn one eigenvector at each frequency from 0 to pi into a filter that dies out fast."""
    turns = np.angle(np.einsum("fp,fp->f", vectors[:-1].conj(), vectors[1:])).cumsum()
    vectors = vectors * np.exp(-1j * (np.angle(vectors[0] @ vectors[0]) / 2 + np.append(0, turns)))[:, None]
    vectors *= np.exp(-0.5j * np.angle(vectors[-1] @ vectors[-1]) * np.linspace(0, 1, len(vectors)))[:, None]
    terms = np.fft.irfft(vectors.conj(), axis=0)
    return np.roll(terms, reach - int(np.argmax((terms**2).sum(axis=1))), axis=0)[: 2 * reach + 1]


@row("dynamic_fpca", "3,650 x 48, bandwidth 30, 3 components, 30 lags")
def dynamic_fpca(server: Server) -> Comparison:
    grid, weights, x = sample(48)
    reach = 30

    def numpy() -> Any:
        z = coordinates(x, weights)
        pairs = [linalg.eigh(f, subset_by_index=(45, 47)) for f in density(z, 30, np.linspace(0, np.pi, 257))]
        values, vectors = (np.stack(part) for part in zip(*pairs, strict=True))
        rebuilt = np.zeros_like(z)
        for k in range(3):
            terms = dynamic_filters(vectors[:, :, k], reach)
            scores = np.zeros(DAYS + 2 * reach)
            for lag, products in enumerate(terms @ z.T):
                scores[lag : lag + DAYS] += products
            scores[:reach] = scores[-reach:] = 0
            rebuilt += np.ascontiguousarray(sliding_window_view(scores, len(terms))) @ terms
        eigenvalues = 2 * integrate.trapezoid(values[:, ::-1], dx=np.pi / 256, axis=0)
        return np.append(eigenvalues, ((z - rebuilt) ** 2).sum() / (z**2).sum())

    params = {"bandwidth": 30, "components": 3, "lags": reach}
    ours = server.job(
        "dynamic_fpca", {"x": curves(grid, x)}, params, lambda r: [*r["eigenvalues"], r["reconstruction_error"]]
    )
    return Comparison(ours, {"NumPy": python_peer(numpy)})


@row("autocovariance", "3,650 x 96, 40 lags")
def autocovariance(server: Server) -> Comparison:
    grid, weights, x = sample(96)

    def numpy() -> Any:
        c, pilot = covariances(coordinates(x, weights), 41), flat_top(DAYS**0.2)
        level, slope = both_signs(c, pilot), both_signs(c, pilot * np.arange(len(pilot)))
        bandwidth = np.cbrt(3 * DAYS * np.vdot(slope, slope) / (np.vdot(level, level) + np.trace(level) ** 2))
        long_run = both_signs(c, 1 - np.arange(np.ceil(bandwidth)) / bandwidth) / np.sqrt(np.outer(weights, weights))
        return np.append(np.linalg.norm(c, axis=(1, 2)), long_run[-1])

    ours = server.job(
        "autocovariance", {"x": curves(grid, x)}, {"lags": 40}, lambda r: r["norms"] + r["long_run_covariance"][-1]
    )
    return Comparison(ours, {"NumPy": python_peer(numpy)})


@row("filter", "3,650 x 96, 7 operators, gain at 129 frequencies")
def linear_filter(server: Server) -> Comparison:
    grid, weights, x = sample(96)
    kernels = sample(96, n=7 * 96, seed=2)[2].reshape(7, 96, 96)

    def numpy() -> Any:
        padded, root = np.vstack([np.tile(x.mean(axis=0), (6, 1)), x]) * weights, np.sqrt(weights)
        values = np.sum([padded[6 - k : 6 - k + DAYS] @ kernels[k].T for k in range(7)], axis=0)
        waves = np.exp(-1j * np.outer(np.linspace(0, np.pi, 129), np.arange(7)))
        response = np.tensordot(waves, kernels * np.outer(root, root), axes=1)
        gain = np.sqrt(np.linalg.eigvalsh(response.conj().transpose(0, 2, 1) @ response)[:, -1])
        return np.append(values[0], gain)

    operators = {"kind": "surfaces", "axes": [grid, grid], "values": kernels.reshape(7, -1)}
    ours = server.job(
        "filter", {"x": curves(grid, x), "operators": operators}, {}, lambda r: r["values"][0] + r["gain"]
    )
    return Comparison(ours, {"NumPy": python_peer(numpy)})


def principal_regression(stack: Floats, y: Floats, components: int) -> tuple[Floats, Floats]:
    """Return the coefficients and the fitted values, for centred data."""
    size = stack.shape[1]
    values, vectors = linalg.eigh(stack.T @ stack, subset_by_index=(size - components, size - 1))
    scores = stack @ vectors
    slopes = scores.T @ y / values[:, None]
    return vectors @ slopes, scores @ slopes


@row("lagged_regression", "3,650 x 96 on 96, lags 0 to 7, 20 components")
def lagged_regression(server: Server) -> Comparison:
    grid, weights, x = sample(96)
    y = np.roll(x, 2, axis=0) + sample(96, seed=2)[2]

    def numpy() -> Any:
        z = coordinates(x, weights)
        stack = np.hstack([z[7 - k : DAYS - k] for k in range(8)])
        response = coordinates(y[7:], weights)
        coefficients, fitted = principal_regression(stack - stack.mean(axis=0), response, 20)
        r_squared = np.vdot(fitted, fitted) / np.vdot(response, response)
        return np.append(np.linalg.norm(coefficients.reshape(8, -1), axis=1), r_squared)

    inputs, params = {"x": curves(grid, x), "y": curves(grid, y)}, {"lags": 7, "components": 20}
    ours = server.job("lagged_regression", inputs, params, lambda r: [*r["norms"], r["r_squared"]])
    return Comparison(ours, {"NumPy": python_peer(numpy)})


@row("lagged_regression-frequency", "1,000 x 300 on 300; we choose the tuning, and the peer is given it")
def lagged_by_frequency(server: Server) -> Comparison:
    n, p, lags, bandwidth, share = 1000, 300, 3, 63, 2.0**-7
    grid, weights, x = sample(p, n)
    y = np.roll(x, 2, axis=0) + sample(p, n, seed=2)[2]

    def numpy() -> Any:
        z, response, frequencies = coordinates(x, weights), coordinates(y, weights), np.linspace(0, np.pi, 257)
        above = share * np.vdot(z, z) / (2 * np.pi * n), np.inf
        pairs = [linalg.eigh(f, subset_by_value=above, check_finite=False) for f in density(z, bandwidth, frequencies)]
        values, vectors = np.concatenate([pair[0] for pair in pairs]), np.hstack([pair[1] for pair in pairs])
        place = np.repeat(np.arange(257), [len(pair[0]) for pair in pairs])
        # The cross-density is never formed: each eigenvector's scores pass through the modulated window.
        shifts = np.arange(1 - bandwidth, bandwidth)[:, None]
        window = np.exp(1j * shifts * -frequencies[place]) * (1 - np.abs(shifts) / bandwidth) / (2 * np.pi * n)
        scores = (z @ np.ascontiguousarray(vectors).view(float)).view(complex)
        moved = np.ascontiguousarray(signal.fftconvolve(scores, window, "same", axes=0))
        images = (response.T @ moved.view(float)).view(complex) / values
        rule = np.exp(1j * np.outer(np.arange(lags), frequencies)) * np.r_[0.5, np.ones(255), 0.5] / 256
        return [np.linalg.norm(((images * w[place]) @ vectors.conj().T).real) for w in rule]

    inputs = {"x": curves(grid, x), "y": curves(grid, y)}
    ours = server.job("lagged_regression", inputs, {"method": "frequency"}, lambda r: r["norms"])
    return Comparison(ours, {"NumPy": python_peer(numpy)})


@row("forecast_curves", "3,650 x 96, autoregression on 7 lags, 20 components, with a band")
def forecast_curves(server: Server) -> Comparison:
    grid, weights, x = sample(96)

    def numpy() -> Any:
        z = coordinates(x, weights)
        stack = np.hstack([z[7 - k : DAYS + 1 - k] for k in range(1, 8)])
        stack -= stack[:-1].mean(axis=0)
        y = x[7:] - x[7:].mean(axis=0)
        coefficients, fitted = principal_regression(stack[:-1], y, 20)
        np.quantile(np.abs(y - fitted)[-1000:], 0.95, axis=0)  # a band, for a like amount of work
        return x[7:].mean(axis=0) + stack[-1] @ coefficients

    params = {"method": "far", "lags": 7, "components": 20}
    ours = server.job("forecast_curves", {"x": curves(grid, x)}, params, lambda r: r["forecast"][0])
    return Comparison(ours, {"NumPy": python_peer(numpy)})


@row("stationarity", "3,650 x 96, automatic bandwidth")
def stationarity(server: Server) -> Comparison:
    grid, weights, x = sample(96)

    def numpy() -> Any:
        z = coordinates(x, weights)
        c = covariances(z, int(np.sqrt(DAYS)) + 1)
        statistic, values = cusum(z).mean(), long_run_eigenvalues(c, memory_bandwidth(c, DAYS))
        halves = np.arange(2000) + 0.5
        t = 2 * np.pi * halves / (10 * values.sum())
        iz = (-1 + 1j) * np.sqrt(np.outer(t, values))
        log_function = (np.log(2 * iz / np.expm1(2 * iz)) + iz).sum(axis=1) / 2
        return [statistic, 0.5 + (np.exp(log_function - 1j * t * statistic).imag / (np.pi * halves)).sum()]

    ours = server.job("stationarity", {"x": curves(grid, x)}, {}, lambda r: [r["statistic"], r["p_value"]])
    return Comparison(ours, {"NumPy": python_peer(numpy)}, tolerance=1e-6)


@row("changepoint", "3,650 x 96, one test, bandwidth 10, 10,000 simulations")
def changepoint(server: Server) -> Comparison:
    grid, weights, x = sample(96)

    def numpy() -> Any:
        """It draws as few bridges as we do, on as coarse a grid."""
        z, rng, times = coordinates(x, weights), np.random.default_rng(1), np.arange(1, 65) / 64
        statistic, values = cusum(z)[9:-10].max(), long_run_eigenvalues(covariances(z, 10), 10)
        squares = np.tile(values[4:].sum() * times * (1 - times), (10_000, 1))
        for value in values[:4]:
            walks = rng.standard_normal(squares.shape).cumsum(axis=1)
            squares += value / 64 * (walks - walks[:, -1:] * times) ** 2
        np.mean(squares.max(axis=1) >= statistic)
        return np.append(statistic, values[:3])

    params = {"bandwidth": 10, "max_changes": 1, "seed": 1}
    ours = server.job("changepoint", {"x": curves(grid, x)}, params, lambda r: [r["statistic"], *r["eigenvalues"][:3]])
    return Comparison(ours, {"NumPy": python_peer(numpy)})
