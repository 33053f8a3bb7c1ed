group: Curves in time
summary: Test whether a series of curves keeps the same mean.
description: >-
  The test of Horváth, Kokoszka and Rice. The null hypothesis is stationarity, against a shift, a trend or a
  random walk in the mean. The p-value is computed without simulation.
example:
  analysis: stationarity
  inputs:
    x:
      kind: curves
      grid: [0, 1, 3]
      values: [[1, 2, 4], [2, 3, 3], [3, 5, 4], [2, 4, 6], [1, 2, 5], [0, 2, 2], [1, 1, 3], [3, 4, 3], [4, 5, 6], [2, 5, 5], [1, 3, 4], [0, 1, 2]]
inputs:
  x: The curves in time order, at least 8.
params:
  type: object
  additionalProperties: false
  properties:
    lag_window:
      description: >-
        The shape that weights the covariance at each lag. `flat_top` has the least bias, but can give negative
        variances.
      type: string
      enum: [bartlett, parzen, flat_top]
      default: flat_top
    bandwidth:
      description: >-
        The lag at which the weight falls to zero. If left out, it follows the last lag with a clear
        autocorrelation, or the plug-in rule for the other windows.
      type: number
      minimum: 1
      maximum: 10000
    gaps: {$ref: "#/components/schemas/Gaps"}
result:
  type: object
  required: [statistic, p_value, eigenvalues, cusum, lag_window, bandwidth]
  properties:
    statistic:
      description: The mean of `cusum`.
      type: number
    p_value:
      description: Small if the mean changes.
      type: number
    eigenvalues:
      description: The positive eigenvalues of the long-run covariance, largest first.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [component]
    cusum:
      description: The squared norm of the sum of the centred observations up to each one, over their number.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [ids]
    lag_window:
      description: The shape of window that was used.
      type: string
    bandwidth:
      description: The bandwidth that was used.
      type: number
