package testbed

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Repository returns the path of a file in the source tree.
func Repository(path string) string {
	return filepath.Join(repository, path)
}

// repository is found as a test starts, in its package's directory, since -trimpath leaves no source paths.
var repository = func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}()

// BuildProgram builds devctl into dir, and returns its path.
func BuildProgram(dir string, flags ...string) (string, error) {
	if built := os.Getenv("DEVCTL_TEST_PROGRAM"); built != "" { // as under Wine, which has no Go
		program, err := os.ReadFile(built)
		path := filepath.Join(dir, filepath.Base(built))
		return path, cmp.Or(err, os.WriteFile(path, program, 0o755))
	}
	args := append([]string{"build", "-o", dir + string(filepath.Separator)}, flags...)
	cmd := exec.Command("go", append(args, "./cmd/devctl")...)
	cmd.Dir, cmd.Env = Repository("."), append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building devctl: %w\n%s", err, out)
	}
	return exec.LookPath(filepath.Join(dir, "devctl"))
}

// Strict reports whether a test that lacks a tool must fail instead of being skipped.
func Strict() bool { return os.Getenv("DEVCTL_TEST_STRICT") != "" }

// Lacking skips a test that cannot run on this computer.
func Lacking(t testing.TB, what string) {
	t.Helper()
	if Strict() {
		t.Fatal("this test needs " + what)
	}
	t.Skip("needs " + what)
}
