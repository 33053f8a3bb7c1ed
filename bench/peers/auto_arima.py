"""Times statsforecast's AutoARIMA, in its own environment: reads series as JSON, and prints seconds."""

import json
import sys
import time
import warnings

import numpy as np
from statsforecast.models import AutoARIMA

warnings.simplefilter("ignore")
rows = np.array(json.load(sys.stdin), dtype=float)
AutoARIMA(season_length=12).fit(rows[0, :48])  # warms up
times = []
for _ in range(2):
    began = time.perf_counter()
    fits = [AutoARIMA(season_length=12).fit(row) for row in rows]
    for fit in fits:
        fit.predict(24, level=[95])
    times.append(time.perf_counter() - began)
print(json.dumps(min(times)))
