"""What a row of the benchmark is, and how a peer is timed."""

import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from bench.server import Server

Floats: TypeAlias = NDArray[np.float64]
ENOUGH_SECONDS = 3.0  # no further repeat starts after this long
MOST_REPEATS = 7


@dataclass
class Timing:
    """The best time of a few, and the numbers by which answers are compared."""

    seconds: float
    answer: Any = None  # None where a peer computes something else
    tolerance: float | None = None  # where this peer's definition differs, in place of the row's
    round_trip: float | None = None  # ours: from sending the job to seeing it succeed
    peak_bytes: int | None = None  # ours: the server's peak resident memory
    allowed_bytes: int | None = None


@dataclass
class Comparison:
    """Our time and the peers'. Answers must agree within tolerance of our largest magnitude."""

    ours: Timing
    peers: dict[str, Timing] = field(default_factory=dict)
    tolerance: float = 1e-8


@dataclass
class Row:
    name: str
    about: str
    target: float  # the lead wanted over the fastest peer
    measure: Callable[["Server"], Comparison]


ROWS: list[Row] = []
Measure = Callable[["Server"], Comparison]


def row(name: str, about: str, target: float = 2) -> Callable[[Measure], Measure]:
    """Register a function as a row. It gets a server of its own."""

    def register(measure: Measure) -> Measure:
        ROWS.append(Row(name, about, target, measure))
        return measure

    return register


def best_of(run: Callable[[], float]) -> float:
    """Return the least of the times that a few calls report. The first call warms up, but counts."""
    times = [run()]
    began = time.perf_counter()
    while len(times) < MOST_REPEATS and time.perf_counter() - began < ENOUGH_SECONDS:
        times.append(run())
    return min(times)


def python_peer(call: Callable[[], Any], tolerance: float | None = None) -> Timing:
    """Time a call on data in memory. What it returns is its answer."""
    answers: list[Any] = []

    def run() -> float:
        began = time.perf_counter()
        answers[:] = [call()]
        return time.perf_counter() - began

    return Timing(best_of(run), answers[0], tolerance)


def r_peer(setup: str, call: str, tolerance: float | None = None, **data: Floats) -> Timing:
    """Time R code, whose value is its answer (NULL for none). Each of data is an R array of that name."""
    with tempfile.TemporaryDirectory() as folder:
        script = []
        for name, values in data.items():
            Path(folder, name).write_bytes(np.asarray(values, dtype=float).tobytes(order="F"))
            shape = ", ".join(map(str, values.shape))
            read = f'readBin("{name}", "double", {values.size})'
            script.append(f"{name} <- " + (f"array({read}, c({shape}))" if values.ndim > 1 else read))
        script += [
            f"suppressMessages({{ {setup} }})",
            f"run <- function() {{ {call} }}",
            "times <- c()",
            f"while (length(times) < {MOST_REPEATS} && sum(times[-1]) < {ENOUGH_SECONDS}) {{",
            "  began <- Sys.time(); answer <- run()",
            '  times <- c(times, as.numeric(Sys.time() - began, units = "secs"))',
            "}",
            'writeBin(c(min(times), as.numeric(answer)), "out")',
        ]
        Path(folder, "peer.R").write_text("\n".join(script))
        subprocess.run(["Rscript", "peer.R"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        out = np.fromfile(Path(folder, "out"))
    return Timing(float(out[0]), out[1:] if len(out) > 1 else None, tolerance)
