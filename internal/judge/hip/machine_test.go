//go:build conformance && linux

package hip

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"devctl/internal/testbed"
)

var (
	rocm = testbed.Repository(".tools/rocm")
	// bin is first on every machine's PATH. It holds devctl, hip-devices and what they need.
	bin string
)

func TestMain(m *testing.M) {
	var err error
	bin, err = os.MkdirTemp("", "devctl-hip")
	if err != nil {
		log.Fatal(err)
	}
	m.Run()
	_ = os.RemoveAll(bin)
}

var buildPrograms = sync.OnceValue(func() error {
	if _, err := testbed.BuildProgram(bin); err != nil {
		return err
	}
	// linux/kfd_ioctl.h includes drm/drm.h, which Debian's kernel headers leave to libdrm.
	if err := os.Symlink(rocm+"/include/libdrm", bin+"/drm"); err != nil {
		return err
	}
	for _, arguments := range [][]string{
		{"-o", bin + "/kernel.so", "testdata/kernel.c", "-shared", "-fPIC", "-I" + bin},
		{"-o", bin + "/hip-devices", "testdata/devices.c", rocm + "/lib/libamdhip64.so", "-Wl,--allow-shlib-undefined"},
	} {
		out, err := exec.Command("gcc", append(arguments, "-Wall", "-Werror")...).CombinedOutput()
		if err != nil {
			return fmt.Errorf("gcc: %w\n%s", err, out)
		}
	}
	// conda-forge's HIP starts only where lsmod names the driver.
	return os.WriteFile(bin+"/lsmod", []byte("#!/bin/sh\necho amdgpu\n"), 0o755)
})

// machine is a root directory on which both HIP and devctl can run, and the variables that they run with.
type machine struct {
	root      string
	claims    string
	variables []string
}

func newMachine(t *testing.T, root string) machine {
	t.Helper()
	if _, err := os.Stat(rocm); err != nil {
		testbed.Lacking(t, "ROCm in .tools/rocm")
	}
	if err := buildPrograms(); err != nil {
		t.Fatal(err)
	}
	tree{t, root}.complete()
	return machine{root: root, claims: t.TempDir()}
}

// captured unpacks the capture of a real machine.
func captured(t *testing.T, name string) machine {
	t.Helper()
	root := t.TempDir()
	archive := filepath.Join(os.Getenv("SHARED"), "machines", name+".tar.gz")
	if out, err := exec.Command("tar", "--no-same-owner", "-xzf", archive, "-C", root).CombinedOutput(); err != nil {
		t.Fatalf("tar: %v\n%s", err, out)
	}
	return newMachine(t, root)
}

// madeUp builds a testbed machine. As on a real one, its kfd numbers must run from 1 without a gap.
func madeUp(t *testing.T, spec ...string) machine {
	t.Helper()
	return newMachine(t, testbed.Root(t, spec...))
}

// with returns the machine with more variables set, each written NAME=value.
func (m machine) with(variables ...string) machine {
	m.variables = slices.Concat(m.variables, variables)
	return m
}

// outcome is how a command ended.
type outcome struct {
	command        string
	status         int
	stdout, stderr string
}

func (o outcome) String() string {
	return fmt.Sprintf("%s: exit status %d\n%s%s", o.command, o.status, o.stdout, o.stderr)
}

// run runs a command on the machine as an ordinary user, whom file modes bind.
func (m machine) run(t *testing.T, command ...string) outcome {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	asUser := []string{"unshare", "--map-user=1000", "--map-group=1000"}
	environment := []string{
		"env", "-i",
		"PATH=" + bin + ":/usr/bin:/bin",
		"LD_LIBRARY_PATH=" + rocm + "/lib",
		"LD_PRELOAD=" + bin + "/kernel.so",
		"HSA_DISABLE_IMAGE=1", // Image support needs more of a GPU than kernel.c gives.
		"DEVCTL_LOCK_DIR=" + m.claims,
	}
	arguments := slices.Concat([]string{m.root}, asUser, environment, m.variables, command)
	cmd := exec.CommandContext(ctx, testbed.Repository("scripts/on-machine"), arguments...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, time.Second
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{
		command: strings.Join(slices.Concat(m.variables, command), " "),
		status:  cmd.ProcessState.ExitCode(),
		stdout:  stdout.String(),
		stderr:  stderr.String(),
	}
}

// output runs a command that must succeed.
func (m machine) output(t *testing.T, command ...string) string {
	t.Helper()
	result := m.run(t, command...)
	if result.status != 0 {
		t.Fatal(result)
	}
	return result.stdout
}

func decode[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}
