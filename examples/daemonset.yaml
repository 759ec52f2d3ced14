# Writes each node's GPU metrics for the node exporter's textfile collector.
# NOT RUN ON A CLUSTER. Build the image from a devctl archive and a base that has sh.
#
# --root reads files only, so it needs no privileges and no GPU. /dev is left
# out on purpose: the pod's cgroup would deny every node, and each GPU would
# show as not-in-container.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: devctl
spec:
  selector:
    matchLabels: {app: devctl}
  template:
    metadata:
      labels: {app: devctl}
    spec:
      automountServiceAccountToken: false
      tolerations:
        - operator: Exists
      containers:
        - name: devctl
          image: devctl:latest
          command: [sh, -c, "while :; do devctl list --root /host -o prom --out /textfile/devctl.prom; sleep 60; done"]
          resources:
            requests: {cpu: 5m, memory: 16Mi}
            limits: {memory: 64Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: sys, mountPath: /host/sys, readOnly: true}
            - {name: proc, mountPath: /host/proc, readOnly: true}
            - {name: textfile, mountPath: /textfile}
      volumes:
        - {name: sys, hostPath: {path: /sys}}
        - {name: proc, hostPath: {path: /proc}}
        - {name: textfile, hostPath: {path: /var/lib/prometheus/node-exporter, type: DirectoryOrCreate}}
