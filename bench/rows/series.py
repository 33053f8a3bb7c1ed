"""The descriptive analyses of series, each on many short series and on one long one."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, ndimage, signal
from scipy.stats import chi2
from statsmodels.tsa import seasonal, stattools

from bench.server import Server, series
from bench.timing import Comparison, Floats, Timing, python_peer, r_peer, row

PERIOD = 12
Measure = Callable[[Floats, Server], Comparison]


def monthly(count: int, length: int) -> Floats:
    """Return random walks with a season and noise."""
    rng = np.random.default_rng(1)
    walk = 0.3 * rng.standard_normal((count, length)).cumsum(axis=1)
    return walk + 3 * np.sin(2 * np.pi * np.arange(length) / PERIOD) + rng.standard_normal((count, length))


def sizes(name: str, about: str, short: int, long: int) -> Callable[[Measure], Measure]:
    """Register a row on so many series of 144 values, and a row on one series so long."""

    def register(measure: Measure) -> Measure:
        def on(count: int, length: int, server: Server) -> Comparison:
            return measure(monthly(count, length), server)

        row(f"{name}-short", f"{about}, {short:,} series of 144")(partial(on, short, 144))
        row(f"{name}-long", f"{about}, {long:,} values")(partial(on, 1, long))
        return measure

    return register


def ours(server: Server, analysis: str, x: Floats, pick: Callable[[Any], Any], **params: Any) -> Timing:
    return server.job(analysis, {"x": series(x, period=PERIOD)}, params, lambda r: [pick(one) for one in r["series"]])


@sizes("acf", "with PACF and Ljung-Box at 40 lags", 100, 1_000_000)
def acf(x: Floats, server: Server) -> Comparison:
    def peer(values: Floats) -> Floats:
        r = stattools.acf(values, nlags=40, qstat=True)[0]
        return np.r_[r, stattools.levinson_durbin(r, 40, isacov=True)[2]]

    return Comparison(
        ours(server, "acf", x, lambda one: one["acf"] + one["pacf"], lags=40),
        {"statsmodels": python_peer(lambda: [peer(values) for values in x])},
    )


@sizes("unit_root", "ADF with lags by AIC, and KPSS", 100, 50_000)
def unit_root(x: Floats, server: Server) -> Comparison:
    def peer(values: Floats) -> list[float]:
        return [stattools.adfuller(values)[0], stattools.kpss(values, nlags=10)[0]]

    warnings.simplefilter("ignore")  # statsmodels turns its own back on when it is imported

    return Comparison(
        ours(server, "unit_root", x, lambda one: [one["adf"]["statistic"], one["kpss"]["statistic"]], kpss_lags=10),
        {"statsmodels": python_peer(lambda: [peer(values) for values in x])},
    )


@sizes("periodogram", "smoothed, with intervals and peaks", 100, 1_000_000)
def periodogram(x: Floats, server: Server) -> Comparison:
    length = x.shape[1]
    span = 2 * int(np.sqrt(length) / 2) + 1
    kernel = np.r_[0.5, np.ones(span - 2), 0.5] / (span - 1)

    def peer() -> Floats:
        time = np.arange(length) - (length - 1) / 2
        left = x - x.mean(axis=1, keepdims=True) - np.outer(x @ time / (time @ time), time)
        power = np.abs(fft.rfft(left, workers=-1)) ** 2 / (2 * np.pi * length)
        power[:, 0] = power[:, 1]
        padded = np.pad(power, ((0, 0), (span // 2, span // 2)), mode="reflect")
        smoothed = signal.oaconvolve(padded, kernel[None], "valid", axes=1)[:, 1:]
        df = 2 / (kernel @ kernel)
        np.multiply.outer(df / chi2.ppf([0.975, 0.025], df), smoothed)
        np.argpartition(power * (power == ndimage.maximum_filter1d(power, 3)), -5)
        return smoothed

    in_r = (
        f"apply(x, 1, function(v) spec.pgram(v, spans = {span}, taper = 0, fast = FALSE, plot = FALSE)$spec) / 2 / pi"
    )
    return Comparison(
        ours(server, "periodogram", x, lambda one: one["smoothed"]),
        {"SciPy": python_peer(peer), "R": r_peer("", in_r, x=x, tolerance=1e-2)},  # R treats frequency 0 otherwise
    )


@sizes("stl", "`decompose` by STL", 100, 200_000)
def stl(x: Floats, server: Server) -> Comparison:
    lo, hi = x.shape[1] // 4, 3 * x.shape[1] // 4  # at the ends of a long series the peers drop the trend's slope

    def peer(values: Floats) -> Floats:
        fit = seasonal.STL(values, PERIOD, seasonal=11, trend=21, low_pass=13, seasonal_deg=0).fit(2, 0)
        return fit.seasonal[lo:hi]

    in_r = f"apply(x, 1, function(v) stl(ts(v, frequency = {PERIOD}), 11)$time.series[{lo + 1}:{hi}, 1])"
    return Comparison(
        ours(server, "decompose", x, lambda one: one["seasonal"][lo:hi]),
        {
            "statsmodels": python_peer(lambda: [peer(values) for values in x]),
            "R": r_peer("", in_r, x=x, tolerance=0.1),  # R fits every second or third point, and interpolates
        },
    )


@sizes("classical", "`decompose` by moving averages", 100, 1_000_000)
def classical(x: Floats, server: Server) -> Comparison:
    def peer() -> Floats:
        parts = seasonal.seasonal_decompose(x.T, period=PERIOD)
        for part in parts.trend, parts.seasonal:  # the strengths
            np.nanvar(parts.resid, axis=0) / np.nanvar(parts.resid + part, axis=0)
        np.subtract(parts.observed, parts.seasonal)  # the adjusted series
        return parts.resid.T

    return Comparison(
        ours(server, "decompose", x, lambda one: one["remainder"], method="classical"),
        {"statsmodels": python_peer(peer)},
    )


def sorted_median(values: Floats) -> Floats:
    """Take medians along the last axis. On short rows NumPy's sort beats its median."""
    ordered, count = np.sort(values), values.shape[-1]
    return (ordered[..., (count - 1) // 2] + ordered[..., count // 2]) / 2


def repeated_median_lines(y: Floats, window: int) -> Floats:
    """Predict each value by Siegel's line through its neighbours."""
    times = np.arange(len(y))
    near = sliding_window_view(times, window + 1)[np.clip(times - (window + 1) // 2, 0, len(y) - window - 1)]
    near = near[near != times[:, None]].reshape(-1, window)
    others = (np.arange(window)[:, None] + np.arange(1, window)) % window
    lines = []
    for lo in range(0, len(y), 64):  # in pieces that fit the cache
        t, v = (near[lo : lo + 64] - times[lo : lo + 64, None]).astype(float), y[near[lo : lo + 64]]
        slopes = (v.take(others, axis=1) - v[:, :, None]) / (t.take(others, axis=1) - t[:, :, None])
        lines.append(sorted_median(v - sorted_median(sorted_median(slopes))[:, None] * t))
    return np.concatenate(lines)


@sizes("anomalies", "no season, the window chosen", 100, 50_000)
def anomalies(x: Floats, server: Server) -> Comparison:
    def peer(values: Floats) -> Floats:
        return min((repeated_median_lines(values, w) for w in (10, 20, 40)), key=lambda e: np.abs(values - e).mean())

    return Comparison(
        ours(server, "anomalies", x, lambda one: one["expected"], period=1),
        {"NumPy": python_peer(lambda: [peer(values) for values in x])},
    )
