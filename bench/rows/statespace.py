"""arima, kalman and structural."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import orjson
from scipy.signal import lfilter
from statsmodels.tsa.arima.model import ARIMA
from statsmodels.tsa.statespace.kalman_smoother import SMOOTHER_STATE, KalmanSmoother
from statsmodels.tsa.statespace.structural import UnobservedComponents

from bench.server import Json, Server, series
from bench.timing import Comparison, Floats, Timing, python_peer, r_peer, row

DATA = Path(__file__).parents[2] / "tests" / "testdata" / "data"


def monthly() -> Floats:
    """Return 144 months each of air passengers, their logarithm, road casualties and fish recruitment."""
    names = ["airpassengers", "seatbelts-log-drivers", "recruitment"]
    air, *others = (np.array(orjson.loads((DATA / f"series-{n}.json").read_bytes())["values"][0][:144]) for n in names)
    return np.array([air, np.log(air), *others])


def statsforecast(x: Floats) -> Timing:
    python, script = (
        Path(sys.prefix, "statsforecast", "bin", "python"),
        Path(__file__).parents[1] / "peers" / "auto_arima.py",
    )
    run = subprocess.run([python, script], input=orjson.dumps(x.tolist()), capture_output=True, check=True)
    return Timing(orjson.loads(run.stdout))


@row("arima-auto", "automatic, 4 monthly series of 144", target=30)
def arima_auto(server: Server) -> Comparison:
    # The searches take different paths, so AICc only roughly agrees. bench.arima_accuracy compares the forecasts.
    x = monthly()
    ours = server.job("arima", {"x": series(x, period=12)}, {}, lambda r: [s["aicc"] for s in r["series"]])
    call = "apply(x, 1, function(row) forecast(auto.arima(ts(row, frequency = 12)), 24)$model$aicc)"
    peers = {"statsforecast": statsforecast(x), "R forecast": r_peer("library(forecast)", call, x=x)}
    return Comparison(ours, peers, tolerance=0.02)


@row("arima-long", "(2,1,2), 100,000 points", target=10)
def arima_long(server: Server) -> Comparison:
    x = lfilter([1, 0.4, 0.2], [1, -0.5, 0.3], np.random.default_rng(1).normal(size=100_000)).cumsum()

    def coefficients(result: Json) -> list[float]:
        found = result["series"][0]["coefficients"]
        return [*found["ar"], *found["ma"]]

    ours = server.job("arima", {"x": series(x)}, {"order": [2, 1, 2]}, coefficients)
    peers = {
        "R": r_peer("", "fit <- arima(x, c(2, 1, 2)); predict(fit, 10); coef(fit)", x=x),
        "statsmodels": python_peer(lambda: ARIMA(x, order=(2, 1, 2)).fit().params[:4]),
    }
    return Comparison(ours, peers, tolerance=2e-3)  # the peers stop their searches sooner


@row("kalman", "4 states, 2 x 100,000, filtered and smoothed means", target=3)
def kalman(server: Server) -> Comparison:
    rng = np.random.default_rng(2)
    x = rng.normal(size=(2, 100_000)).cumsum(axis=1) + rng.normal(size=(2, 100_000))
    transition, observation = np.kron(np.eye(2), [[1, 1], [0, 0.9]]), np.kron(np.eye(2), [[1, 0]])
    process, noise = np.diag([1, 0.01, 1, 0.01]), np.array([[1, 0.3], [0.3, 1]])
    params = {
        "transition": transition,
        "observation": observation,
        "process_covariance": process,
        "observation_covariance": noise,
        "initial_covariance": 10 * np.eye(4),
    }

    def statsmodels() -> Floats:
        model = KalmanSmoother(2, 4, design=observation, obs_cov=noise, transition=transition, state_cov=process)
        model["selection"] = np.eye(4)
        model.bind(np.asfortranarray(x))
        model.initialize_known(np.zeros(4), 10 * np.eye(4))
        # At this length our default leaves out the covariances, so the peer is spared the smoothed ones too.
        return np.asarray(model.smooth(smoother_output=SMOOTHER_STATE).smoothed_state)

    ours = server.job("kalman", {"x": series(x)}, params, lambda r: r["smoothed"]["mean"])
    return Comparison(ours, {"statsmodels": python_peer(statsmodels)})


@row("structural", "trend and season, 600 months", target=5)
def structural(server: Server) -> Comparison:
    noise = np.random.default_rng(3).normal(size=(4, 600))
    season = lfilter([1], np.ones(12), 0.1 * noise[0]) + 3 * np.sin(np.arange(600) * np.pi / 6)
    x = (0.02 * noise[1].cumsum() + 0.3 * noise[2]).cumsum() + season + noise[3]

    def statsmodels() -> Floats:
        return np.asarray(UnobservedComponents(x, "lltrend", seasonal=12).fit(disp=False).level.smoothed)

    ours = server.job("structural", {"x": series(x, period=12)}, {}, lambda r: r["series"][0]["components"]["level"])
    # StructTS is only timed: it ends at other variances, whose exact log-likelihood is lower by 61.
    in_r = r_peer("", 'tsSmooth(StructTS(ts(x, frequency = 12), "BSM")); NULL', x=x)
    return Comparison(ours, {"statsmodels": python_peer(statsmodels), "R StructTS": in_r}, tolerance=1e-4)
