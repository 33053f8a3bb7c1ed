group: Curves
summary: Smooth noisy or incomplete curves and surfaces, and take their derivatives.
description: >-
  Fits each curve or surface in a basis by least squares with a roughness penalty, over the points
  that it has. All share one penalty, chosen by generalised cross-validation (GCV) unless it is given.
  The result is itself a dataset, so it can be the input of another job.
example:
  analysis: smooth
  inputs:
    x: {kind: curves, grid: [0, 1, 2, 3, 4, 5, 6], values: [[0.1, 0.8, 1.0, null, -0.7, -1.1, -0.2], [0.3, 1.1, 1.2, 0.2, -0.4, -0.8, 0.1]]}
  params: {grid: 13}
inputs:
  x: Curves, sparse curves or surfaces. Nulls are skipped.
params:
  type: object
  additionalProperties: false
  properties:
    basis:
      description: >-
        The functions to fit in. By default cubic B-splines that break at the distinct times, or at 100
        of their quantiles (40 an axis for surfaces). Surfaces take a mesh, or one basis for each axis, or one for both.
      oneOf:
        - {$ref: "#/components/schemas/Basis"}
        - {type: array, minItems: 2, maxItems: 2, items: {$ref: "#/components/schemas/Basis"}}
    penalty:
      description: >-
        The weight of roughness against the sum of squared residuals, in the units of the data.
        Chosen by GCV if left out. On a tensor basis, one for each axis or one for both.
      oneOf:
        - {type: number, minimum: 0, maximum: 1.0e+200}
        - {type: array, minItems: 2, maxItems: 2, items: {type: number, minimum: 0, maximum: 1.0e+200}}
    derivative:
      description: Which derivative `values` holds. For surfaces, one for each axis or one for both.
      default: 0
      oneOf:
        - {type: integer, minimum: 0, maximum: 6}
        - {type: array, minItems: 2, maxItems: 2, items: {type: integer, minimum: 0, maximum: 6}}
    grid:
      description: >-
        Where to evaluate: a list of increasing points, or a count of even points over the domain.
        By default the grid of `x`, or 101 points for sparse curves. For surfaces, one count or a pair of counts or lists.
      oneOf:
        - {type: integer, minimum: 2, maximum: 1000000}
        - type: array
          minItems: 1
          maxItems: 1000000
          items: {oneOf: [{type: number}, {type: array, minItems: 1, maxItems: 1000000, items: {type: number}}]}
    penalty_order: {$ref: "#/components/schemas/PenaltyOrder"}
result:
  type: object
  required: [kind, values, coefficients, basis, penalty, df, gcv, noise_variance]
  properties:
    kind: {type: string, enum: [curves, surfaces], description: The kind of dataset that this result is.}
    grid: {$ref: "#/components/schemas/Grid"}
    axes: {$ref: "#/components/schemas/Axes"}
    ids: {$ref: "#/components/schemas/Ids"}
    labels: {$ref: "#/components/schemas/Labels"}
    values:
      description: The fits, or the derivative that was asked for. Null at points off a mesh.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [ids, grid]
      x-kind: curves
    coefficients:
      description: Each fit's coefficients in `basis`. On a tensor basis the last axis runs fastest.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [ids, function]
      x-kind: series
    basis:
      description: The basis with its defaults settled, or one for each axis. It can be given again as the parameter.
      oneOf:
        - {$ref: "#/components/schemas/Basis"}
        - {type: array, items: {$ref: "#/components/schemas/Basis"}}
    penalty:
      description: The penalty that was given or chosen, or one for each axis.
      oneOf: [{type: number}, {type: array, items: {type: number}}]
    df:
      description: Each fit's degrees of freedom, the trace of its hat matrix.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [ids]
      x-kind: series
    gcv: {type: number, nullable: true, description: "N SSE / (N - DF)^2, from the totals of the values, squared residuals and `df`. Null if the fits interpolate."}
    noise_variance: {type: number, nullable: true, description: "SSE / (N - DF). Null if the fits interpolate."}
schemas:
  Basis:
    description: A set of functions in which curves are represented.
    type: object
    additionalProperties: false
    properties:
      type:
        description: >-
          `bspline` suits most curves and `fourier` periodic ones. `polynomial` is Legendre polynomials of
          unit norm. `finite_element` is piecewise linear, with one function for each knot or node.
        type: string
        enum: [bspline, fourier, polynomial, finite_element]
        default: bspline
      size:
        description: >-
          How many functions: odd for `fourier`, and at most 1001 for that and `polynomial`.
          Without `knots` the breakpoints are evenly spaced. Chosen from the times if left out.
        type: integer
        minimum: 1
        maximum: 2000
      degree: {type: integer, minimum: 0, maximum: 9, description: "For `bspline`, the degree of the pieces: 3 if left out."}
      knots:
        description: For `bspline` and `finite_element`, the increasing breakpoints with both ends. They give their number + degree - 1 functions.
        type: array
        minItems: 2
        maxItems: 1992
        items: {type: number}
      domain:
        description: The interval of the functions. By default the ends of `knots`, or else the range of the times.
        type: array
        minItems: 2
        maxItems: 2
        items: {type: number}
      period: {type: number, minimum: 1.0e-15, maximum: 1.0e+20, description: "For `fourier`, the period: the length of the domain if left out."}
      mesh:
        description: For `finite_element` when surfaces are smoothed, triangles that neither overlap nor are flat.
        type: object
        additionalProperties: false
        required: [nodes, triangles]
        properties:
          nodes:
            description: Each node's place on the two axes.
            type: array
            minItems: 3
            maxItems: 20000
            items: {type: array, minItems: 2, maxItems: 2, items: {type: number}}
          triangles:
            description: Each triangle's three nodes, numbered from 0, in either orientation.
            type: array
            minItems: 1
            maxItems: 40000
            items: {type: array, minItems: 3, maxItems: 3, items: {type: integer, minimum: 0, maximum: 19999}}
  PenaltyOrder:
    description: The derivative whose integrated square is the roughness. If left out 2, or the degree of the pieces if that is less.
    type: integer
    minimum: 0
    maximum: 6
  EvaluationGrid:
    description: >-
      Where results are evaluated: a list of increasing points, or a count of even points over the domain.
      By default the grid of the input, or 101 points for sparse curves.
    oneOf:
      - {type: integer, minimum: 2, maximum: 1000000}
      - {type: array, minItems: 1, maxItems: 1000000, items: {type: number}}
