"""The built server, as the benchmark drives it."""

import http.client
import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from bench.timing import Floats, Timing, best_of

Json = dict[str, Any]
BUILD = Path(__file__).parent / ".build"
JSON_TYPE = {"Content-Type": "application/json"}


def encode(document: Json) -> bytes:
    return orjson.dumps(document, option=orjson.OPT_SERIALIZE_NUMPY, default=np.ascontiguousarray)


def curves(grid: Floats, values: Floats, **more: Any) -> Json:
    return {"kind": "curves", "grid": grid, "values": values, **more}


def series(values: Floats, **more: Any) -> Json:
    return {"kind": "series", "values": np.atleast_2d(values), **more}


def build(command: str) -> Path:
    """Build one of cmd/ as it is released, and return the binary."""
    subprocess.run(["env", "CGO_ENABLED=0", "go", "build", "-o", BUILD / command, f"./cmd/{command}"], check=True)
    return BUILD / command


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


class Server:
    """A process that answers HTTP on loopback."""

    def __init__(self, pid: int, port: int) -> None:
        self.pid, self.port = pid, port

    def send(self, method: str, path: str, body: bytes | None = None, headers: Mapping[str, str] = JSON_TYPE) -> bytes:
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        try:
            connection.request(method, path, body, dict(headers))
            reply = connection.getresponse()
            content = reply.read()
        finally:
            connection.close()
        if reply.status >= 400:
            raise RuntimeError(f"{method} {path}: {reply.status} {content[:500]!r}")
        return content

    def call(self, method: str, path: str, body: bytes | None = None, headers: Mapping[str, str] = JSON_TYPE) -> Any:
        return orjson.loads(self.send(method, path, body, headers))

    def peak_bytes(self) -> int:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", status)[0])

    def finish(self, request: Json) -> Json:
        """Run a job to its end, and return it without its result."""
        headers = {**JSON_TYPE, "Prefer": "wait=60, return=minimal"}
        job: Json = self.call("POST", "/v1/jobs", encode(request), headers)
        while job["status"] in ("queued", "running"):
            job = self.call("GET", f"/v1/jobs/{job['id']}", None, headers)
        if job["status"] != "succeeded":
            raise RuntimeError(f"{request['analysis']}: {job['error']}")
        return job

    def job(self, analysis: str, inputs: dict[str, Json], params: Json, answer: Callable[[Json], Any]) -> Timing:
        """Upload the inputs, then time finished_at - started_at. Answer picks from the result."""
        uploads = {role: self.call("POST", "/v1/datasets", encode(data)) for role, data in inputs.items()}
        sources = {role: {"dataset": upload["id"]} for role, upload in uploads.items()}
        jobs, trips, peaks = [], [], []

        def run() -> float:
            began = time.perf_counter()
            jobs.append(self.finish({"analysis": analysis, "inputs": sources, "params": params}))
            trips.append(time.perf_counter() - began)
            peaks.append(self.peak_bytes())
            started, finished = (datetime.fromisoformat(jobs[-1][key][:-1]) for key in ("started_at", "finished_at"))
            return (finished - started).total_seconds()

        seconds = best_of(run)
        result = self.call("GET", f"/v1/jobs/{jobs[-1]['id']}/result")
        size = sum(upload["bytes"] for upload in uploads.values()) + jobs[-1]["result_bytes"]
        allowed = int(2.5 * size + 50e6)
        return Timing(seconds, answer(result), round_trip=min(trips), peak_bytes=peaks[-1], allowed_bytes=allowed)


@contextmanager
def serving(command: list[str], port: int) -> Iterator[Server]:
    """Run a command until the block ends, once it answers /healthz on the port."""
    with subprocess.Popen(command) as process:
        try:
            server = Server(process.pid, port)
            for _ in range(300):
                try:
                    server.send("GET", "/healthz")
                    break
                except OSError:
                    time.sleep(0.1)
            yield server
        finally:
            process.terminate()


@contextmanager
def loeve(binary: Path) -> Iterator[Server]:
    """Run Loeve with its defaults on an empty store. The store is beside the binary, on a real disk."""
    port = free_port()
    with tempfile.TemporaryDirectory(dir=binary.parent) as store:
        flags = ["--addr", f"127.0.0.1:{port}", "--data-dir", store, "--log-level", "warn"]
        with serving([str(binary), *flags], port) as server:
            yield server
