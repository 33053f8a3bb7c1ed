"""Backtests beside a loop over origins around each peer's fit."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import signal
from statsmodels.tsa.arima.model import ARIMA

from bench.server import Server, series
from bench.timing import Comparison, Floats, python_peer, r_peer, row

HORIZON = 4


def autoregressions(count: int, length: int) -> Floats:
    return 10 + signal.lfilter([1], [1, -0.9, 0.3], np.random.default_rng(1).standard_normal((count, length)))


def arima(server: Server, length: int, step: int) -> Comparison:
    x = autoregressions(1, length)[0]
    origins = range(length // 2, length - HORIZON + 1, step)
    params = {"forecaster": {"analysis": "arima", "params": {"order": [2, 0, 0]}}, "horizon": HORIZON, "step": step}
    in_r = f"""sapply(seq({origins[0]}, {origins[-1]}, {step}),
                      function(o) predict(arima(x[1:o], c(2, 0, 0)), {HORIZON})$pred)"""
    return Comparison(
        server.job("backtest", {"x": series(x)}, params, lambda r: r["series"][0]["forecasts"]),
        {
            "statsmodels": python_peer(
                lambda: [ARIMA(x[:o], order=(2, 0, 0)).fit().forecast(HORIZON) for o in origins]
            ),
            "R": r_peer("", in_r, x=x),
        },
        tolerance=1e-3,  # the optimisers' own
    )


@row("backtest-short", "AR(2), 100 values, 47 origins")
def short(server: Server) -> Comparison:
    return arima(server, 100, 1)


@row("backtest-long", "AR(2), 10,000 values, 20 origins")
def long(server: Server) -> Comparison:
    return arima(server, 10_000, 250)


@row("backtest-naive", "naive, 100 series of 5,000, every origin")
def naive(server: Server) -> Comparison:
    x = autoregressions(100, 5000)

    def peer() -> list[Floats]:
        origins, leads, changes = np.arange(2500, 5000 - HORIZON + 1), np.arange(HORIZON), np.abs(np.diff(x))
        scale, variance = ((changes**power).cumsum(axis=1)[:, origins - 2] / (origins - 1) for power in (1, 2))
        forecasts = np.repeat(x[:, None, origins - 1], HORIZON, axis=1)
        errors = sliding_window_view(x, len(origins), axis=1)[:, origins[0] :] - forecasts
        misses = np.abs(errors)
        inside = misses <= np.sqrt(variance)[:, None] * (1.959963984540054 * np.sqrt(leads[:, None] + 1))
        return [misses.mean(2), np.sqrt((misses**2).mean(2)), (misses / scale[:, None]).mean(2), inside.mean(2)]

    params = {"forecaster": {"analysis": "naive"}, "horizon": HORIZON}
    scores = "mae", "rmse", "mase", "coverage"
    return Comparison(
        server.job("backtest", {"x": series(x)}, params, lambda r: [[one[s] for one in r["series"]] for s in scores]),
        {"NumPy": python_peer(peer)},
    )
