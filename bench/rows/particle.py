"""The particle filter beside one written with NumPy."""

import numpy as np

from bench.server import Server, series
from bench.timing import Comparison, Floats, python_peer, row

PERSISTENCE, STATE_SD = 0.95, 0.25


def returns(length: int) -> Floats:
    rng, state, x = np.random.default_rng(1), 0.0, np.empty(length)
    for t in range(length):
        state = PERSISTENCE * state + STATE_SD * rng.standard_normal()
        x[t] = np.exp(state / 2) * rng.standard_normal()
    return x


def bootstrap_filter(x: Floats, particles: int) -> float:
    """Return the log-likelihood, having found the same summaries as we do."""
    rng, log_likelihood = np.random.default_rng(2), 0.0
    states = rng.standard_normal(particles) * STATE_SD / np.sqrt(1 - PERSISTENCE**2)
    log_weights, summaries = np.full(particles, -np.log(particles)), np.empty((len(x), 4))
    for t, value in enumerate(x):
        states *= PERSISTENCE
        states += STATE_SD * rng.standard_normal(particles)
        log_weights -= 0.5 * (states + value**2 * np.exp(-states))
        top = log_weights.max()
        weights = np.exp(log_weights - top)
        total = weights.sum()
        weights /= total
        log_weights -= top + np.log(total)
        log_likelihood += top + np.log(total) - 0.5 * np.log(2 * np.pi)
        mean, order = weights @ states, np.argsort(states)
        limits = states[order[np.searchsorted(weights[order].cumsum(), (0.025, 0.975))]]
        summaries[t] = mean, np.sqrt(weights @ (states - mean) ** 2), *limits
        if 1 / (weights @ weights) < particles / 2:
            reached = np.minimum(weights.cumsum() * particles + rng.random(), particles).astype(int)
            states = np.repeat(states, np.diff(reached, prepend=0))
            log_weights.fill(-np.log(particles))
    return log_likelihood


def volatility(server: Server, particles: int, length: int) -> Comparison:
    x = returns(length)
    params = {"model": "stochastic_volatility", "persistence": PERSISTENCE, "state_sd": STATE_SD}
    params |= {"particles": particles, "seed": 1}
    return Comparison(
        server.job("particle_filter", {"x": series(x)}, params, lambda r: r["series"][0]["log_likelihood"]),
        {"NumPy": python_peer(lambda: bootstrap_filter(x, particles))},
        tolerance=5e-3,  # Monte Carlo error
    )


@row("particle_filter", "volatility, 10,000 particles x 1,000 steps", target=4)
def usual(server: Server) -> Comparison:
    return volatility(server, 10_000, 1000)


@row("particle_filter-few", "volatility, 1,000 particles x 250 steps")
def few(server: Server) -> Comparison:
    return volatility(server, 1000, 250)


@row("particle_filter-many", "volatility, 500,000 particles x 100 steps")
def many(server: Server) -> Comparison:
    return volatility(server, 500_000, 100)
