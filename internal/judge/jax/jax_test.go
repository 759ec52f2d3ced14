//go:build integration && linux

package jax

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"devctl/internal/testbed"
)

func output(t *testing.T, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "JAX_PLATFORMS=cpu"), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func TestNamesAgreeWithJAX(t *testing.T) {
	python := os.Getenv("JAX_PYTHON")
	if _, err := os.Stat(python); err != nil {
		testbed.Lacking(t, "JAX in $JAX_PYTHON")
	}
	devctl, err := testbed.BuildProgram(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	mustPrint := func(want string, args ...string) {
		t.Helper()
		if got := output(t, devctl, args...); got != want {
			t.Errorf("devctl %q prints %q, want %q", args, got, want)
		}
	}
	list, rows, _ := strings.Cut(output(t, python, "testdata/names.py"), "\n")
	mustPrint("cpu,cpu,cpu", "convert", "--to", "torch", list)
	for row := range strings.SplitSeq(rows, "\n") {
		columns := strings.Split(row, "\t")
		id, repr, spellings := columns[0], columns[1], columns[1:]
		mustPrint(repr+",jax,cpu,"+id+","+repr+",1", "parse", "-o", "csv", "--no-header", repr)
		for _, name := range spellings {
			mustPrint("cpu", "list", "-o", "csv", "--no-header", "--fields", "id", name)
		}
		if id == "0" {
			mustPrint(repr, "best", "--kind", "cpu", "--for", "jax")
		}
	}
}
