//go:build integration && linux

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"devctl/internal/testbed"
)

// wine is a Windows installation, with a display of its own, in a directory that also has the fake libraries.
type wine struct {
	*testing.T
	dir string
	env []string
}

func startWine(t *testing.T) wine {
	w := wine{T: t, dir: t.TempDir()}
	// Wine would pass OpenCL on to the host's PoCL. Its LLVM takes over SIGUSR1 and SIGQUIT,
	// with which Wine suspends and ends threads, so that a worker could hang for good.
	w.env = []string{
		"HOME=" + w.dir, "WINEPREFIX=" + w.dir + "/prefix", "WINEDEBUG=-all", "LC_ALL=C.UTF-8", "OCL_ICD_VENDORS=/nonexistent",
		"BUILT=" + w.dir, "SYSTEM=" + w.system(), "DISPLAY=:" + startDisplay(t),
	}
	w.shell(`internal/testbed/fakes/build windows "$BUILT"
		mkdir -p "$WINEPREFIX"
		wineserver --persistent >/dev/null 2>&1
		wineboot --init >/dev/null 2>&1
		cp "$BUILT/bcryptprimitives.dll" "$SYSTEM"`)
	t.Cleanup(func() { w.shell("wineserver -k; wineserver -w") })
	return w
}

func startDisplay(t *testing.T) (number string) {
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp")
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Process.Signal(os.Interrupt); _ = server.Wait() })
	line := make([]byte, 16)
	n, _ := out.Read(line)
	return strings.TrimSpace(string(line[:n]))
}

func (w wine) system() string { return w.dir + "/prefix/drive_c/windows/system32" }

func (w wine) shell(script string, args ...string) {
	w.Helper()
	cmd := exec.Command("sh", append([]string{"-ec", script, "sh"}, args...)...)
	cmd.Dir, cmd.Env = testbed.Repository("."), append(os.Environ(), w.env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		w.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// build makes devctl.exe in a directory of the installation's. It asks the fake for D3DKMT, which Wine lacks.
func (w wine) build(directory string, flags ...string) {
	const fakeGDI = "-ldflags=-X devctl/internal/probe/dxgi.gdiName=d3dkmt.dll"
	args := slices.Concat([]string{"-o", filepath.Join(w.dir, directory) + "/", fakeGDI}, flags)
	w.shell(`GOOS=windows go build "$@" ./cmd/devctl`, args...)
}

// runSuite runs the Windows build of the tests. Wine lacks the call with which Go removes a test's temporary
// directory, so that one complaint is let pass.
func (w wine) runSuite() {
	cmd := exec.Command("go", "test", "-count=1", "-exec", testbed.Repository("scripts/run-wine"), "./...")
	cmd.Dir = testbed.Repository(".")
	cmd.Env = slices.Concat(os.Environ(), w.env, []string{
		"GOOS=windows", "DEVCTL_TEST_STRICT=", "CUDA_INCLUDE=", "DEVCTL_TEST_PROGRAM=Z:" + w.dir + "/devctl.exe",
	})
	out, _ := cmd.CombinedOutput()
	harmless := regexp.MustCompile(`^(ok|\?|FAIL|go: downloading)\s|^ *--- FAIL|TempDir RemoveAll cleanup: .*Invalid function`)
	for line := range strings.Lines(string(out)) {
		if !harmless.MatchString(line) {
			w.Fatalf("%s", out)
		}
	}
	if !regexp.MustCompile(`(?m)^ok\s+devctl/internal/probe/dxgi`).Match(out) {
		w.Fatalf("the tests of DXGI did not pass:\n%s", out)
	}
}

func TestIntegrationWine(t *testing.T) {
	w := startWine(t)
	w.build(".")
	// These come one after another, since they change the installation.
	t.Run("make test", func(t *testing.T) {
		w.T = t
		w.runSuite()
	})
	t.Run("scripts", func(t *testing.T) { runScripts(t, "wine", w.env...) })
	t.Run("gallery", func(t *testing.T) {
		w.T = t
		flag, err := withStandIns(w.dir, map[string]string{
			"internal/probe/procs/describe_windows.go": "describe.go", "internal/probe/host/host_windows.go": "host_windows.go",
		})
		if err != nil {
			t.Fatal(err)
		}
		w.build("gallery", flag)
		runGallery(t, "windows", func(t *testing.T, c computer) func(string) *exec.Cmd {
			root := testbed.Root(t, c.spec)
			w.shell(`cd "$SYSTEM"; rm -f nvml.dll nvcuda.dll amdhip64_7.dll ze_loader.dll
				cd "$BUILT"; cp dxgi.dll pdh.dll cfgmgr32.dll d3dkmt.dll "$@" "$SYSTEM"`, c.libraries...)
			return func(command string) *exec.Cmd {
				// Wine's console would redraw the screen, so the output goes through a pipe.
				devctl := `devctl() { run-wine "$BUILT/gallery/devctl.exe" "$@" 2>&1 | tr -d '\r'; }; `
				cmd := exec.Command("bash", "-o", "pipefail", "-c", devctl+command)
				cmd.Dir = root
				cmd.Env = append(slices.Clone(w.env), "PATH=/usr/bin:/bin:"+testbed.Repository("scripts"), "WINEDLLOVERRIDES=dxgi,pdh,cfgmgr32=n", "FAKE_SPEC=spec")
				return cmd
			}
		})
	})
	w.T = t
}
