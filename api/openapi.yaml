openapi: 3.0.3
info:
  title: Loeve
  version: "1"
paths: {}
components:
  schemas:
    JobRequest:
      description: What to compute. The branch is chosen by `analysis`.
      oneOf: []
      discriminator: {propertyName: analysis, mapping: {}}
    Result:
      description: The result of the job's analysis. Later releases may add fields.
      anyOf: []
    Input: {type: object}
    Include: {type: array, items: {type: string}}
    Model: {type: string}
    Problem: {type: object}

    # Parameters that several analyses share.
    Gaps:
      description: >-
        What to do about nulls in curves. `interpolate` fills them linearly along each curve, and leaves
        out a curve that is more than half missing (in a time series it is filled from its neighbours).
        `drop` leaves out every incomplete curve. `refuse` refuses any null.
      type: string
      enum: [interpolate, drop, refuse]
      default: interpolate
      x-with-model: true
    Level:
      description: The probability that an interval or band covers, or 1 less the size of a test.
      type: number
      minimum: 0
      exclusiveMinimum: true
      maximum: 1
      exclusiveMaximum: true
      default: 0.95
      x-with-model: true
    Seed:
      description: Fixes the random numbers, so that the result repeats on any number of cores. Drawn if left out.
      type: integer
      minimum: 0
      maximum: 9007199254740991

    # Parts of datasets and results.
    Grid:
      description: Increasing points, with any spacing.
      type: array
      items: {type: number}
    Axes:
      description: The two grids of a surface. In a row of values the last runs fastest.
      type: array
      minItems: 2
      maxItems: 2
      items: {$ref: "#/components/schemas/Grid"}
    Ids:
      description: One name for each row, all different.
      type: array
      items: {type: string}
    Labels:
      description: One class for each row.
      type: array
      items: {type: string}
    Times:
      description: Increasing numbers, or ISO 8601 dates or times that are all written alike.
      type: array
      items: {oneOf: [{type: number}, {type: string}]}
    Integers:
      type: array
      items: {type: integer}
    Vector:
      type: array
      items: {type: number, nullable: true}
    Matrix:
      type: array
      items: {$ref: "#/components/schemas/Vector"}
    Stack:
      type: array
      items: {$ref: "#/components/schemas/Matrix"}
    Omitted:
      description: Bulky fields that were left out for having over a million numbers. Name them in `include` to get them.
      type: array
      items: {type: string}
