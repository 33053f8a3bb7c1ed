group: Curves in time
summary: Regress one series of curves on the lags and leads of another.
description: >-
  Fits y(t) = intercept + the sum over k of A(k) x(t - k), with an integral operator at each lag: by principal
  components of the stacked lags, or through the frequency response. What is left out is chosen by
  cross-validation on blocks of consecutive rows. A later job can apply the fit with `model` and `new_x`.
example:
  analysis: lagged_regression
  inputs:
    x:
      kind: curves
      grid: [0, 1, 3]
      values: [[1, 2, 4], [2, 3, 3], [3, 5, 4], [2, 4, 6], [1, 2, 5], [0, 2, 2], [1, 1, 3], [3, 4, 3], [4, 5, 6], [2, 5, 5], [1, 3, 4], [0, 1, 2]]
    y:
      kind: curves
      grid: [0, 1]
      values: [[1, 2], [3, 3], [5, 2], [8, 1], [6, 5], [3, 4], [2, 3], [2, 2], [7, 1], [9, 2], [7, 4], [4, 3]]
  params: {lags: 1, components: 2}
inputs:
  x: The predictor curves in time order, at least 8.
  y: The response curves, as many as `x`, on any grid.
  new_x: The predictor curves that follow `x`, on its grid.
params:
  type: object
  additionalProperties: false
  properties:
    lags:
      description: >-
        A list of lags (a negative one is a lead), or a number L for 0 to L. If left out, L is chosen from 0 to
        the lesser of 10 and a tenth of the curves.
      oneOf:
        - {type: integer, minimum: 0, maximum: 999}
        - {type: array, minItems: 1, maxItems: 1000, uniqueItems: true, items: {type: integer, minimum: -10000, maximum: 10000}}
    method:
      description: >-
        `time` regresses on the principal scores of the stacked lags. `frequency` divides the cross-spectrum by
        the spectrum of `x`.
      type: string
      enum: [time, frequency]
      default: time
    components:
      description: >-
        The directions of `x` to use: of the whole stack under `time`, and at each frequency under `frequency`.
        Chosen if left out.
      type: integer
      minimum: 1
      maximum: 10000
    bandwidth:
      description: >-
        Under `frequency`, the lag at which the window falls to zero. It should be several times the largest of
        `lags`. Chosen if left out.
      type: number
      minimum: 1
      maximum: 10000
    lag_window:
      description: The shape that weights the covariance at each lag.
      type: string
      enum: [bartlett, parzen]
      default: bartlett
    gaps: {$ref: "#/components/schemas/Gaps"}
result:
  type: object
  required: [method, grid, x_grid, lags, components]
  properties:
    method:
      description: The method that was used.
      type: string
    grid:
      description: The grid of `y`.
      allOf: [{$ref: "#/components/schemas/Grid"}]
    x_grid:
      description: The grid of `x`.
      allOf: [{$ref: "#/components/schemas/Grid"}]
    lags:
      description: The lags, in the order of the arrays that go by lag.
      allOf: [{$ref: "#/components/schemas/Integers"}]
      x-axes: [lags]
    components:
      description: The number of directions. Under `frequency`, the most at any frequency.
      type: integer
    lag_window:
      description: The shape of window that was used.
      type: string
    bandwidth:
      description: The bandwidth that was used.
      type: number
    kernels:
      description: The kernel of the operator at each lag.
      allOf: [{$ref: "#/components/schemas/Stack"}]
      x-axes: [lags, grid, x_grid]
    norms:
      description: The Hilbert-Schmidt norm of each operator.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [lags]
    intercept:
      description: The curve that makes the residuals average zero, over the rows that have all their lags.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [grid]
      x-kind: curves
    ids: {$ref: "#/components/schemas/Ids"}
    labels: {$ref: "#/components/schemas/Labels"}
    fitted:
      description: The fitted responses. The mean of `x` stands in for a curve outside it.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [ids, grid]
      x-kind: curves
      x-bulky: true
    r_squared:
      description: The share of the variance of `y` that is explained, over the rows that have all their lags.
      type: number
      nullable: true
    new_ids: {$ref: "#/components/schemas/Ids"}
    predictions:
      description: >-
        The response to each curve of `new_x`. Lags reach back into `x`, and its mean stands in beyond the end.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [new_ids, grid]
      x-kind: curves
