package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"devctl/internal/stack"
	"devctl/internal/testbed"
)

// The tests run a real build of devctl, which lies in bin.
var bin, program string

func TestMain(m *testing.M) {
	var err error
	if bin, err = os.MkdirTemp("", "devctl-test"); err == nil {
		program, err = testbed.BuildProgram(bin)
	}
	if err = errors.Join(err, os.Chmod(bin, 0o755)); err != nil {
		log.Fatal(err)
	}
	for name := range stack.Masks(os.LookupEnv) {
		_ = os.Unsetenv(name)
	}
	m.Run()
	_ = os.RemoveAll(bin)
}

// fakes builds the fake drivers once, and returns their directory.
var fakes = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(bin, "fakes")
	if os.Getenv("CUDA_INCLUDE") == "" || runtime.GOOS != "linux" {
		return "", errors.New("Linux, gcc, the vendors' headers and CUDA_INCLUDE; see docs/dev/development.md")
	}
	for _, args := range [][]string{{testbed.Repository("internal/testbed/fakes/build"), "linux", dir}, {"unshare", "--map-root-user", "--mount", "true"}} {
		if out, err := exec.Command(args[0], args[1:]...).CombinedOutput(); err != nil {
			return "", fmt.Errorf("%s: %w\n%s", args[0], err, out)
		}
	}
	return dir, nil
})

func needFakes(t *testing.T) string {
	dir, err := fakes()
	if err != nil {
		testbed.Lacking(t, err.Error())
	}
	return dir
}

func runScripts(t *testing.T, dir string, vars ...string) {
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", dir), RequireExplicitExec: true, UpdateScripts: os.Getenv("UPDATE_SCRIPTS") != "",
		Setup: func(env *testscript.Env) error {
			path := []string{bin, testbed.Repository("scripts"), env.Getenv("PATH")}
			env.Vars = append(append(env.Vars, vars...), "PATH="+strings.Join(path, string(os.PathListSeparator)),
				"DEVCTL_LOCK_DIR="+filepath.Join(env.WorkDir, "locks"), "EXAMPLES="+testbed.Repository("examples"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// machine DIR LINE... builds a made-up machine.
			"machine": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.RemoveAll(ts.MkAbs(args[0])))
				ts.Check(testbed.Parse(strings.Join(args[1:], "\n")).Build(ts.MkAbs(args[0])))
			},
			// exits STATUS PROGRAM ARG... is exec with an exact exit status.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				status := 0
				if err := ts.Exec(args[1], args[2:]...); err != nil {
					exit, ok := errors.AsType[*exec.ExitError](err)
					if !ok {
						ts.Check(err)
					}
					status = exit.ExitCode()
				}
				if strconv.Itoa(status) != args[0] {
					ts.Fatalf("exit status %d, want %s", status, args[0])
				}
			},
		},
	})
}

// TestAnywhere has the cases that need only a saved inventory.
func TestAnywhere(t *testing.T) { runScripts(t, "anywhere") }

// TestFiles has the cases that read a made-up machine through --root.
func TestFiles(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot read a Linux root")
	}
	runScripts(t, "files")
}

// TestDrivers has the cases that mount a made-up machine and load fake drivers.
func TestDrivers(t *testing.T) {
	dir := needFakes(t)
	runScripts(t, "drivers", "LD_LIBRARY_PATH="+dir, "FAKES="+dir, "OCL_ICD_VENDORS=/nonexistent", "PYTHONNOUSERSITE=1", "CUDA_INCLUDE="+os.Getenv("CUDA_INCLUDE"))
}
