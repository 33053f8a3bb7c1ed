group: Curves
summary: The main ways in which curves or surfaces vary, and each one's scores on them.
description: >-
  Functional principal component analysis: the leading eigenfunctions of the sample covariance
  operator. It works on the grid itself, in a basis, with a roughness penalty, on sparse and noisy
  curves (PACE), on surfaces, and on several variables jointly.
example:
  analysis: fpca
  inputs:
    x: {kind: curves, grid: [0, 1, 2, 4], values: [[1, 2, 4, 3], [0, 3, 1, 1], [2, 2, 0, 5], [3, 4, 4, 7]]}
  params: {components: 2}
inputs:
  x: The curves, surfaces or sparse curves, at least 2.
  x2: Variable 2 of a joint analysis, paired with `x`. Curves or surfaces on any grid.
  x3: Variable 3 of a joint analysis, paired with `x`. Curves or surfaces on any grid.
  x4: Variable 4 of a joint analysis, paired with `x`. Curves or surfaces on any grid.
  x5: Variable 5 of a joint analysis, paired with `x`. Curves or surfaces on any grid.
  x6: Variable 6 of a joint analysis, paired with `x`. Curves or surfaces on any grid.
  x7: Variable 7 of a joint analysis, paired with `x`. Curves or surfaces on any grid.
  x8: Variable 8 of a joint analysis, paired with `x`. Curves or surfaces on any grid.
  new_x: New observations to score, on the grid of `x`. Under `pace` they may have their own times.
  new_x2: New observations of `x2`, paired with `new_x`.
  new_x3: New observations of `x3`, paired with `new_x`.
  new_x4: New observations of `x4`, paired with `new_x`.
  new_x5: New observations of `x5`, paired with `new_x`.
  new_x6: New observations of `x6`, paired with `new_x`.
  new_x7: New observations of `x7`, paired with `new_x`.
  new_x8: New observations of `x8`, paired with `new_x`.
params:
  type: object
  additionalProperties: false
  properties:
    components:
      description: >-
        How many components to keep. If left out, `variance_explained` decides. Under `pace`, giving it narrows
        the bands to the part of each curve that these components span.
      type: integer
      minimum: 1
      maximum: 10000
    variance_explained:
      description: Keep the fewest components that together reach this share of the total variance.
      type: number
      minimum: 0
      exclusiveMinimum: true
      maximum: 1
      default: 0.95
    method:
      description: >-
        `grid` takes the values as they are. `basis` first fits each curve in `basis`. `penalized` also
        asks for smooth components. `pace` is for few, noisy points a curve. If left out: `pace` for sparse
        curves (and for curves with too many gaps to fill), `penalized` if `penalty` is given, `basis` if
        `basis` is, and otherwise `grid`.
      type: string
      enum: [grid, basis, penalized, pace]
    basis:
      description: For `basis` and `penalized`. If left out, up to 64 cubic B-splines that the grid determines.
      allOf: [{$ref: "#/components/schemas/Basis"}]
    penalty:
      description: >-
        For `penalized`: the weight of a component's roughness beside its squared norm, in the units of
        the grid. Chosen by cross-validation if left out.
      type: number
      minimum: 0
      maximum: 1.0e+200
    penalty_order: {$ref: "#/components/schemas/PenaltyOrder"}
    folds: {$ref: "#/components/schemas/Folds"}
    grid: {$ref: "#/components/schemas/EvaluationGrid"}
    bandwidth:
      description: >-
        For `pace`: the standard deviations of the Gaussian kernels, in the units of the times. Each is
        chosen by cross-validation over whole curves if left out.
      type: object
      additionalProperties: false
      properties:
        mean: {type: number, minimum: 1.0e-100, maximum: 1.0e+100, description: For the mean.}
        covariance: {type: number, minimum: 1.0e-100, maximum: 1.0e+100, description: For the covariance surface.}
    noise_variance:
      description: For `pace`, the variance of the measurement error. Estimated by likelihood if left out.
      type: number
      minimum: 0
      maximum: 1.0e+150
    level: {$ref: "#/components/schemas/Level"}
    weights:
      description: The weight of each variable in a joint analysis. If left out, 1 over its total variance.
      type: array
      minItems: 2
      maxItems: 8
      items: {type: number, minimum: 1.0e-150, maximum: 1.0e+150}
    gaps:
      description: >-
        What to do about nulls in curves. `interpolate` fills them linearly along each curve, and leaves
        out a curve that is more than half missing. `drop` leaves out every incomplete curve. `refuse`
        refuses any null. If left out it is `interpolate`, unless over a fifth of the curves are more than
        half missing: then the method is `pace`, which fills nothing.
      type: string
      enum: [interpolate, drop, refuse]
      x-with-model: true
