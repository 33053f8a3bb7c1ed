# Prometheus alerting rules. They expect the scrape job to be called loeve.
groups:
  - name: loeve
    rules:
      - alert: LoeveDown
        expr: absent(up{job="loeve"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations: {summary: No Loeve server can be scraped.}
      - alert: LoeveServerErrors
        expr: sum(rate(loeve_http_requests_total{code=~"500|503"}[5m])) / sum(rate(loeve_http_requests_total[5m])) > 0.01
        for: 10m
        labels: {severity: critical}
        annotations: {summary: Over 1% of requests fail inside the server. The log has each under its request id.}
      - alert: LoeveStoreFull
        expr: sum(rate(loeve_http_requests_total{code="507"}[5m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Writes are refused: the store is full, or a team has reached its quota."}
      - alert: LoeveJobsStuck
        expr: max(loeve_queue_depth) > 0 and sum(loeve_jobs_running) == 0 and (sum(increase(loeve_jobs_total[10m])) or vector(0)) == 0
        for: 10m
        labels: {severity: critical}
        annotations: {summary: Jobs are queued and none runs. See whether the workers are up and reach NATS.}
      - alert: LoeveQueueNearlyFull
        expr: max(loeve_queue_depth / loeve_queue_capacity) > 0.8
        for: 10m
        labels: {severity: warning}
        annotations: {summary: The queue is over 80% full. Add workers.}
      - alert: LoeveJobsWaitLong
        expr: histogram_quantile(0.9, sum by (le) (rate(loeve_job_queue_seconds_bucket[15m]))) > 60
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "One job in ten waits over a minute to start. Add workers, or memory."}
      - alert: LoeveMemoryNearLimit
        expr: process_resident_memory_bytes{job="loeve"} / loeve_memory_limit_bytes > 0.95
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} is within 5% of its memory limit."}
