"""The weights by which peers integrate over a grid."""

import numpy as np

from bench.timing import Floats


def trapezoid(grid: Floats) -> Floats:
    halves = np.diff(grid) / 2
    return np.append(halves, 0) + np.append(0, halves)
