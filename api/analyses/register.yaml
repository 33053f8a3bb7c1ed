group: Groups of curves
summary: Align curves in time, by a shift or an elastic warp.
description: >-
  Finds for each curve a warp h, from a common clock to the curve's own, that lines its features up with the
  others'. The aligned curve is x(h(t)). Without a template the warps are centred, so that their mean is the
  identity.
example:
  analysis: register
  inputs:
    x:
      kind: curves
      grid: [0, 1, 2, 3, 4, 5, 6]
      values: [[0, 1, 4, 1, 0, 0, 0], [0, 0, 1, 5, 1, 0, 0], [0, 0, 0, 1, 4, 1, 0]]
inputs:
  x: The curves, on 3 points or more. At least 2, unless there is a template.
  template: One curve on the grid of `x` to align to. If left out, the target is estimated with the warps.
  new_x: More curves on the grid of `x`, to align to the result's `template`.
params:
  type: object
  additionalProperties: false
  properties:
    method:
      description: >-
        `elastic` stretches time freely between fixed ends. `shift` moves each curve as a whole.
      type: string
      enum: [elastic, shift]
      default: elastic
    penalty:
      description: >-
        For `elastic`, the cost of straying from the identity. It has no unit; try 0.1 to 1 on noisy curves.
      type: number
      minimum: 0
      maximum: 1000000000000
      default: 0
    max_shift:
      description: >-
        For `shift`, the farthest shift to try, in the grid's unit. A quarter of the domain if left out, or half
        of `period`.
      type: number
      minimum: 0
      exclusiveMinimum: true
    period:
      description: >-
        For `shift`, the time after which the curves repeat, from once to twice the length of the domain. If
        left out, a curve keeps its end values beyond the domain.
      type: number
      minimum: 0
      exclusiveMinimum: true
    gaps: {$ref: "#/components/schemas/Gaps"}
result:
  type: object
  required: [grid, method, template]
  properties:
    grid: {$ref: "#/components/schemas/Grid"}
    ids: {$ref: "#/components/schemas/Ids"}
    labels: {$ref: "#/components/schemas/Labels"}
    method:
      description: The method that was used.
      type: string
    aligned:
      description: The curves on the common clock.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [ids, grid]
      x-kind: curves
    warps:
      description: The time on each curve's own clock, at each time of the common one.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [ids, grid]
      x-kind: curves
    shifts:
      description: Each curve's shift, positive for a late one. Null for `elastic`.
      type: array
      x-axes: [ids]
      x-kind: series
      nullable: true
      items: {type: number}
    template:
      description: The template that was given, or else the mean of `aligned`.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [grid]
      x-kind: curves
    max_shift:
      description: For `shift`, the farthest shift that was tried.
      type: number
    variance:
      description: Integrals of pointwise variances. They are null for a single curve.
      type: object
      properties:
        total:
          description: Of the curves as given.
          type: number
          nullable: true
        amplitude:
          description: Of the aligned curves.
          type: number
          nullable: true
        phase:
          description: Of the mean aligned curve, put on each curve's own clock.
          type: number
          nullable: true
    iterations:
      description: How often the warps were found, each time for a better target.
      type: integer
    converged:
      description: Whether the warps had settled.
      type: boolean
    new_ids:
      description: The ids of `new_x`.
      allOf: [{$ref: "#/components/schemas/Ids"}]
    new_aligned:
      description: The new curves on the common clock.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [new_ids, grid]
      x-kind: curves
    new_warps:
      description: The warps of the new curves.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [new_ids, grid]
      x-kind: curves
    new_shifts:
      description: For `shift`, the shifts of the new curves.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [new_ids]
      x-kind: series
