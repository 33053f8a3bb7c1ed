group: Groups of curves
summary: Depth, the functional boxplot, and curves of unusual magnitude or shape.
description: >-
  Ranks the curves from the most central outwards. A curve that leaves the boxplot's fences is a magnitude
  outlier, and one whose rank varies unusually over time is a shape outlier. Row numbers count from 0 and are
  those of `x` as given, whatever `gaps` left out.
example:
  analysis: outliers
  inputs:
    x: {kind: curves, grid: [0, 1, 2], values: [[1, 2, 1], [2, 3, 2], [3, 4, 3], [4, 5, 4], [3, 20, 3], [2, 4, 2]]}
inputs:
  x: The curves, at least 4, on 3 points or more.
params:
  type: object
  additionalProperties: false
  properties:
    by_label:
      description: >-
        Judge the curves of each label, such as a type of day, among themselves. Each label needs 4 curves.
      type: boolean
      default: false
    factor:
      description: >-
        How far out the fences stand, in heights of the central band, and the shape threshold, in interquartile
        ranges.
      type: number
      minimum: 0
      maximum: 1000000
      default: 1.5
    method:
      description: The depth that orders the boxplot.
      type: string
      enum: [modified_band, fraiman_muniz]
      default: modified_band
    derivative:
      description: Judge this derivative of the curves. The result's curves are then derivatives too.
      allOf: [{$ref: "#/components/schemas/Derivative"}]
      default: 0
    gaps: {$ref: "#/components/schemas/Gaps"}
result:
  type: object
  required: [grid, method, depth, outliers, magnitude_outliers, shape_outliers]
  properties:
    grid: {$ref: "#/components/schemas/Grid"}
    ids: {$ref: "#/components/schemas/Ids"}
    labels: {$ref: "#/components/schemas/Labels"}
    method:
      description: The depth that was used.
      type: string
    depth:
      description: How central each curve is, at most 1.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [ids]
      x-kind: series
    outliers:
      description: The rows that are outliers of either sort, ascending.
      allOf: [{$ref: "#/components/schemas/Integers"}]
      x-axes: [outlier]
    magnitude_outliers:
      description: The rows that leave the fences at some point.
      allOf: [{$ref: "#/components/schemas/Integers"}]
      x-axes: [outlier]
    shape_outliers:
      description: The rows whose outliergram distance passes its threshold.
      allOf: [{$ref: "#/components/schemas/Integers"}]
      x-axes: [outlier]
    median_index:
      description: The row of the deepest curve.
      type: integer
    median:
      description: The deepest curve.
      allOf: [{$ref: "#/components/schemas/Vector"}]
      x-axes: [grid]
      x-kind: curves
    central:
      description: The envelope of the deeper half of the curves.
      allOf: [{$ref: "#/components/schemas/Envelope"}]
    fences:
      description: The central band, widened on each side by `factor` times its height.
      allOf: [{$ref: "#/components/schemas/Envelope"}]
    whiskers:
      description: The envelope of the curves that stay within the fences.
      allOf: [{$ref: "#/components/schemas/Envelope"}]
    outliergram:
      description: What the shape outliers are found from.
      type: object
      properties:
        band_depth:
          description: The modified band depth.
          allOf: [{$ref: "#/components/schemas/Vector"}]
          x-axes: [ids]
        epigraph_index:
          description: The average rank from the top, over the number of curves.
          allOf: [{$ref: "#/components/schemas/Vector"}]
          x-axes: [ids]
        distance:
          description: The variance over time of the rank, over the number of pairs of curves.
          allOf: [{$ref: "#/components/schemas/Vector"}]
          x-axes: [ids]
        threshold:
          description: The distance past which a curve is a shape outlier.
          type: number
    per_label:
      description: With `by_label`, the boxplot and outliergram of each label, in place of those above.
      type: array
      items:
        type: object
        properties:
          label:
            description: The label.
            type: string
          rows:
            description: The rows that have it.
            allOf: [{$ref: "#/components/schemas/Integers"}]
            x-axes: [rows]
          median_index:
            description: The row of its deepest curve.
            type: integer
          median:
            description: Its deepest curve.
            allOf: [{$ref: "#/components/schemas/Vector"}]
            x-axes: [grid]
            x-kind: curves
          central:
            description: The envelope of the deeper half of its curves.
            allOf: [{$ref: "#/components/schemas/Envelope"}]
          fences:
            description: Its fences.
            allOf: [{$ref: "#/components/schemas/Envelope"}]
          whiskers:
            description: The envelope of its curves that stay within the fences.
            allOf: [{$ref: "#/components/schemas/Envelope"}]
          outliergram:
            description: Its outliergram.
            type: object
            properties:
              band_depth:
                description: The modified band depth.
                allOf: [{$ref: "#/components/schemas/Vector"}]
                x-axes: [rows]
              epigraph_index:
                description: The average rank from the top, over the number of curves.
                allOf: [{$ref: "#/components/schemas/Vector"}]
                x-axes: [rows]
              distance:
                description: The variance over time of the rank, over the number of pairs of curves.
                allOf: [{$ref: "#/components/schemas/Vector"}]
                x-axes: [rows]
              threshold:
                description: The distance past which a curve is a shape outlier.
                type: number
schemas:
  Derivative:
    description: A derivative of the curves, taken from the parabola through each point and its neighbours.
    type: integer
    minimum: 0
    maximum: 2
  Envelope:
    description: The band between two curves.
    type: object
    required: [lower, upper]
    properties:
      lower:
        description: The lower edge.
        allOf: [{$ref: "#/components/schemas/Vector"}]
        x-axes: [grid]
        x-kind: curves
      upper:
        description: The upper edge.
        allOf: [{$ref: "#/components/schemas/Vector"}]
        x-axes: [grid]
        x-kind: curves
