# Writes, as JSON to the file named first, every real series that these packages ship as a ts, each
# with its last values held out and auto.arima's forecast of them.
suppressMessages({library(forecast); library(jsonlite)})
packages <- c("datasets", "forecast", "lmtest", "MASS", "tseries", "urca")
found <- list()
for (package in packages) {
  shipped <- new.env()
  data(list = unique(sub(".*\\((.*)\\)", "\\1", data(package = package)$results[, "Item"])), package = package, envir = shipped)
  for (name in sort(ls(shipped), method = "radix")) {
    x <- get(name, shipped)
    if (!is.ts(x) || !is.numeric(x) || !frequency(x) %in% c(1, 4, 12)) next
    for (j in seq_len(NCOL(x))) {
      values <- tail(as.numeric(na.contiguous(if (is.matrix(x)) x[, j] else x)), 300)
      repeated <- any(vapply(found, function(other) isTRUE(all.equal(other$values, values)), NA))
      if (length(values) >= 30 && length(unique(values)) > 10 && !repeated) {
        found[[paste(package, name, j)]] <- list(values = values, period = frequency(x))
      }
    }
  }
}
for (name in names(found)) {
  series <- found[[name]]
  horizon <- c("1" = 6, "4" = 8, "12" = 18)[[as.character(series$period)]] # as in the M3 competition
  fit <- auto.arima(ts(head(series$values, -horizon), frequency = series$period))
  found[[name]]$forecast <- as.numeric(forecast(fit, h = horizon)$mean)
}
write_json(found, commandArgs(TRUE)[1], auto_unbox = TRUE, digits = NA)
