"""Scores automatic arima beside R's auto.arima on real series. Fails if its mean MASE is worse.

Run it from the repository's root, with the peers on the path: python -m bench.arima_accuracy
"""

import subprocess
import sys
from pathlib import Path

import numpy as np
import orjson

from bench import server
from bench.server import Json, Server


def scores(running: Server, case: Json) -> tuple[float, float, float]:
    """Return our MASE, R's, and the share of the held-out values within our 95% limits."""
    horizon, period = len(case["forecast"]), case["period"]
    past, future = np.split(np.array(case["values"], dtype=float), [-horizon])
    inputs = {"x": server.series(past, period=period)}
    job = running.finish({"analysis": "arima", "inputs": inputs, "params": {"horizon": horizon}})
    ours = running.call("GET", f"/v1/jobs/{job['id']}/result")["series"][0]
    unit = np.abs(past[period:] - past[:-period]).mean()
    covered = (ours["lower"] <= future) & (future <= ours["upper"])
    return (
        np.abs(future - ours["forecast"]).mean() / unit,
        np.abs(future - case["forecast"]).mean() / unit,
        covered.mean(),
    )


def main() -> int:
    binary, cases = server.build("server"), server.BUILD / "auto_arima.json"
    if not cases.exists():
        subprocess.run(["Rscript", Path(__file__).parent / "peers" / "auto_arima.R", cases], check=True)
    with server.loeve(binary) as running:
        ours, theirs, covered = np.transpose(
            [scores(running, case) for case in orjson.loads(cases.read_bytes()).values()]
        )
    print(f"{len(ours)} series; our 95% limits hold {covered.mean():.1%} of the held-out values")
    for name, mase in {"Loeve": ours, "auto.arima": theirs}.items():
        print(f"{name}: mean MASE {mase.mean():.4f}, median {np.median(mase):.3f}")
    print(f"Loeve is over 1% better on {np.sum(ours < 0.99 * theirs)}, and worse on {np.sum(ours > 1.01 * theirs)}")
    print(f"The standard error of the mean difference is {np.std(ours - theirs, ddof=1) / np.sqrt(len(ours)):.3f}")
    return int(ours.mean() > theirs.mean())


if __name__ == "__main__":
    sys.exit(main())
