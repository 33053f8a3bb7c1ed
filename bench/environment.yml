channels: [conda-forge]
dependencies:
  - python=3.10 # the newest that scikit-fda is built for
  - numpy
  - scipy
  - pandas
  - pyarrow
  - scikit-fda
  - statsmodels
  - fastapi
  - uvicorn
  - uvloop
  - httptools
  - orjson
  - curl
  - wrk
  - r-base
  - r-fda
  - r-forecast
  - r-jsonlite
