"""Outliers, registration, classification and clustering, beside scikit-fda, scikit-learn and R."""

from functools import partial

import numpy as np

from bench.quadrature import trapezoid
from bench.server import Server, curves
from bench.timing import Comparison, Floats, python_peer, r_peer, row


def grouped_walks(n: int, p: int, groups: int, gap: float) -> tuple[Floats, Floats, list[str]]:
    """Return a grid, random walks whose groups differ by a wave each, and their labels."""
    grid, group = np.linspace(0, 1, p), [i % groups for i in range(n)]
    walks = np.random.default_rng(0).normal(size=(n, p)).cumsum(axis=1) / np.sqrt(p)
    return grid, walks + gap * np.sin(np.pi * np.outer(group, grid)), [str(g) for g in group]


@row("outliers", "depths and boxplot of 5,000 x 365", target=5)
def outliers(server: Server) -> Comparison:
    from skfda import FDataGrid
    from skfda.exploratory.depth import ModifiedBandDepth

    grid, x, _ = grouped_walks(5000, 365, 1, 0)
    return Comparison(
        server.job("outliers", {"x": curves(grid, x)}, {}, lambda result: result["depth"]),
        {
            "R fda": r_peer("library(fda)", "fbplot(x, plot = FALSE)$depth", x=x.T),
            "scikit-fda": python_peer(lambda: ModifiedBandDepth()(FDataGrid(x, grid))),
        },
        tolerance=1e-2,  # each weighs the grid points by another rule
    )


@row("register", "elastic alignment of 30 x 201", target=5)
def register(server: Server) -> Comparison:
    from skfda import FDataGrid
    from skfda.preprocessing.registration import FisherRaoElasticRegistration

    rng, grid = np.random.default_rng(0), np.linspace(0, 1, 201)
    rates, heights = np.linspace(-1, 1, 30)[:, None], rng.normal(1, 0.15, size=(2, 30, 1))
    clocks = np.expm1(rates * grid) / np.expm1(rates)
    x = heights[0] * np.exp(-(((clocks - 0.3) / 0.12) ** 2)) + heights[1] * np.exp(-(((clocks - 0.7) / 0.12) ** 2))
    peer = python_peer(lambda: FisherRaoElasticRegistration().fit_transform(FDataGrid(x, grid)).data_matrix)
    return Comparison(
        server.job("register", {"x": curves(grid, x)}, {}, lambda result: result["aligned"]),
        {"scikit-fda": peer},
        tolerance=0.1,  # its warps are centred differently, which moves the peaks a little
    )


def weighted(grid: Floats, x: Floats) -> Floats:
    """Return rows whose Euclidean distances are the curves' L2 distances."""
    return np.asarray(x * np.sqrt(trapezoid(grid)))


def classify(server: Server, n: int, p: int, method: str) -> Comparison:
    from skfda import FDataGrid
    from skfda.ml.classification import KNeighborsClassifier
    from skfda.preprocessing.dim_reduction import FPCA
    from sklearn import decomposition, neighbors
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.model_selection import PredefinedSplit, cross_val_predict
    from sklearn.pipeline import make_pipeline

    grid, x, labels = grouped_walks(n, p, 3, 0.5)
    folds = PredefinedSplit(np.argsort(np.argsort(labels, kind="stable")) % 10)
    if method == "lda":
        params, reducers = {"components": 8}, (FPCA(8), decomposition.PCA(8, svd_solver="covariance_eigh"))
        functional, plain = (make_pipeline(reducer, LinearDiscriminantAnalysis()) for reducer in reducers)
    else:
        params = {"neighbors": 9}
        functional, plain = KNeighborsClassifier(n_neighbors=9), neighbors.KNeighborsClassifier(n_neighbors=9)

    def accuracy(model: object, data: object) -> float:
        return float(np.mean(cross_val_predict(model, data, labels, cv=folds) == labels))

    request = {"method": method, "derivative": 0, **params}
    inputs = {"x": curves(grid, x, labels=labels)}
    ours = server.job("classify", inputs, request, lambda result: result["cross_validation"]["accuracy"])
    peers = {
        "scikit-fda": python_peer(lambda: accuracy(functional, FDataGrid(x, grid))),
        "scikit-learn": python_peer(lambda: accuracy(plain, weighted(grid, x))),
    }
    return Comparison(ours, peers, tolerance=0.03)  # scikit-fda integrates by Simpson's rule, and ties fall differently


def cluster(server: Server, n: int, p: int) -> Comparison:
    from skfda import FDataGrid
    from skfda.ml.clustering import KMeans
    from sklearn import cluster, metrics

    grid, x, _ = grouped_walks(n, p, 4, 1)

    def with_silhouettes() -> float:
        rows = weighted(grid, x)
        model = cluster.KMeans(4, n_init=10).fit(rows)
        metrics.silhouette_samples(rows, model.labels_)
        return float(model.inertia_)

    params = {"clusters": 4, "restarts": 10, "seed": 1}
    return Comparison(
        server.job("cluster", {"x": curves(grid, x)}, params, lambda result: result["inertia"]),
        {
            "scikit-fda": python_peer(lambda: KMeans(n_clusters=4, n_init=10).fit(FDataGrid(x, grid)).inertia_),
            "scikit-learn": python_peer(with_silhouettes),
        },
        tolerance=0.03,  # they stop at poorer local minima
    )


for size, n, p in [("small", 150, 100), ("large", 2000, 365)]:
    shape = f"{n:,} x {p}"
    row(f"classify-lda-{size}", f"10 folds of 8 components, {shape}")(partial(classify, n=n, p=p, method="lda"))
    row(f"classify-knn-{size}", f"10 folds of 9 neighbours, {shape}")(partial(classify, n=n, p=p, method="knn"))
    row(f"cluster-{size}", f"4 clusters from 10 starts, {shape}")(partial(cluster, n=n, p=p))
