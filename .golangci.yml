version: "2"
linters:
  enable: [copyloopvar, depguard, errorlint, intrange, misspell, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    misspell:
      ignore-rules: [loev] # the signature of a stored blob
    depguard: # imports point one way
      rules:
        engine:
          files: ["**/internal/engine/**", "!**/enginetest/**", "!$test"]
          deny:
            - pkg: net/http
            - pkg: github.com/loeve-fda/loeve/internal/format
            - pkg: github.com/loeve-fda/loeve/internal/spec
            - pkg: github.com/loeve-fda/loeve/internal/store
            - pkg: github.com/loeve-fda/loeve/internal/jobs
        frame:
          files: ["**/internal/handlers/**", "**/internal/jobs/**", "**/internal/result/**", "**/internal/store/**", "!$test"]
          deny:
            - pkg: github.com/loeve-fda/loeve/internal/engine/
              desc: these know no analysis
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: _test\.go, linters: [errcheck]} # a test's assertions notice a step that failed
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
