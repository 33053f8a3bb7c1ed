group: Curves in time
summary: A moving average, a difference or any linear filter of a series of curves.
description: >-
  Applies numbers or integral operators to lagged curves and adds the terms. The result is a dataset of curves,
  with the frequency response of the filter.
example:
  analysis: filter
  inputs:
    x:
      kind: curves
      grid: [0, 1, 3]
      values: [[1, 2, 4], [2, 3, 3], [3, 5, 4], [2, 4, 6], [1, 2, 5], [0, 2, 2], [1, 1, 3], [3, 4, 3], [4, 5, 6], [2, 5, 5], [1, 3, 4], [0, 1, 2]]
  params: {weights: [1, -1], frequencies: [0, 1, 2, 3]}
inputs:
  x: The curves in time order. They are not centred.
  operators: >-
    Surfaces, one kernel for each lag, in place of `weights`. The first axis is the grid of the output and the
    second that of `x`.
params:
  type: object
  additionalProperties: false
  properties:
    weights:
      description: >-
        One number for each lag, in place of the input `operators`. With the default lags, [1, -1] is the change
        from the curve before.
      type: array
      minItems: 1
      maxItems: 1000
      items: {type: number, minimum: -1.0e+60, maximum: 1.0e+60}
    lags:
      description: The lag of each weight or operator. A negative one is a lead. If left out, 0, 1, 2 and so on.
      type: array
      minItems: 1
      maxItems: 1000
      uniqueItems: true
      items: {type: integer, minimum: -10000, maximum: 10000}
    edge:
      description: >-
        For rows that need a curve outside the sample, `mean` uses the mean curve and `missing` gives nulls.
      type: string
      enum: [mean, missing]
      default: mean
    frequencies:
      description: >-
        Frequencies in radians per curve, from -π to π. A cycle of s curves is at 2π/s. If left out, 129 even
        points from 0 to π.
      type: array
      minItems: 1
      maxItems: 10000
      items: {type: number}
    kernel_frequencies:
      description: The frequencies at which to return whole complex `kernels`. None if left out.
      type: array
      minItems: 1
      maxItems: 1000
      items: {type: number}
    gaps: {$ref: "#/components/schemas/Gaps"}
result:
  type: object
  required: [kind, grid, values, lags, frequencies, gain]
  properties:
    kind:
      description: The result can be the input of another job.
      type: string
      enum: [curves]
    grid:
      description: The grid of the output.
      allOf: [{$ref: "#/components/schemas/Grid"}]
    x_grid:
      description: The grid of `x`, with `operators`.
      allOf: [{$ref: "#/components/schemas/Grid"}]
    ids: {$ref: "#/components/schemas/Ids"}
    labels: {$ref: "#/components/schemas/Labels"}
    values:
      description: The filtered curves.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [ids, grid]
      x-kind: curves
    lags:
      description: The lags, in the order of the arrays that go by lag.
      allOf: [{$ref: "#/components/schemas/Integers"}]
      x-axes: [lags]
    frequencies:
      description: The frequencies, in radians per curve.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [frequencies]
    kernel_frequencies:
      description: The frequencies of `kernels`.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [kernel_frequencies]
    gain:
      description: The most by which the filter multiplies the norm of a cycle at each frequency.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [frequencies]
    response:
      description: With `weights`, the sum of each weight times exp(-i lag frequency).
      type: object
      required: [re, im]
      properties:
        re:
          description: The real part.
          allOf: [{$ref: "#/components/schemas/Vector"}]
          x-axes: [frequencies]
        im:
          description: The imaginary part.
          allOf: [{$ref: "#/components/schemas/Vector"}]
          x-axes: [frequencies]
    kernels:
      description: With `operators`, the kernel of the frequency response.
      type: object
      required: [re, im]
      properties:
        re:
          description: The real part.
          allOf: [{$ref: "#/components/schemas/Stack"}]
          x-axes: [kernel_frequencies, grid, x_grid]
        im:
          description: The imaginary part.
          allOf: [{$ref: "#/components/schemas/Stack"}]
          x-axes: [kernel_frequencies, grid, x_grid]
