group: Curves
summary: Linear and generalised linear models in which the predictor, the response or both are curves.
description: >-
  Curves on curves, a scalar on curves (Gaussian, binomial or Poisson), curves on scalars, and the concurrent
  model. The model follows from the kinds of `x` and `y`. An intercept is always fitted and never penalised. A
  number of components or a penalty that is left out is chosen by cross-validation.
example:
  analysis: regression
  inputs:
    x: {kind: curves, grid: [0, 1, 2], values: [[1, 2, 1], [2, 4, 3], [0, 1, 2], [3, 3, 5], [4, 6, 4]]}
    y: {kind: series, values: [[3.1, 6.4, 2.2, 7.1, 9.8]]}
    new_x: {kind: curves, grid: [0, 1, 2], values: [[2, 3, 3]]}
inputs:
  x: The predictors. Curves, or a series with one row a scalar variable and one column an observation.
  y: The responses, paired with `x`. Curves, or a series of one row.
  new_x: More predictors, on the grid or with the variables of `x`, to predict from.
params:
  type: object
  additionalProperties: false
  properties:
    components:
      description: For `fpca`, the number of principal scores of `x`. If left out it follows `selection`.
      type: integer
      minimum: 1
      maximum: 10000
    family:
      description: >-
        The law of a scalar `y`. `binomial` takes 0 or 1, with the logit link, and `poisson` counts, with the
        log link.
      type: string
      enum: [gaussian, binomial, poisson]
      default: gaussian
    method:
      description: >-
        `fpca` regresses on the first principal scores and `ridge` penalises the squared norm of the
        coefficient; both need curves as `x`. `pointwise` is least squares at each point of `y`. `penalized`
        puts each coefficient in `basis` and penalises its roughness, in every model but `function_on_function`.
        If left out it is `fpca` or `pointwise`; with `penalty`, `ridge` or else `penalized`; with `basis`,
        `penalized`.
      type: string
      enum: [fpca, ridge, pointwise, penalized]
    model:
      description: >-
        Follows from the kinds of `x` and `y`, but for `concurrent`, in which `y` at a time depends on `x` at
        that time alone.
      type: string
      enum: [function_on_function, scalar_on_function, function_on_scalar, concurrent]
    penalty:
      description: >-
        The weight of the coefficient's size against loss / (n - 1). Chosen by cross-validation if left out.
      type: number
      minimum: 0
      maximum: 1.0e+150
    basis:
      description: >-
        For `penalized`, the basis of the coefficients. If left out, cubic B-splines with a knot at each grid
        point, or at 100 of them.
      allOf: [{$ref: "#/components/schemas/Basis"}]
    penalty_order: {$ref: "#/components/schemas/PenaltyOrder"}
    selection:
      description: >-
        How to choose `components`. `cv` takes the least held-out loss from 1 to 20. `threshold` keeps the
        eigenvalues of at least ln(n) / sqrt(n) times the first, without looking at `y`.
      type: string
      enum: [cv, threshold]
      default: cv
    folds: {$ref: "#/components/schemas/Folds"}
    gaps: {$ref: "#/components/schemas/Gaps"}
result:
  type: object
  required: [model, method, family, grid]
  properties:
    model:
      description: The model that was fitted.
      type: string
    method:
      description: The method that fitted it.
      type: string
    family:
      description: The law of the response.
      type: string
    grid:
      description: The grid of `y`, or of `x` if `y` is scalar.
      allOf: [{$ref: "#/components/schemas/Grid"}]
    ids: {$ref: "#/components/schemas/Ids"}
    labels: {$ref: "#/components/schemas/Labels"}
    variables:
      description: The ids of scalar predictors, one for each row of `coefficients`.
      allOf: [{$ref: "#/components/schemas/Ids"}]
    x_grid:
      description: The grid of `x`, which is the second index of `kernel`.
      allOf: [{$ref: "#/components/schemas/Grid"}]
    components:
      description: For `fpca`, the number of principal scores.
      type: integer
    penalty:
      description: For `ridge` and `penalized`, the penalty.
      type: number
    basis:
      description: For `penalized`, the basis of the coefficients.
      allOf: [{$ref: "#/components/schemas/Basis"}]
    r_squared:
      description: 1 less the ratio of `loss` to that of the intercept alone.
      type: number
    loss:
      description: The sum of the squared L2 norms of the residuals, or the deviance if `y` is scalar.
      type: number
    cv_error:
      description: If cross-validation chose a value, the held-out loss for each observation.
      type: number
    intercept:
      description: The prediction at x = 0, on the scale of the link. A number if `y` is scalar.
      anyOf: [{$ref: "#/components/schemas/Vector"}, {type: number}]
      x-axes: [grid]
      x-kind: curves
    coefficients:
      description: The coefficient function of each predictor.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [variables, grid]
      x-kind: curves
    standard_errors:
      description: >-
        Pointwise, of `coefficients`, for `pointwise` and for `fpca` of a scalar. They take the eigenfunctions,
        and their number, as fixed.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [variables, grid]
      x-kind: curves
    kernel:
      description: For `function_on_function`, the effect on `y` at each point of `x` at each point.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [grid, x_grid]
    fitted:
      description: The mean response of each observation. One number each if `y` is scalar.
      anyOf:
        - {allOf: [{$ref: "#/components/schemas/Matrix"}], x-axes: [ids, grid], x-kind: curves}
        - {allOf: [{$ref: "#/components/schemas/Vector"}], x-axes: [ids], x-kind: series}
      x-bulky: true
    new_ids:
      description: The ids of the curves of `new_x`.
      allOf: [{$ref: "#/components/schemas/Ids"}]
    predictions:
      description: The mean response at each observation of `new_x`. One number each if `y` is scalar.
      anyOf:
        - {allOf: [{$ref: "#/components/schemas/Matrix"}], x-axes: [new_ids, grid], x-kind: curves}
        - {allOf: [{$ref: "#/components/schemas/Vector"}], x-axes: [new_ids], x-kind: series}
