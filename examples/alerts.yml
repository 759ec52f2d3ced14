# For the output of "devctl list -o prom", served by the node exporter's textfile collector.
groups:
  - name: devctl
    rules:
      - alert: GPUFault
        expr: devctl_finding{severity="error"}
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: '{{ $labels.instance }}: {{ $labels.code }} on {{ $labels.device }}; run "devctl check" there'
      - alert: GPUWarning
        expr: devctl_finding{severity="warning"}
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.instance }}: {{ $labels.code }} on {{ $labels.device }}; run "devctl check" there'
      - alert: GPUGone
        expr: devctl_gpus < max_over_time(devctl_gpus[1d])
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has {{ $value }} GPUs, fewer than within the last day"
      # A failed run keeps the old file, so its age is what shows the failure.
      - alert: GPUMetricsStale
        expr: time() - node_textfile_mtime_seconds{file=~".*devctl.prom"} > 900
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has not written devctl.prom for 15 minutes"
