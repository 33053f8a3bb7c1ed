"""What an expert would write to serve FPCA from Python: FastAPI, orjson and NumPy. It stores nothing."""

import numpy as np
import orjson
from fastapi import FastAPI, Request, Response
from scipy.linalg import eigh

app = FastAPI()


@app.get("/healthz")
async def health() -> str:
    return "ok"


@app.post("/v1/jobs")
async def fpca(request: Request) -> Response:
    job = orjson.loads(await request.body())
    grid, values = np.array(job["inputs"]["x"]["grid"]), np.array(job["inputs"]["x"]["values"])
    (n, p), k = values.shape, job["params"]["components"]
    root = np.sqrt(np.convolve(np.diff(grid), [0.5, 0.5]))
    mean = values.mean(axis=0)
    weighted = (values - mean) * root
    covariance = weighted.T @ weighted / (n - 1)
    eigenvalues, vectors = eigh(covariance, subset_by_index=[p - k, p - 1], check_finite=False)
    eigenvalues, vectors = eigenvalues[::-1], vectors[:, ::-1]
    scores, functions = weighted @ vectors, vectors.T / root
    result = {
        "grid": grid,
        "mean": mean,
        "eigenvalues": eigenvalues,
        "eigenfunctions": functions,
        "variance_explained": eigenvalues / np.trace(covariance),
        "scores": scores,
        "standardized_scores": scores / np.sqrt(eigenvalues),
    }
    if n * p <= 1e6:  # as Loeve does
        result["fitted"] = mean + scores @ functions
    body = orjson.dumps({"result": result}, option=orjson.OPT_SERIALIZE_NUMPY, default=np.ascontiguousarray)
    return Response(body, media_type="application/json")
