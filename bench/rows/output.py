"""What comes back: downloads, plots, and the command line from a file to a folder of results."""

import io
import os
import subprocess
import tempfile
from collections.abc import Callable

import numpy as np
import orjson
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from bench.server import Server, build, curves, encode
from bench.timing import Comparison, Floats, Timing, python_peer, row


def walks(server: Server) -> tuple[Floats, str]:
    """Return 10,000 random walks of 365 points, and the id of their dataset."""
    values = np.random.default_rng(0).standard_normal((10_000, 365)).cumsum(axis=1)
    return values, server.call("POST", "/v1/datasets", encode(curves(np.arange(365.0), values)))["id"]


def download(server: Server, path: str, read: Callable[[bytes], Floats]) -> Timing:
    """Time curl, since Python's own client takes longer to receive the text than the server to send it."""
    command = ["curl", "--silent", "--fail", "--output", os.devnull, f"http://127.0.0.1:{server.port}{path}"]
    return Timing(python_peer(lambda: subprocess.run(command, check=True)).seconds, read(server.send("GET", path)))


def read_back(write: Callable[[], bytes], read: Callable[[bytes], Floats]) -> Timing:
    timing = python_peer(write)
    return Timing(timing.seconds, read(timing.answer))


@row("download-csv", "10,000 x 365 at full precision; ours through HTTP to curl, the peers' into memory")
def as_csv(server: Server) -> Comparison:
    values, dataset = walks(server)
    frame = pd.DataFrame(values)

    def by_pyarrow() -> bytes:
        text = io.BytesIO()
        csv.write_csv(pa.Table.from_pandas(frame), text)
        return text.getvalue()

    def read(text: bytes) -> Floats:
        return np.asarray(pd.read_csv(io.BytesIO(text), engine="pyarrow"))[:, -365:]

    ours = download(server, f"/v1/datasets/{dataset}/data?format=csv", read)
    peers = {"pyarrow": by_pyarrow, "pandas": lambda: frame.to_csv().encode()}
    return Comparison(ours, {name: read_back(write, read) for name, write in peers.items()}, tolerance=0)


@row("download-json", "the same as JSON, which orjson writes into memory")
def as_json(server: Server) -> Comparison:
    values, dataset = walks(server)

    def read(text: bytes) -> Floats:
        return np.array(orjson.loads(text)["values"])

    ours = download(server, f"/v1/datasets/{dataset}/data", read)
    return Comparison(ours, {"orjson": read_back(lambda: encode({"values": values}), read)}, tolerance=0)


@row("plot", "10,000 curves of 365 points with their mean, as PNG")
def plot(server: Server) -> Comparison:
    job = server.finish({"analysis": "describe", "inputs": {"x": {"dataset": walks(server)[1]}}})
    return Comparison(python_peer(lambda: server.send("GET", f"/v1/jobs/{job['id']}/plots/{job['plots'][0]}.png")))


@row("command-line", "`loeve run fpca` alone, from the growth sample to 8 tables and 5 plots")
def command_line(_: Server) -> Comparison:
    binary = build("loeve")
    with tempfile.TemporaryDirectory() as folder:
        command = f"env -u LOEVE_SERVER {binary} run fpca samples/growth.csv --components 3 --out {folder}/out".split()
        return Comparison(python_peer(lambda: subprocess.run(command, check=True, capture_output=True)))
