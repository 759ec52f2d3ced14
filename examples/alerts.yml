# For the output of "devctl list --probe check -o prom" or of "devctl check -o prom", served by
# the node exporter's textfile collector from files named devctl*.prom. A fault that is in both
# files, or on several cards of a host, alerts once. Only check's file heeds --ignore and --expect.
groups:
  - name: devctl
    rules:
      - alert: GPUFault
        expr: count without (device) (devctl_finding{severity="error"} or devctl_check_finding{severity="error"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: '{{ or $labels.host $labels.instance }}: {{ $labels.code }} ({{ $value }} of them); run "devctl check" there'
      - alert: GPUWarning
        expr: count without (device) (devctl_finding{severity="warning"} or devctl_check_finding{severity="warning"})
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: '{{ or $labels.host $labels.instance }}: {{ $labels.code }} ({{ $value }} of them); run "devctl check" there'
      - alert: GPUCheckFailed
        expr: count without (what) (devctl_unchecked{failed="true"} or devctl_check_unchecked{failed="true"})
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: '{{ or $labels.host $labels.instance }}: devctl could not check everything; run "devctl check" there'
      # Each card has its own limits, so no temperature is set here. At the first, NVIDIA's driver lowers
      # the clocks, which this shows. Past it, and on other vendors' cards, heat is a finding.
      - alert: GPUHot
        expr: count without (device) (devctl_device_slowdown_info{reason="software-thermal"})
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ or $labels.host $labels.instance }}: heat holds down the clocks of {{ $value }} of its GPUs"
      # The most GPUs that a host has had. The rule reads its own last value, so it forgets only a
      # host that is silent for a week. After removing cards on purpose, change 1 in both places.
      - record: devctl:gpus:most
        expr: >
          max without (source, epoch) (
            label_replace(devctl_gpus, "source", "now", "", "")
            or last_over_time(devctl:gpus:most{epoch="1"}[1w])
          ) and devctl_gpus
        labels: {epoch: "1"}
      - alert: GPUGone
        expr: devctl_gpus < ignoring (epoch) devctl:gpus:most
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ or $labels.host $labels.instance }} has {{ $value }} GPUs, fewer than it has had"
      # A failed run keeps the old file, so its age is what shows the failure.
      - alert: GPUMetricsStale
        expr: time() - node_textfile_mtime_seconds{file=~"(.*/)?devctl[^/]*[.]prom"} > 900
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has not written {{ $labels.file }} for 15 minutes"
      # A host on which devctl has never succeeded has no file to grow old. Give the
      # node exporters of hosts that are not meant to run devctl the label devctl="no".
      - alert: GPUMetricsMissing
        expr: >
          node_textfile_scrape_error{devctl!="no"}
          unless on (instance) node_textfile_mtime_seconds{file=~"(.*/)?devctl[^/]*[.]prom"}
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has no metrics file from devctl"
