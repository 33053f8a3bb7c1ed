"""Whole requests: from the first byte of inline JSON to the last of the result."""

import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import orjson

from bench.server import JSON_TYPE, Server, curves, encode, free_port, serving
from bench.timing import Comparison, Timing, best_of, row

WAIT = {**JSON_TYPE, "Prefer": "wait=60"}


def fpca_request(n: int, p: int, components: int) -> bytes:
    rng = np.random.default_rng(n)
    values = np.round(rng.standard_normal((n, p)).cumsum(axis=1), 4)
    inputs = {"x": curves(np.linspace(0, 1, p), values)}
    return encode({"analysis": "fpca", "inputs": inputs, "params": {"components": components}})


@contextmanager
def fastapi(workers: int) -> Iterator[Server]:
    port = free_port()
    threads = ["env", "OPENBLAS_NUM_THREADS=1"] if workers > 1 else []  # or the workers fight for the cores
    flags = ["--port", str(port), "--workers", str(workers), "--log-level", "warning"]
    with serving([*threads, "uvicorn", "bench.peers.web:app", *flags], port) as server:
        yield server


def round_trip(server: Server, body: bytes) -> Timing:
    replies: list[bytes] = []

    def run() -> float:
        began = time.perf_counter()
        replies[:] = [server.send("POST", "/v1/jobs", body, WAIT)]
        return time.perf_counter() - began

    return Timing(best_of(run), orjson.loads(replies[0])["result"]["eigenvalues"])


def under_load(server: Server, body: bytes) -> Timing:
    """Return the time for 1,000 requests from 32 connections: the best of three runs of 3 s."""
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "post.lua")
        script.write_text(f'wrk.method = "POST"\nwrk.body = [==[{body.decode()}]==]\n')
        headers = [f"-H{name}: {value}" for name, value in WAIT.items()]
        command = ["wrk", "-t1", "-c32", "-d3s", f"-s{script}", *headers, f"http://127.0.0.1:{server.port}/v1/jobs"]
        reports = [subprocess.run(command, check=True, capture_output=True, text=True).stdout for _ in range(3)]
    if any("Non-2xx" in report or "Socket errors" in report for report in reports):
        raise RuntimeError(reports)
    rate = max(float(re.findall(r"Requests/sec:\s*(\S+)", report)[0]) for report in reports)
    return Timing(1000 / rate, round_trip(server, body).answer)


@row("request-large", "inline JSON of 3,650 x 480 (14 MB) to an FPCA result", target=2.5)
def large(server: Server) -> Comparison:
    body = fpca_request(3650, 480, 10)
    ours = round_trip(server, body)
    ours.peak_bytes, ours.allowed_bytes = server.peak_bytes(), int(2.5 * 8 * 3650 * 500 + 50e6)
    with fastapi(workers=1) as peer:
        return Comparison(ours, {"FastAPI": round_trip(peer, body)})


@row("request-many", "1,000 FPCA requests of 50 x 48 from 32 connections; only ours are stored")
def many(server: Server) -> Comparison:
    body = fpca_request(50, 48, 3)
    ours = under_load(server, body)
    with fastapi(workers=2) as peer:
        return Comparison(ours, {"FastAPI": under_load(peer, body)})
