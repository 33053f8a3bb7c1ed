group: Groups of curves
summary: Sort curves into groups by k-means, choosing their number by the silhouette.
description: >-
  Minimises the squared L2 distances of the curves from their clusters' means, from many random starts. Clusters
  count from 0 in order of first appearance. Labels play no part.
example:
  analysis: cluster
  inputs:
    x: {kind: curves, grid: [0, 1, 2], values: [[1, 2, 1], [7, 5, 7], [1, 3, 1], [8, 5, 7], [2, 2, 1]]}
inputs:
  x: The curves, on 3 points or more.
  new_x: More curves on the grid of `x`, each to be given the nearest cluster.
params:
  type: object
  additionalProperties: false
  properties:
    clusters:
      description: The number of clusters. If left out, the number from 2 to 10 with the greatest mean silhouette.
      type: integer
      minimum: 2
      maximum: 500
    derivative:
      description: Cluster this derivative of the curves. The centres are then derivatives too.
      allOf: [{$ref: "#/components/schemas/Derivative"}]
      default: 0
    restarts:
      description: The random starts for each number of clusters, of which the best is kept.
      type: integer
      minimum: 1
      maximum: 10000
      default: 50
    seed: {$ref: "#/components/schemas/Seed"}
    gaps: {$ref: "#/components/schemas/Gaps"}
result:
  type: object
  required: [grid, clusters, centers]
  properties:
    grid: {$ref: "#/components/schemas/Grid"}
    ids: {$ref: "#/components/schemas/Ids"}
    labels: {$ref: "#/components/schemas/Labels"}
    clusters:
      description: The number of clusters.
      type: integer
    assignments:
      description: Each curve's cluster.
      allOf: [{$ref: "#/components/schemas/Integers"}]
      x-axes: [ids]
      x-kind: series
    sizes:
      description: The number of curves in each cluster.
      allOf: [{$ref: "#/components/schemas/Integers"}]
      x-axes: [cluster]
    centers:
      description: The mean curve of each cluster.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [cluster, grid]
      x-kind: curves
    inertia:
      description: The sum of the squared distances of the curves from their centres.
      type: number
    silhouette:
      description: The mean of `silhouettes`. Below 0.25 the clusters are barely separate.
      type: number
    silhouettes:
      description: How much nearer each curve is to its own cluster than to the next, from -1 to 1.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [ids]
      x-kind: series
    candidates:
      description: The best partition for each number of clusters that was tried, ascending.
      type: array
      items:
        type: object
        properties:
          clusters:
            description: The number of clusters.
            type: integer
          inertia:
            description: The least inertia found.
            type: number
          silhouette:
            description: That partition's mean silhouette.
            type: number
    seed:
      description: The seed that repeats this result.
      type: integer
    new_ids:
      description: The ids of `new_x`.
      allOf: [{$ref: "#/components/schemas/Ids"}]
    predictions:
      description: The cluster whose centre is nearest each new curve.
      allOf: [{$ref: "#/components/schemas/Integers"}]
      x-axes: [new_ids]
      x-kind: series
