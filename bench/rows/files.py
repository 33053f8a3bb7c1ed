"""Large files become stored datasets: ours through HTTP and synced to disk, pandas' from memory."""

import csv
import io
import time
from collections.abc import Callable

import numpy as np
import pandas as pd

from bench.server import Server
from bench.timing import Comparison, Floats, Timing, best_of, python_peer, row


def upload(server: Server, file: bytes, query: str) -> Timing:
    """Time the whole request. The memory is that of the first upload, on a fresh server."""
    stored: list[str] = []
    peaks: list[int] = []

    def run() -> float:
        began = time.perf_counter()
        stored.append(server.call("POST", f"/v1/datasets?{query}", file, {})["id"])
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


@row("csv-series", "a million quarter-hourly values with their times")
def dated(server: Server) -> Comparison:
    times = pd.date_range("2000-01-01", periods=1_000_000, freq="15min", name="time")
    text = pd.DataFrame({"load": np.random.default_rng(0).normal(size=len(times)).round(3)}, times).to_csv().encode()

    def read(engine: str) -> Floats:
        frame = pd.read_csv(io.BytesIO(text), index_col="time", parse_dates=["time"], engine=engine)
        return np.asarray(frame.asfreq("15min"))

    return Comparison(upload(server, text, ""), by_each_engine(read), tolerance=1e-15)


def long_table() -> pd.DataFrame:
    """Return 10,000 curves of 365 points, one measurement a row, day by day."""
    ids, days = [f"c{i:05}" for i in range(10_000)], np.arange(365)
    values = np.random.default_rng(0).normal(size=len(ids) * len(days)).round(4)
    return pd.DataFrame({"id": np.tile(ids, len(days)), "time": np.repeat(days, len(ids)), "value": values})


def pivoted(frame: pd.DataFrame) -> Floats:
    return np.asarray(frame.pivot(index="id", columns="time", values="value"))


@row("csv-long", "3.65 million measurements of 10,000 curves in order of time, with ids quoted as R does")
def long(server: Server) -> Comparison:
    text = long_table().to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC).encode()
    peers = by_each_engine(lambda engine: pivoted(pd.read_csv(io.BytesIO(text), engine=engine)))
    return Comparison(upload(server, text, ""), peers, tolerance=1e-15)


@row("parquet-long", "the same as Parquet")
def parquet_long(server: Server) -> Comparison:
    file = long_table().to_parquet()
    peer = python_peer(lambda: pivoted(pd.read_parquet(io.BytesIO(file))))
    return Comparison(upload(server, file, ""), {"pandas": peer}, tolerance=0)


def wide_table(rows: int) -> pd.DataFrame:
    values = np.random.default_rng(0).normal(size=(rows, 365)).round(4)
    return pd.DataFrame(values, pd.Index([f"c{i}" for i in range(rows)], name="id"), [str(j) for j in range(365)])


@row("parquet-wide", "10,000 curves of 365 points")
def parquet_wide(server: Server) -> Comparison:
    file = wide_table(10_000).to_parquet()
    peer = python_peer(lambda: np.asarray(pd.read_parquet(io.BytesIO(file))))
    return Comparison(upload(server, file, ""), {"pandas": peer}, tolerance=0)


def as_workbook(server: Server, frame: pd.DataFrame) -> Comparison:
    book = io.BytesIO()
    frame.to_excel(book, engine="xlsxwriter")
    file = book.getvalue()
    peer = python_peer(lambda: np.asarray(pd.read_excel(io.BytesIO(file), index_col=0, engine="calamine")))
    return Comparison(upload(server, file, ""), {"pandas with calamine": peer}, tolerance=0)


@row("xlsx-wide", "a workbook of 2,000 curves of 365 points")
def xlsx_wide(server: Server) -> Comparison:
    return as_workbook(server, wide_table(2_000))


@row("xlsx-dated", "a workbook of 100,000 hourly values with their times")
def xlsx_dated(server: Server) -> Comparison:
    hours = pd.date_range("2010-01-01", periods=100_000, freq="h", name="time")
    return as_workbook(server, pd.DataFrame({"load": np.random.default_rng(0).normal(size=len(hours))}, hours))
