group: Curves in time
summary: How curves depend on earlier ones, and whether they are white noise.
description: >-
  The covariance operators of a series of curves with itself, or of `y` with `x`, at each lag: their norms as an
  autocorrelation function with a bound, a test of independence, chosen kernels, and the long-run covariance. A
  positive lag means that `x` comes first.
example:
  analysis: autocovariance
  inputs:
    x:
      kind: curves
      grid: [0, 1, 3]
      values: [[1, 2, 4], [2, 3, 3], [3, 5, 4], [2, 4, 6], [1, 2, 5], [0, 2, 2], [1, 1, 3], [3, 4, 3], [4, 5, 6], [2, 5, 5], [1, 3, 4], [0, 1, 2]]
  params: {lags: 2}
inputs:
  x: The curves in time order, at least 8.
  y: A second series with the same number of curves, on any grid.
params:
  type: object
  additionalProperties: false
  properties:
    lags:
      description: >-
        A list of lags, or a number L for 0 to L (-L to L with `y`). If left out, L is the lesser of 20 and a
        quarter of the curves.
      oneOf:
        - {type: integer, minimum: 0, maximum: 10000}
        - {type: array, minItems: 1, maxItems: 1000, uniqueItems: true, items: {type: integer, minimum: -10000, maximum: 10000}}
    kernel_lags:
      description: The lags at which to return whole `kernels`.
      type: array
      maxItems: 1000
      uniqueItems: true
      items: {type: integer, minimum: -10000, maximum: 10000}
      default: [0, 1]
    level: {$ref: "#/components/schemas/Level"}
    lag_window:
      description: >-
        The shape that weights the covariance at each lag. `flat_top` has the least bias, but can give negative
        variances.
      type: string
      enum: [bartlett, parzen, flat_top]
      default: bartlett
    bandwidth:
      description: >-
        The lag at which the weight falls to zero. If left out, the plug-in rule of Rice and Shang chooses it,
        or for `flat_top` the last lag with a clear autocorrelation.
      type: number
      minimum: 1
      maximum: 10000
    gaps: {$ref: "#/components/schemas/Gaps"}
result:
  type: object
  required: [grid, lags, norms, acf, bound, kernel_lags, kernels, long_run_covariance, lag_window, bandwidth]
  properties:
    grid:
      description: The grid of `y`, or of `x` if there is no `y`.
      allOf: [{$ref: "#/components/schemas/Grid"}]
    x_grid:
      description: The grid of `x`, if there is a `y`.
      allOf: [{$ref: "#/components/schemas/Grid"}]
    lags:
      description: The lags, in the order of the arrays that go by lag.
      allOf: [{$ref: "#/components/schemas/Integers"}]
      x-axes: [lags]
    norms:
      description: The Hilbert-Schmidt norm of the covariance at each lag.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [lags]
    acf:
      description: >-
        The norms over the root of the product of the two total variances. At lag 0 it is below 1 unless the
        curves have rank one.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [lags]
    bound:
      description: An `acf` of independent curves stays below this with probability `level`.
      type: number
    white_noise:
      description: The test that the curves are independent, over the positive `lags`. Absent with `y`.
      type: object
      required: [statistic, df, p_value]
      properties:
        statistic:
          description: The number of curves times the sum of the squared `norms`.
          type: number
        df:
          description: The degrees of freedom of the matching scaled chi-square law.
          type: number
        p_value:
          description: Small if the curves depend on their past.
          type: number
    kernel_lags:
      description: The lags of `kernels`.
      allOf: [{$ref: "#/components/schemas/Integers"}]
      x-axes: [kernel_lags]
    kernels:
      description: The covariance of `y` at time t + lag (first index) with `x` at time t, with the divisor n.
      allOf: [{$ref: "#/components/schemas/Stack"}]
      x-axes: [kernel_lags, grid, x_grid]
    long_run_covariance:
      description: The sum of the covariances at all lags, weighted by the window.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [grid, x_grid]
    lag_window:
      description: The shape of window that was used.
      type: string
    bandwidth:
      description: The bandwidth that was used.
      type: number
