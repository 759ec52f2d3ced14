//go:build integration && linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"devctl/internal/device"
	"devctl/internal/testbed"
)

// An error of any code pages, in the metrics that list writes and in those that check writes.
func TestIntegrationEveryErrorPages(t *testing.T) {
	inv := device.Inventory{Schema: device.Schema, Devices: []device.Device{}}
	for _, code := range device.Codes {
		inv.Findings = append(inv.Findings, device.Finding{Code: code, Severity: device.Error, Device: "d"})
	}
	var alerts strings.Builder
	for _, code := range device.Codes {
		fmt.Fprintf(&alerts, `{exp_labels: {instance: a, code: %s, severity: critical},
            exp_annotations: {summary: 'a: %[1]s (1 of them); run "devctl check" there'}}, `, code)
	}
	saved, err := json.Marshal(inv)
	if err != nil {
		t.Fatal(err)
	}
	rules := "rule_files: [" + testbed.Repository("examples/alerts.yml") + "]\ntests:\n"
	for _, command := range []string{"list", "check"} {
		cmd := exec.Command(program, command, "--inventory", "-", "-o", "prom")
		cmd.Stdin = strings.NewReader(string(saved))
		metrics, _ := cmd.Output()
		rules += "  - interval: 1m\n    input_series:\n"
		for line := range strings.Lines(string(metrics)) {
			if series, _, _ := strings.Cut(line, " "); strings.Contains(series, "_finding{") {
				rules += "      - {series: '" + strings.Replace(series, "{", `{instance="a",`, 1) + "', values: 1x10}\n"
			}
		}
		rules += "    alert_rule_test: [{eval_time: 6m, alertname: GPUFault, exp_alerts: [" + alerts.String() + "]}]\n"
	}
	file := filepath.Join(t.TempDir(), "rules.yml")
	if err := os.WriteFile(file, []byte(rules), 0o644); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("promtool", "test", "rules", file).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

// Without persistence mode, NVML's start takes seconds for each GPU.
func TestIntegrationASlowDriverDrainsNoNode(t *testing.T) {
	tools := t.TempDir()
	const scontrol = "#!/bin/sh\nif [ \"$1\" = show ]; then echo ' Gres=gpu:h100:8'; else echo \"$@\"; fi\n"
	if err := os.WriteFile(filepath.Join(tools, "scontrol"), []byte(scontrol), 0o755); err != nil {
		t.Fatal(err)
	}
	root := testbed.Root(t, "h100 copies=8", "host nvmlInit_v2=slow24")
	script := exec.Command(testbed.Repository("scripts/on-machine"), root, testbed.Repository("examples/slurm-healthcheck"))
	script.Env = []string{"PATH=" + tools + ":" + bin + ":/usr/bin:/bin", "LD_LIBRARY_PATH=" + needFakes(t)}
	start := time.Now()
	if out, err := script.CombinedOutput(); err != nil || len(out) > 0 || time.Since(start) < 24*time.Second {
		t.Errorf("after %v: %v\n%s", time.Since(start), err, out)
	}
}

// The conda and micromamba commands that check gives for a CPU-only torch solve to a CUDA build.
func TestIntegrationCondaFixesSolve(t *testing.T) {
	installed, _ := filepath.Glob(os.Getenv("REAL_PYTHON") + "/../conda-meta/*.json")
	fakes, root := needFakes(t), testbed.Root(t, "rtx4090")
	for _, tool := range []string{"conda", "micromamba"} {
		t.Run(tool, func(t *testing.T) {
			prefix := recordsOnly(t, tool, installed)
			check := exec.Command(testbed.Repository("scripts/on-machine"), root, program, "check")
			check.Env = []string{"PATH=" + prefix + "/bin:/usr/bin:/bin", "LD_LIBRARY_PATH=" + fakes}
			report, _ := check.Output()
			_, fix, found := strings.Cut(string(report), "CUDA build: "+tool)
			if !found {
				t.Fatalf("no fix for %s in:\n%s", tool, report)
			}
			fix, _, _ = strings.Cut(tool+fix, "\n")
			solve := exec.Command("sh", "-ec", fix+" --dry-run")
			solve.Env = append(os.Environ(), "CONDA_OVERRIDE_CUDA=12.9", "CONDA_ALWAYS_YES=true", "MAMBA_ALWAYS_YES=true")
			if plan, err := solve.CombinedOutput(); err != nil || !regexp.MustCompile(`pytorch .*cuda12`).Match(plan) {
				t.Errorf("%s: %v\n%s", fix, err, plan)
			}
		})
	}
}

// recordsOnly makes an environment that has the real one's package records, and just enough of torch to be found.
func recordsOnly(t *testing.T, tool string, records []string) (prefix string) {
	prefix = t.TempDir()
	const script = `real=$1 tool=$2; shift 2
		mkdir bin conda-meta; cp "$@" conda-meta; cp /bin/true bin/python
		echo "# cmd: $tool create pytorch-cpu" >conda-meta/history
		(cd "$real/.." && cp --parents lib/python3.??/site-packages/torch/version.py "$OLDPWD")`
	cmd := exec.Command("sh", append([]string{"-ec", script, "sh", os.Getenv("REAL_PYTHON"), tool}, records...)...)
	cmd.Dir = prefix
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return prefix
}
