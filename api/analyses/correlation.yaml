group: Curves
summary: How two paired samples of curves vary together, with correlations on held-out curves.
description: >-
  Regularised canonical correlation, the singular functions of the cross-covariance, or the dynamical
  correlation. The first two find weight functions whose scores go together, which flatters the sample's own
  correlations; quote `cv_correlations`.
example:
  analysis: correlation
  inputs:
    x: {kind: curves, grid: [0, 1, 2], values: [[1, 2, 1], [2, 4, 3], [0, 1, 2], [3, 3, 5], [4, 6, 4], [1, 1, 3]]}
    y: {kind: curves, grid: [0, 1, 2], values: [[2, 1, 2], [4, 4, 3], [1, 2, 0], [5, 4, 4], [6, 7, 7], [2, 3, 1]]}
inputs:
  x: The first curve of each pair, at least 4.
  y: The second curve of each pair. Only `dynamical` needs the grid of `x`.
  new_x: More curves on the grid of `x`, to be scored.
params:
  type: object
  additionalProperties: false
  properties:
    method:
      description: >-
        `canonical` maximises the scores' correlation under a penalty, and `singular` their covariance.
        `dynamical` averages the cosine of the angle within each pair of curves.
      type: string
      enum: [canonical, singular, dynamical]
      default: canonical
    components:
      description: The number of pairs of weight functions.
      type: integer
      minimum: 1
      maximum: 1000
      default: 1
    penalty:
      description: >-
        For `canonical`, the weight of a function's squared norm, or with `basis` of its roughness, against the
        variance of its scores. One number, or one each for `x` and `y`. If left out, the pair in proportion to
        the two scales with the greatest first held-out correlation.
      oneOf:
        - {type: number, minimum: 0, maximum: 1.0e+150}
        - {type: array, minItems: 2, maxItems: 2, items: {type: number, minimum: 0, maximum: 1.0e+150}}
    basis:
      description: >-
        For `canonical`, a basis that both samples are first fitted in, each on its own domain. The weight
        functions are then smooth.
      allOf: [{$ref: "#/components/schemas/Basis"}]
    penalty_order: {$ref: "#/components/schemas/PenaltyOrder"}
    center:
      description: >-
        For `dynamical`, whether to take the mean curve away. If not, a shape that all curves share passes for
        dependence.
      type: boolean
      default: true
    folds: {$ref: "#/components/schemas/Folds"}
    gaps: {$ref: "#/components/schemas/Gaps"}
result:
  type: object
  required: [method, correlations]
  properties:
    method:
      description: The method that was used.
      type: string
    ids: {$ref: "#/components/schemas/Ids"}
    labels: {$ref: "#/components/schemas/Labels"}
    correlations:
      description: >-
        The correlation of each pair of scores in the sample, which is biased upwards. For `dynamical`, the mean
        of `curve_correlations`.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [component]
    cv_correlations:
      description: The correlation of each pair of scores on curves that were held out of the fit.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [component]
    penalty:
      description: For `canonical`, the penalties of `x` and `y`.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [variable]
    singular_values:
      description: For `singular`, the covariance of each pair of scores.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [component]
    x_grid:
      description: The grid of `x`.
      allOf: [{$ref: "#/components/schemas/Grid"}]
    y_grid:
      description: The grid of `y`.
      allOf: [{$ref: "#/components/schemas/Grid"}]
    x_weights:
      description: The weight functions of `x`, with unit norm, positive where they are largest.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [component, x_grid]
      x-kind: curves
    y_weights:
      description: The weight functions of `y`, with unit norm, signed so that the scores' covariance is positive.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [component, y_grid]
      x-kind: curves
    x_scores:
      description: The inner products of the centred curves of `x` with their weight functions.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [ids, component]
      x-kind: series
    y_scores:
      description: The same for `y`.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [ids, component]
      x-kind: series
    new_ids:
      description: The ids of `new_x`.
      allOf: [{$ref: "#/components/schemas/Ids"}]
    new_scores:
      description: The scores of `new_x`, centred with the mean of `x`.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [new_ids, component]
      x-kind: series
    curve_correlations:
      description: For `dynamical`, the cosine of the angle within each pair.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [ids]
      x-kind: series
    standard_error:
      description: For `dynamical`, the standard error of their mean.
      type: number
