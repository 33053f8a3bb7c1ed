"""Large CSV files become stored datasets: ours through HTTP and synced to disk, pandas' from memory."""

import io
import time
from collections.abc import Callable

import numpy as np
import pandas as pd

from bench.server import Server
from bench.timing import Comparison, Floats, Timing, best_of, python_peer, row


def upload(server: Server, text: bytes, query: str) -> Timing:
    """Time the whole request. The memory is that of the first upload, on a fresh server."""
    stored: list[str] = []
    peaks: list[int] = []

    def run() -> float:
        began = time.perf_counter()
        stored.append(server.call("POST", f"/v1/datasets?{query}", text, {"Content-Type": "text/csv"})["id"])
        seconds = time.perf_counter() - began
        peaks.append(server.peak_bytes())
        return seconds

    seconds = best_of(run)
    values = np.load(io.BytesIO(server.send("GET", f"/v1/datasets/{stored[-1]}/data?format=npy")))
    return Timing(seconds, values, peak_bytes=peaks[0], allowed_bytes=int(3 * values.nbytes + 50e6))


def by_each_engine(read: Callable[[str], Floats]) -> dict[str, Timing]:
    return {"pandas": python_peer(lambda: read("c")), "pandas with pyarrow": python_peer(lambda: read("pyarrow"))}


@row("csv-wide", "100 MB of CSV, 9,400 curves of 1,440 points to 4 decimals")
def wide(server: Server) -> Comparison:
    values = np.random.default_rng(0).normal(size=(9400, 1440)).round(4)
    ids = pd.Index([f"curve{i}" for i in range(len(values))], name="id")
    text = pd.DataFrame(values, index=ids).to_csv().encode()

    def read(engine: str) -> Floats:
        return np.asarray(pd.read_csv(io.BytesIO(text), index_col="id", engine=engine))

    return Comparison(upload(server, text, ""), by_each_engine(read), tolerance=1e-15)


@row("csv-readings", "5 million half-hourly readings of 100 meters, cut into days")
def readings(server: Server) -> Comparison:
    meters, days = 100, 1042
    stamps = pd.date_range("2022-01-01", periods=48 * days, freq="30min").strftime("%Y-%m-%d %H:%M:%S")
    columns = {
        "meter": np.repeat([f"m{i:03}" for i in range(meters)], len(stamps)),
        "timestamp": np.tile(stamps, meters),
        "kwh": np.random.default_rng(0).gamma(2, 0.3, meters * len(stamps)).round(3),
    }
    text = pd.DataFrame(columns).to_csv(index=False).encode()

    def read_and_pivot(engine: str) -> Floats:
        frame = pd.read_csv(io.BytesIO(text), dtype={"meter": "category"}, parse_dates=["timestamp"], engine=engine)
        frame["day"] = frame["timestamp"].dt.normalize()
        frame["clock"] = frame["timestamp"] - frame["day"]
        return np.asarray(frame.pivot(index=["meter", "day"], columns="clock", values="kwh"))

    ours = upload(server, text, "cut=day&id=meter")
    return Comparison(ours, by_each_engine(read_and_pivot), tolerance=1e-15)
