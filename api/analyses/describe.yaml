group: Curves
summary: Mean, variance, covariance and correlation of a sample of curves.
description: >-
  Pointwise moments and the inner products of the curves. Nothing is filled: with nulls, each
  covariance uses the rows that are complete in that pair.
example:
  analysis: describe
  inputs:
    x: {kind: curves, grid: [0, 1, 3], values: [[1, 2, 4], [2, 3, 3], [0, 2, 7]]}
inputs:
  x: The curves, at least 2.
  y: Curves paired with `x`, on any grid, for cross-covariances.
params:
  type: object
  additionalProperties: false
  properties: {}
result:
  type: object
  required: [grid, count, mean, variance, total_variance, norms]
  properties:
    grid: {$ref: "#/components/schemas/Grid"}
    ids: {$ref: "#/components/schemas/Ids"}
    labels: {$ref: "#/components/schemas/Labels"}
    count:
      description: The values present at each point.
      allOf: [{$ref: "#/components/schemas/Integers"}]
      x-axes: [grid]
    mean:
      description: The mean curve.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [grid]
      x-kind: curves
    variance:
      description: The variance at each point, with the divisor n - 1.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [grid]
      x-kind: curves
    total_variance: {type: number, nullable: true, description: The integral of `variance`.}
    norms:
      description: The L2 norm of each curve, not centred. Null for a curve with a missing value.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [ids]
      x-kind: series
    covariance:
      description: The covariance of the values at each pair of points.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [grid, grid]
      x-bulky: true
    correlation:
      description: The correlation of the values at each pair of points. Null where either is constant.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [grid, grid]
      x-bulky: true
    inner_products:
      description: The integral of the product of each pair of curves, not centred. Null for a curve with a missing value.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [ids, ids]
      x-bulky: true
    y_grid:
      description: The grid of `y`.
      allOf: [{$ref: "#/components/schemas/Grid"}]
    cross_covariance:
      description: With `y`, the covariance of `x` at each point (first index) with `y` at each of its own.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [grid, y_grid]
      x-bulky: true
    cross_correlation:
      description: With `y`, the correlations that go with `cross_covariance`.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [grid, y_grid]
      x-bulky: true
