"""Builds the server, runs the chosen rows and prints a Markdown table. Fails if answers disagree."""

import fnmatch
import importlib
import pkgutil
import sys
import warnings

import numpy as np

from bench import rows, server
from bench.timing import ROWS, Comparison, Row, Timing


def distance(ours: Timing, peer: Timing) -> float:
    """Return the largest difference between two answers, relative to our largest magnitude."""
    a, b = (np.ravel(np.asarray(timing.answer, dtype=float)) for timing in (ours, peer))
    if a.shape != b.shape or (np.isnan(a) != np.isnan(b)).any():
        return np.inf
    return float(np.nanmax(np.abs(a - b)) / np.nanmax(np.abs(a)))


def report(row: Row, result: Comparison) -> bool:
    """Print one row, and return whether its answers agree."""
    ours, peers = result.ours, sorted(result.peers.items(), key=lambda item: item[1].seconds)
    gaps = [(distance(ours, peer), peer.tolerance or result.tolerance) for _, peer in peers if peer.answer is not None]
    agree = all(gap <= tolerance for gap, tolerance in gaps)
    lead = peers[0][1].seconds / ours.seconds if peers else None
    cells = [
        f"`{row.name}`: {row.about}",
        f"{1e3 * ours.seconds:.4g}" + (f" ({1e3 * ours.round_trip:.4g})" if ours.round_trip else ""),
        ", ".join(f"{name} {1e3 * peer.seconds:.5g}" for name, peer in peers),
        f"{lead:.1f}x" + ("" if lead >= row.target else " (short)") if lead else "",
        f"{row.target:g}x" if lead else "",
        f"{max(gaps)[0]:.0e}" + ("" if agree else " DISAGREE") if gaps else "",
        "",
    ]
    if ours.peak_bytes and ours.allowed_bytes:
        over = " (over)" if ours.peak_bytes > ours.allowed_bytes else ""
        cells[-1] = f"{ours.peak_bytes / 1e6:.0f} of {ours.allowed_bytes / 1e6:.0f}{over}"
    print("| " + " | ".join(cells) + " |", flush=True)
    return agree


def main(patterns: list[str]) -> int:
    warnings.simplefilter("ignore")  # the peers' own
    for module in pkgutil.iter_modules(rows.__path__):
        importlib.import_module(f"{rows.__name__}.{module.name}")
    binary = server.build("server")
    print("| Workload | Loeve, ms (round trip) | Peers, ms | Lead | Target | Answers differ by | Peak MB |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    agreed = []
    for row in ROWS:
        if any(fnmatch.fnmatch(row.name, pattern) for pattern in patterns):
            with server.loeve(binary) as running:
                agreed.append(report(row, row.measure(running)))
    return 0 if agreed and all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or ["*"]))
