group: Curves
summary: Draw curves or series from a Gaussian process with a known law.
description: >-
  For trying a method where the truth is known. Draws are exact on any grid, and autoregressions start
  in their stationary law. The result is a dataset, so another job can take it as `{"job": id}`.
example:
  analysis: simulate
  params: {process: ornstein_uhlenbeck, count: 20, grid: 51, rate: 3, seed: 1}
inputs: {}
params:
  type: object
  additionalProperties: false
  properties:
    process:
      description: >-
        `wiener`, `brownian_bridge`, `ornstein_uhlenbeck` and `karhunen_loeve` give independent curves.
        `functional_ar` and `functional_ma` give curves that follow one another in time.
        `white_noise`, `random_walk` and `arima` give independent series.
      type: string
      enum: [wiener, brownian_bridge, ornstein_uhlenbeck, karhunen_loeve, functional_ar, functional_ma, white_noise, random_walk, arima]
      default: wiener
    count:
      description: How many rows, 100 curves or 1 series if left out. All rows together hold at most 100 million values.
      type: integer
      minimum: 1
      maximum: 10000000
    seed: {$ref: "#/components/schemas/Seed"}
    grid:
      description: >-
        For curves, a list of increasing points, or a count of even points on [0, 1] (on the domain of `basis`, if it has one).
        101 points if left out.
      oneOf:
        - {type: integer, minimum: 2, maximum: 1000000}
        - {type: array, minItems: 2, maxItems: 1000000, items: {type: number}}
    length:
      description: For series, the values in each.
      type: integer
      minimum: 1
      maximum: 100000000
      default: 100
    sigma:
      description: The standard deviation of a series' innovation, or of the driving Wiener process over one unit of time.
      type: number
      minimum: 0
      maximum: 1.0e+60
      default: 1
    mean:
      description: Added to every row at the end. One number, or one for each point.
      default: 0
      oneOf:
        - {type: number}
        - {type: array, minItems: 1, maxItems: 1000000, items: {type: number}}
    noise:
      description: The standard deviation of independent errors that are added to every value.
      type: number
      minimum: 0
      maximum: 1.0e+60
      default: 0
    rate:
      description: For `ornstein_uhlenbeck`, how fast correlation decays. At a distance d it is exp(-rate d).
      type: number
      minimum: 1.0e-60
      maximum: 1.0e+60
      default: 1
    eigenvalues:
      description: For `karhunen_loeve`, the variance of each score.
      type: array
      minItems: 1
      maxItems: 1999
      items: {type: number, minimum: 0}
    eigenfunctions:
      description: For `karhunen_loeve`, one row on the grid for each eigenvalue. They are used as given, not normalised.
      type: array
      minItems: 1
      maxItems: 1999
      items: {type: array, items: {type: number}}
    basis:
      description: For `karhunen_loeve` without `eigenfunctions`, the orthonormal basis whose first functions serve. Fourier if left out.
      type: object
      additionalProperties: false
      properties:
        type: {type: string, enum: [fourier, polynomial], default: fourier, description: "Sines and cosines after a constant, or Legendre polynomials."}
        size: {type: integer, minimum: 1, maximum: 2000, description: At least the number of eigenvalues. Further functions are not used.}
        domain:
          description: The interval of the functions. By default the ends of the grid.
          type: array
          minItems: 2
          maxItems: 2
          items: {type: number}
        period: {type: number, minimum: 1.0e-15, maximum: 1.0e+20, description: "For `fourier`, the period: the length of the domain if left out."}
    kernels:
      description: >-
        For `functional_ar` and `functional_ma`, one square matrix on the grid for each lag, lag 1 first. Row i gives the weights
        of the earlier curve in the value at point i, under the trapezoid rule. For `functional_ar`, lags times points is at most 2,000.
      type: array
      minItems: 1
      maxItems: 1000
      items: {type: array, items: {type: array, items: {type: number}}}
    innovation:
      description: For `functional_ar` and `functional_ma`, the law of the independent curves that drive the process.
      type: string
      enum: [wiener, brownian_bridge, ornstein_uhlenbeck, karhunen_loeve]
      default: wiener
    ar:
      description: For `arima`, the autoregressive coefficients, lag 1 first. They must be stationary.
      type: array
      maxItems: 1000
      items: {type: number}
    ma:
      description: For `arima`, the moving-average coefficients, lag 1 first. Their terms are added.
      type: array
      maxItems: 1000
      items: {type: number}
    differences:
      description: For `arima`, how many times the stationary series is summed.
      type: integer
      minimum: 0
      maximum: 5
      default: 0
    drift:
      description: For series, the mean of each step before any summing.
      type: number
      default: 0
result:
  type: object
  required: [kind, values, seed, summary]
  properties:
    kind: {type: string, enum: [curves, series], description: The kind of dataset that this result is.}
    grid: {$ref: "#/components/schemas/Grid"}
    values:
      description: The draws, one row a curve or a series.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [ids, grid]
    seed: {type: integer, description: The seed that repeats these draws.}
    summary:
      description: Moments across the rows at each point. Null if there is one row.
      type: object
      nullable: true
      required: [mean, variance]
      properties:
        mean:
          description: The mean of the rows.
          allOf: [{$ref: "#/components/schemas/Vector"}]
          x-axes: [grid]
        variance:
          description: Their variance, with the divisor count - 1.
          allOf: [{$ref: "#/components/schemas/Vector"}]
          x-axes: [grid]
