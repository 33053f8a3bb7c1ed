group: Curves in time
summary: The cycles in a series of curves, and its coherence with another.
description: >-
  The spectral density operator by a lag window: its trace and leading eigenvalues at each frequency, and whole
  kernels where asked. With `y`, also the cross-spectrum and coherence. The density integrates to the covariance
  over -π to π.
example:
  analysis: spectrum
  inputs:
    x:
      kind: curves
      grid: [0, 1, 3]
      values: [[1, 2, 4], [2, 3, 3], [3, 5, 4], [2, 4, 6], [1, 2, 5], [0, 2, 2], [1, 1, 3], [3, 4, 3], [4, 5, 6], [2, 5, 5], [1, 3, 4], [0, 1, 2]]
  params: {frequencies: [0, 1, 2, 3], components: 2}
inputs:
  x: The curves in time order, at least 8.
  y: A second series with the same number of curves, on any grid.
params:
  type: object
  additionalProperties: false
  properties:
    bandwidth:
      description: >-
        The lag at which the weight falls to zero. If left out, the one that best trades bias for variance over
        all frequencies.
      type: number
      minimum: 1
      maximum: 10000
    lag_window:
      description: The shape that weights the covariance at each lag.
      type: string
      enum: [bartlett, parzen]
      default: bartlett
    components:
      description: How many eigenvalues to return at each frequency. If left out, 3, or the rank if that is less.
      type: integer
      minimum: 1
      maximum: 10000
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
  required: [grid, frequencies, lag_window, bandwidth, components, trace, eigenvalues]
  properties:
    grid:
      description: The grid of `y`, or of `x` if there is no `y`.
      allOf: [{$ref: "#/components/schemas/Grid"}]
    x_grid:
      description: The grid of `x`, if there is a `y`.
      allOf: [{$ref: "#/components/schemas/Grid"}]
    frequencies:
      description: The frequencies, in radians per curve.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [frequencies]
    kernel_frequencies:
      description: The frequencies of `kernels`.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [kernel_frequencies]
    lag_window:
      description: The shape of window that was used.
      type: string
    bandwidth:
      description: The bandwidth that was used.
      type: number
    components:
      description: The number of eigenvalues at each frequency.
      type: integer
    trace:
      description: The total power of `x` at each frequency.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [frequencies]
    eigenvalues:
      description: The leading eigenvalues of the density of `x`, largest first.
      allOf: [{$ref: "#/components/schemas/Matrix"}]
      x-axes: [frequencies, component]
    trace_y:
      description: The total power of `y`.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [frequencies]
    cross_norm:
      description: The Hilbert-Schmidt norm of the cross-spectrum.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [frequencies]
    coherence:
      description: The square of `cross_norm` over the norms of the two densities, from 0 to 1.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [frequencies]
    kernels:
      description: The cross-spectrum of `y` on `x`, or the density of `x` if there is no `y`.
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