result:
  type: object
  required: [method, components, eigenvalues, variance_explained, cumulative_variance_explained, total_variance]
  properties:
    method: {type: string, enum: [grid, basis, penalized, pace], description: The method used.}
    components: {type: integer, description: How many components were kept.}
    eigenvalues:
      description: The variance of each component's scores.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [component]
    variance_explained:
      description: Each component's share of `total_variance`.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [component]
    cumulative_variance_explained:
      description: The running total of those shares.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [component]
    total_variance: {type: number, description: "The integral of the variance, which all components, kept or not, add up to."}
    grid: {$ref: "#/components/schemas/Grid"}
    axes: {$ref: "#/components/schemas/Axes"}
    mean:
      description: The mean function.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [grid]
      x-kind: curves
    eigenfunctions:
      description: One row a component, with unit norm, positive where its magnitude peaks.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [component, grid]
      x-kind: curves
    fitted:
      description: Each observation rebuilt from the mean and its scores.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [ids, grid]
      x-kind: curves
      x-bulky: true
    new_fitted:
      description: The same for the new observations.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [new_ids, grid]
      x-kind: curves
      x-bulky: true
    ids: {$ref: "#/components/schemas/Ids"}
    labels: {$ref: "#/components/schemas/Labels"}
    scores:
      description: The inner product of each centred observation with each eigenfunction.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [ids, component]
      x-kind: series
    standardized_scores:
      description: The scores over the square roots of the eigenvalues.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [ids, component]
      x-kind: series
    new_ids: {$ref: "#/components/schemas/Ids"}
    new_scores:
      description: The scores of the new observations, centred with the mean of `x`.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [new_ids, component]
      x-kind: series
    weights:
      description: The weight of each variable in a joint analysis.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [variable]
    variables:
      description: In a joint analysis, the functions of each variable, in the order `x`, `x2`, ...
      type: array
      items:
        type: object
        required: [mean, eigenfunctions]
        properties:
          grid: {$ref: "#/components/schemas/Grid"}
          axes: {$ref: "#/components/schemas/Axes"}
          mean:
            description: The mean function.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [grid]
            x-kind: curves
          eigenfunctions:
            description: This variable's part of each component, one a row.
            allOf: [{$ref: "#/components/schemas/Matrix"}]
            x-axes: [component, grid]
            x-kind: curves
          fitted:
            description: Each observation rebuilt from the mean and its scores.
            allOf: [{$ref: "#/components/schemas/Matrix"}]
            x-axes: [ids, grid]
            x-kind: curves
            x-bulky: true
          new_fitted:
            description: The same for the new observations.
            allOf: [{$ref: "#/components/schemas/Matrix"}]
            x-axes: [new_ids, grid]
            x-kind: curves
            x-bulky: true
    basis:
      description: The basis used, with its size and domain settled.
      allOf: [{$ref: "#/components/schemas/Basis"}]
    penalty: {type: number, description: The penalty used.}
    bandwidth:
      description: The bandwidths that `pace` used.
      type: object
      properties:
        mean: {type: number, description: For the mean.}
        covariance: {type: number, description: For the covariance surface.}
    noise_variance: {type: number, description: The variance of the measurement error under `pace`.}
    covariance:
      description: The covariance surface as `pace` smoothed it.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [grid, grid]
      x-bulky: true
    score_variances:
      description: Under `pace`, the variance of each of `scores` given its curve's points.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [ids, component]
      x-kind: series
    lower:
      description: >-
        Under `pace`, the lower limit of the pointwise band around `fitted`, at `level`. The band is for the whole
        curve without noise, and allows for the dropped components and for estimating the mean and covariance.
        If `components` is given, it allows for neither.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [ids, grid]
      x-kind: curves
      x-bulky: true
    upper:
      description: Under `pace`, the upper limit of the pointwise band around `fitted`, at `level`.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [ids, grid]
      x-kind: curves
      x-bulky: true
    new_score_variances:
      description: Under `pace`, the variance of each of `new_scores` given its curve's points.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [new_ids, component]
      x-kind: series
    new_lower:
      description: Under `pace`, the lower limit of the pointwise band around `new_fitted`, at `level`.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [new_ids, grid]
      x-kind: curves
      x-bulky: true
    new_upper:
      description: Under `pace`, the upper limit of the pointwise band around `new_fitted`, at `level`.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [new_ids, grid]
      x-kind: curves
      x-bulky: true
