openapi: 3.0.3
info:
  title: Loeve
  version: "1"
  description: |
    Functional data analysis and time series, as jobs. Upload a dataset or write it inline, submit a job,
    and poll it by its id, or wait for it with `Prefer: wait=30`.

    One row of `values` is always one curve, surface or series, and `null` is a missing value. Every error is an
    RFC 9457 problem document whose `errors` point at the fields to change: 400 unreadable, 401 no valid key,
    403 foreign host or origin, 404 not found, 409 not in this state, 413 too large, 422 wrong values,
    429 busy (see `Retry-After`), 503 stopping, 507 store full.
  license: {name: Apache-2.0}
servers:
  - url: /
security:
  - key: []
  - {}
tags:
  - {name: Jobs, description: Run analyses and fetch their results.}
  - {name: Datasets, description: Store data for use in many jobs.}
  - {name: Service, description: "Probes, metrics and this description. They need no key."}

paths:
  /v1/jobs:
    post:
      operationId: submitJob
      tags: [Jobs]
      summary: Submit a job
      description: >-
        What can be judged before computing is refused at once. A job that has been acknowledged is on
        disk, and resumes after a restart.
      parameters:
        - {$ref: "#/components/parameters/Prefer"}
        - {$ref: "#/components/parameters/IdempotencyKey"}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/JobRequest"}
            example:
              analysis: fpca
              inputs:
                x: {kind: curves, grid: [0, 1, 3], values: [[1, 2, 4], [2, 3, 3], [0, 2, 7], [1, 1, 2]]}
              params: {components: 2}
          multipart/form-data:
            schema: {$ref: "#/components/schemas/JobForm"}
      responses:
        "200":
          description: The job ended within the wait. If it succeeded, it comes with its result.
          headers: {Location: {$ref: "#/components/headers/Location"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}
        "202":
          description: The job was accepted.
          headers: {Location: {$ref: "#/components/headers/Location"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: listJobs
      tags: [Jobs]
      summary: List jobs, the newest first
      parameters:
        - {name: status, in: query, description: Only jobs with this status., schema: {$ref: "#/components/schemas/Status"}}
        - {name: analysis, in: query, description: Only jobs of this analysis., schema: {type: string}}
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
      responses:
        "200":
          description: One page.
          content: {application/json: {schema: {$ref: "#/components/schemas/JobPage"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/jobs/{id}:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      operationId: getJob
      tags: [Jobs]
      summary: Poll a job, or wait for it
      parameters: [{$ref: "#/components/parameters/Prefer"}]
      responses:
        "200":
          description: The job. After a wait, one that has succeeded comes with its result.
          content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteJob
      tags: [Jobs]
      summary: Delete a job and its result
      description: A job that has not ended is stopped. One that an unfinished job reads is refused with 409.
      responses:
        "204": {description: Deleted.}
        default: {$ref: "#/components/responses/Problem"}
  /v1/jobs/{id}/cancel:
    parameters: [{$ref: "#/components/parameters/Id"}]
    post:
      operationId: cancelJob
      tags: [Jobs]
      summary: Stop a queued or running job
      description: Safe to repeat. A job that has ended stays as it is.
      responses:
        "200":
          description: The job.
          content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/jobs/{id}/result:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      operationId: getResult
      tags: [Jobs]
      summary: Fetch a result, or one table of it
      description: 409 unless the job has succeeded.
      parameters:
        - name: fields
          in: query
          description: The top-level fields wanted, separated by commas. For CSV and npy, one of the job's `tables`.
          schema: {type: string, minLength: 1}
        - {$ref: "#/components/parameters/Format"}
      responses:
        "200":
          description: The result.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Result"}}
            text/csv: {schema: {type: string}}
            application/x-npy: {schema: {type: string, format: binary}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/jobs/{id}/summary:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      operationId: getSummary
      tags: [Jobs]
      summary: Fetch the key figures of a result
      description: For showing to people. Which fields it has may change between releases, so programs should read the result.
      parameters: [{$ref: "#/components/parameters/Series"}]
      responses:
        "200":
          description: The result's single values, and the start of its short lists.
          content: {application/json: {schema: {$ref: "#/components/schemas/Summary"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/jobs/{id}/events:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      operationId: followJob
      tags: [Jobs]
      summary: Follow a job's status and progress
      responses:
        "200":
          description: Server-sent events, each with the job as its data. The stream ends when the job does.
          content: {text/event-stream: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/jobs/{id}/plots/{name}.{format}:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      operationId: getPlot
      tags: [Jobs]
      summary: Draw one of a job's plots
      parameters:
        - {name: name, in: path, required: true, description: One of the job's `plots`., schema: {type: string}}
        - {name: format, in: path, required: true, schema: {type: string, enum: [svg, png]}}
        - {$ref: "#/components/parameters/Series"}
        - {name: width, in: query, description: In CSS pixels., schema: {type: integer, minimum: 240, maximum: 2400, default: 720}}
        - {name: height, in: query, description: "In CSS pixels. Left out, it suits the plot.", schema: {type: integer, minimum: 160, maximum: 2400}}
      responses:
        "200":
          description: The picture.
          content:
            image/svg+xml: {schema: {type: string}}
            image/png: {schema: {type: string, format: binary}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/analyses:
    get:
      operationId: listAnalyses
      tags: [Jobs]
      summary: List the analyses, with their inputs and parameters
      responses:
        "200":
          description: The catalogue.
          content: {application/json: {schema: {$ref: "#/components/schemas/Catalogue"}}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/datasets:
    post:
      operationId: uploadDataset
      tags: [Datasets]
      summary: Upload a dataset
      description: >-
        Send JSON as `application/json`. Under any other type the body is a file: CSV, TSV, xlsx, npy or Parquet.
        The options after `name` say how to read a file, in any letter case. Where two readings are plausible, the
        upload is refused and names the option that would settle it. A compressed body needs `Content-Encoding: gzip`.
      parameters:
        - {$ref: "#/components/parameters/IdempotencyKey"}
        - name: name
          in: query
          description: A name to know the dataset by, such as its file's.
          schema: {type: string, maxLength: 200}
        - name: layout
          in: query
          description: How a table is laid out. Left out, it is read from the header, or asked for.
          schema: {type: string, x-values: [wide, transposed, long, readings, series]}
        - name: id
          in: query
          description: The column, or columns, that name each curve or series.
          schema: {type: string}
        - name: time
          in: query
          description: The column of times, or two (date and time of day, date and period number, year and month). In a wide table, the prefix of the grid's columns.
          schema: {type: string}
        - name: value
          in: query
          description: The columns of values. In a wide table, columns to read as scalar variables instead of the curves.
          schema: {type: string}
        - name: labels
          in: query
          description: The column that gives each curve's class.
          schema: {type: string}
        - name: cut
          in: query
          description: >-
            Cuts timestamped readings into one curve for each day, week or year. A first or last curve that is only
            partly covered is left out, unless the file has no whole one: then it is kept, with nulls.
          schema: {type: string, x-values: [day, week, year]}
        - name: zone
          in: query
          description: The IANA time zone of the clock, such as `Europe/Paris`.
          schema: {type: string}
        - name: stamp
          in: query
          description: Whether a reading is stamped with the start or the end of its interval.
          schema: {type: string, x-values: [start, end]}
        - name: absent
          in: query
          description: Whether times or days with no value at all are kept as nulls or left out.
          schema: {type: string, x-values: [keep, drop]}
        - name: period
          in: query
          description: The steps in one season of a series. Left out, it follows from the dates.
          schema: {type: string}
        - name: sheet
          in: query
          description: The name of the sheet, in a workbook with several.
          schema: {type: string}
        - name: header
          in: query
          description: The number of the header's row, from 1, or `none`.
          schema: {type: string}
        - name: separator
          in: query
          description: What separates the cells of a text table.
          schema: {type: string, x-values: [tab, semicolon, comma, pipe, space]}
        - name: decimal
          in: query
          description: The decimal mark.
          schema: {type: string, x-values: [point, comma]}
        - name: missing
          in: query
          description: Further cells that mean a missing value, separated by commas, such as `-999`.
          schema: {type: string}
        - name: date_order
          in: query
          description: Whether the day or the month comes first in a date.
          schema: {type: string, x-values: [dmy, mdy]}
        - name: case
          in: query
          description: Whether ids or labels that differ only in letter case are one or two.
          schema: {type: string, x-values: [merge, keep]}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Data"}
            example: {kind: curves, grid: [0, 1, 3], values: [[1, 2, 4], [2, null, 3]], ids: [ash, elm]}
          text/csv:
            schema: {type: string}
            example: "id,0,1,3\nash,1,2,4\nelm,2,,3\n"
          application/octet-stream:
            schema: {type: string, format: binary}
      responses:
        "201":
          description: Stored.
          headers: {Location: {$ref: "#/components/headers/Location"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Dataset"}}}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: listDatasets
      tags: [Datasets]
      summary: List datasets, the newest first
      parameters:
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
      responses:
        "200":
          description: One page.
          content: {application/json: {schema: {$ref: "#/components/schemas/DatasetPage"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/datasets/{id}:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      operationId: getDataset
      tags: [Datasets]
      summary: Describe a dataset
      responses:
        "200":
          description: Its shape, and how it was read.
          content: {application/json: {schema: {$ref: "#/components/schemas/Dataset"}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteDataset
      tags: [Datasets]
      summary: Delete a dataset
      description: One that an unfinished job reads is refused with 409. Results computed from it stay.
      responses:
        "204": {description: Deleted.}
        default: {$ref: "#/components/responses/Problem"}
  /v1/datasets/{id}/data:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      operationId: getData
      tags: [Datasets]
      summary: Download a dataset
      parameters: [{$ref: "#/components/parameters/Format"}]
      responses:
        "200":
          description: The content.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Data"}}
            text/csv: {schema: {type: string}}
            application/x-npy: {schema: {type: string, format: binary}}
        default: {$ref: "#/components/responses/Problem"}

  /healthz:
    get:
      operationId: getHealth
      tags: [Service]
      summary: Whether the process is alive
      security: []
      responses:
        "200":
          description: It is.
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Problem"}
  /readyz:
    get:
      operationId: getReadiness
      tags: [Service]
      summary: Whether to send it requests
      security: []
      responses:
        "200":
          description: It is ready. While it drains or cannot reach its store, the answer is 503.
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Problem"}
  /metrics:
    get:
      operationId: getMetrics
      tags: [Service]
      summary: Metrics for Prometheus
      security: []
      responses:
        "200":
          description: The content.
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Problem"}
  /openapi.yaml:
    get:
      operationId: getSpec
      tags: [Service]
      summary: This description
      security: []
      responses:
        "200":
          description: The content.
          content: {application/yaml: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Problem"}

components:
  securitySchemes:
    key:
      type: http
      scheme: bearer
      description: Needed if the server has keys. A key sees only its own datasets and jobs.

  headers:
    Location:
      description: The path of what was created.
      schema: {type: string}

  responses:
    Problem:
      description: What is wrong, where, and the way out.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}

  parameters:
    Id: {name: id, in: path, required: true, schema: {type: string}}
    Prefer:
      name: Prefer
      in: header
      description: >-
        `wait=N` holds the reply until the job ends or N seconds pass, 60 at most. Neither the end of the wait
        nor a dropped connection cancels the job. `return=minimal` leaves the result out of the reply.
      schema: {type: string}
      example: wait=30
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: >-
        Makes a retry safe. The same request under the same key gives the same job or dataset for as long as that
        exists. A different request is refused.
      schema: {type: string, minLength: 1, maxLength: 255}
    Limit:
      name: limit
      in: query
      description: The most items on a page.
      schema: {type: integer, minimum: 1, maximum: 500, default: 50}
    Cursor:
      name: cursor
      in: query
      description: The `next_cursor` of the page before.
      schema: {type: string, pattern: "^(ds|job)_[0-9a-v]{26}$"}
    Series:
      name: series
      in: query
      description: The id of one series, where the result has many. Left out, the first.
      schema: {type: string}
    Format:
      name: format
      in: query
      description: Left out, it follows the `Accept` header, and else is JSON.
      schema: {type: string, enum: [json, csv, npy]}

  schemas:
    # The files of analyses/ add their branches to these two.
    JobRequest:
      description: What to compute. The branch is chosen by `analysis`.
      oneOf: []
      discriminator: {propertyName: analysis, mapping: {}}
    Result:
      description: The result of the job's analysis. Later releases may add fields.
      anyOf: []

    JobEnvelope:
      description: What all job requests have in common, once their inline datasets are taken out.
      type: object
      additionalProperties: false
      required: [analysis]
      properties:
        analysis: {type: string}
        inputs: {type: object, additionalProperties: {$ref: "#/components/schemas/Reference"}}
        params: {type: object}
        include: {$ref: "#/components/schemas/Include"}
        model: {$ref: "#/components/schemas/Model"}
    JobForm:
      description: >-
        A job with its files. Each input is a field named for its role, holding a file, a dataset's id, or a job's
        id with perhaps `:field` after it. A parameter is a field of its own, in JSON or as a plain word. A reading
        option such as `layout` applies to every file, and `x.layout` to the file `x` alone.
      type: object
      required: [analysis]
      properties:
        analysis: {type: string}
        x: {type: string, format: binary}
        params: {type: string, description: Parameters as one JSON object.}
        include: {type: string, description: "Bulky fields, separated by commas."}
        model: {type: string, description: The id of a job whose fit to apply.}
      additionalProperties: true
    Input:
      description: A stored dataset, an earlier job's result, or a dataset written inline.
      oneOf:
        - {$ref: "#/components/schemas/Reference"}
        - {$ref: "#/components/schemas/Data"}
    Reference:
      description: Either `dataset`, or `job` with perhaps `field`.
      type: object
      additionalProperties: false
      minProperties: 1
      properties:
        dataset: {type: string, minLength: 1, description: The id of a dataset.}
        job: {type: string, minLength: 1, description: "The id of a job. If it has not ended, this one waits for it."}
        field:
          type: string
          description: >-
            A field of that job's result that the spec marks `x-kind`, such as `fitted` or `scores`.
            Left out, the result itself must be a dataset.
    Include:
      description: Fields marked `x-bulky` to compute even if they have over a million numbers.
      type: array
      items: {type: string}
    Model:
      description: The id of a job of the same analysis, whose fit is applied to `new_x` without fitting again.
      type: string
      minLength: 1

    Status:
      description: The last three never change.
      type: string
      enum: [queued, running, succeeded, failed, canceled]
    Job:
      type: object
      required: [id, analysis, status, progress, inputs, params, warnings, error, plots, tables, result_bytes, created_at, started_at, finished_at]
      properties:
        id: {type: string}
        analysis: {type: string}
        status: {$ref: "#/components/schemas/Status"}
        progress: {type: number, minimum: 0, maximum: 1}
        inputs:
          description: Where each input came from. An inline one names no dataset or job.
          type: object
          additionalProperties:
            type: object
            properties:
              dataset: {type: string}
              job: {type: string}
              field: {type: string}
              shape: {$ref: "#/components/schemas/Shape"}
              read_as: {$ref: "#/components/schemas/ReadAs"}
        params: {type: object, additionalProperties: true, description: "With the defaults filled in, and the seed if one was drawn."}
        include: {$ref: "#/components/schemas/Include"}
        model: {$ref: "#/components/schemas/Model"}
        warnings: {$ref: "#/components/schemas/Warnings"}
        error: {nullable: true, allOf: [{$ref: "#/components/schemas/Problem"}], description: Why the job failed.}
        plots: {type: array, items: {type: string}, description: The pictures that can be drawn of the result.}
        tables: {type: array, items: {type: string}, description: The fields that download as CSV and npy.}
        result_bytes: {type: integer, description: The size of the stored result.}
        created_at: {type: string, format: date-time}
        started_at: {type: string, format: date-time, nullable: true}
        finished_at: {type: string, format: date-time, nullable: true, description: When computing ended. The job shows as ended once that is on disk.}
        result: {$ref: "#/components/schemas/Result"}
    JobPage:
      type: object
      required: [jobs, next_cursor]
      properties:
        jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}
        next_cursor: {type: string, nullable: true, description: Null on the last page.}
    Summary:
      type: object
      required: [figures]
      properties:
        figures:
          type: array
          items:
            type: object
            required: [name, description, values, count]
            properties:
              name: {type: string, description: The field's path in the result.}
              description: {type: string}
              values: {type: array, items: {nullable: true}, description: "Its value, or its first few."}
              count: {type: integer, description: How many it has in all.}
        series: {type: array, items: {type: string}, description: "The ids of all series, where the result has many."}
    Warnings:
      type: array
      items:
        type: object
        required: [code, detail]
        properties:
          code: {type: string, description: A word for programs to match.}
          detail: {type: string}
          pointer: {type: string}
    Problem:
      description: An RFC 9457 problem document.
      type: object
      required: [type, title, status, detail, errors]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        errors:
          type: array
          items:
            type: object
            required: [pointer, detail]
            properties:
              pointer: {type: string, description: "Where: `#/params/components`, `#/query/decimal`, or `#` for the whole request."}
              detail: {type: string, description: "What is wrong there, and the way out."}

    Catalogue:
      type: object
      required: [analyses, reading_options]
      properties:
        reading_options:
          description: The options of an upload that say how to read a file, as parameters of this description.
          type: array
          items: {type: object, additionalProperties: true}
        analyses:
          type: array
          items:
            type: object
            required: [name, group, summary, description, reusable, inputs, params, bulky, chainable, example]
            properties:
              name: {type: string}
              group: {type: string}
              summary: {type: string}
              description: {type: string}
              reusable: {type: boolean, description: Whether a later job can apply the fit with `model`.}
              inputs:
                type: array
                items:
                  type: object
                  required: [role, description, kinds, required, with_model]
                  properties:
                    role: {type: string}
                    description: {type: string}
                    kinds: {type: array, items: {$ref: "#/components/schemas/Kind"}}
                    required: {type: boolean}
                    with_model: {type: boolean, description: Whether a job that applies a model may have it.}
              params:
                description: The most used first.
                type: array
                items:
                  type: object
                  required: [name, required, schema]
                  properties:
                    name: {type: string}
                    required: {type: boolean}
                    schema: {type: object, additionalProperties: true, description: "Its schema in this description, with references resolved."}
              bulky: {$ref: "#/components/schemas/Include"}
              chainable:
                description: The result fields that can be another job's input, each with its kind.
                type: object
                additionalProperties: {$ref: "#/components/schemas/Kind"}
              example: {type: object, additionalProperties: true, description: A job request that runs.}

    Kind:
      type: string
      enum: [curves, surfaces, sparse_curves, series]
    Shape:
      type: object
      required: [kind, rows, columns, count, missing, largest, has_ids, has_labels]
      properties:
        kind: {$ref: "#/components/schemas/Kind"}
        rows: {type: integer, description: "Curves, surfaces or series."}
        columns: {type: integer, description: "Values in a row; for sparse curves, in the longest."}
        count: {type: integer, description: "Values in all, nulls included."}
        missing: {type: integer, description: Nulls.}
        largest: {type: number, description: The greatest magnitude of a value.}
        axes: {type: array, items: {type: integer}, description: The lengths of a surface's two grids.}
        domain: {type: array, items: {type: number}, description: The first and last time of curves.}
        period: {type: integer}
        has_ids: {type: boolean}
        has_labels: {type: boolean}
        text_bytes: {type: integer, description: "The memory that its ids, labels and dates take."}
        skip: {type: string, description: "The first uneven step of a series' times, or of ids that are dates."}
    ReadAs:
      description: The `format` of a file, every option that applied to it, and under `unused` the columns left aside.
      type: object
      additionalProperties: true
    Dataset:
      allOf:
        - {$ref: "#/components/schemas/Shape"}
        - type: object
          required: [id, bytes, read_as, warnings, created_at]
          properties:
            id: {type: string}
            name: {type: string}
            bytes: {type: integer, description: Its stored size.}
            read_as: {$ref: "#/components/schemas/ReadAs"}
            warnings: {$ref: "#/components/schemas/Warnings"}
            created_at: {type: string, format: date-time}
    DatasetPage:
      type: object
      required: [datasets, next_cursor]
      properties:
        datasets: {type: array, items: {$ref: "#/components/schemas/Dataset"}}
        next_cursor: {type: string, nullable: true, description: Null on the last page.}

    Data:
      description: The content of a dataset. A job's result that has `kind` is one too, and its other fields are ignored; any other unknown member is refused, as a likely misspelling.
      oneOf:
        - {$ref: "#/components/schemas/Curves"}
        - {$ref: "#/components/schemas/Surfaces"}
        - {$ref: "#/components/schemas/SparseCurves"}
        - {$ref: "#/components/schemas/Series"}
      discriminator:
        propertyName: kind
        mapping:
          curves: "#/components/schemas/Curves"
          surfaces: "#/components/schemas/Surfaces"
          sparse_curves: "#/components/schemas/SparseCurves"
          series: "#/components/schemas/Series"
    Curves:
      description: Curves on one grid, one a row. Where order matters, the rows are in time order.
      type: object
      required: [kind, grid, values]
      properties:
        kind: {type: string, enum: [curves]}
        grid: {allOf: [{$ref: "#/components/schemas/Grid"}], minItems: 2}
        values: {$ref: "#/components/schemas/Values"}
        ids: {$ref: "#/components/schemas/Names"}
        labels: {$ref: "#/components/schemas/Names"}
    Surfaces:
      description: Surfaces on one pair of grids, one a row.
      type: object
      required: [kind, axes, values]
      properties:
        kind: {type: string, enum: [surfaces]}
        axes: {$ref: "#/components/schemas/Axes"}
        values: {$ref: "#/components/schemas/Values"}
        ids: {$ref: "#/components/schemas/Names"}
        labels: {$ref: "#/components/schemas/Names"}
    SparseCurves:
      description: Curves that each have their own times, in any order.
      type: object
      required: [kind, curves]
      properties:
        kind: {type: string, enum: [sparse_curves]}
        curves:
          type: array
          minItems: 1
          items:
            type: object
            additionalProperties: false
            required: [t, "y"]
            properties:
              id: {$ref: "#/components/schemas/Name"}
              t: {type: array, items: {type: number}}
              "y": {$ref: "#/components/schemas/Vector"}
        ids: {$ref: "#/components/schemas/Names"}
        labels: {$ref: "#/components/schemas/Names"}
    Series:
      description: Equally spaced series, one a row. Also scalar responses and covariates, one row a variable.
      type: object
      required: [kind, values]
      properties:
        kind: {type: string, enum: [series]}
        values: {$ref: "#/components/schemas/Values"}
        time: {$ref: "#/components/schemas/Times"}
        period: {type: integer, minimum: 1, description: The steps in one season.}
        ids: {$ref: "#/components/schemas/Names"}
        labels: {$ref: "#/components/schemas/Names"}
    Values:
      description: Rows of equal length. Null is a missing value.
      type: array
      minItems: 1
      items: {allOf: [{$ref: "#/components/schemas/Vector"}], minItems: 1}
    Names:
      description: One for each row. Ids must all differ.
      type: array
      items: {$ref: "#/components/schemas/Name"}
    Name:
      description: Text of at most 1,024 bytes. A number is read as its text.
      oneOf: [{type: string}, {type: number}]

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
