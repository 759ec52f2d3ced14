//go:build linux

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"devctl/internal/testbed"
)

// withStandIns returns the flag with which go build takes files from testdata/standins in place of the program's own.
func withStandIns(dir string, byOwnFile map[string]string) (flag string, err error) {
	replacements := map[string]string{}
	for own, standIn := range byOwnFile {
		replacements[testbed.Repository(own)] = testbed.Repository("cmd/devctl/testdata/standins/" + standIn)
	}
	overlay, _ := json.Marshal(map[string]any{"Replace": replacements})
	file := filepath.Join(dir, "overlay.json")
	return "-overlay=" + file, os.WriteFile(file, overlay, 0o644)
}

// macProgram is a build that follows macOS's ways on Linux. Only the calls to sysctl are not the real ones.
var macProgram = sync.OnceValues(func() (string, error) {
	flag, err := withStandIns(bin, map[string]string{
		"internal/probe/host/host_other.go": "host.go", "internal/probe/procs/describe_other.go": "describe.go",
	})
	if err != nil {
		return "", err
	}
	return testbed.BuildProgram(filepath.Join(bin, "mac"), flag)
})

// macDirectory returns a directory whose devctl runs on the stand-in for macOS's libraries.
func macDirectory(t *testing.T) string {
	fakes, dir := needFakes(t), t.TempDir()
	mac, err := macProgram()
	if err != nil {
		t.Fatal(err)
	}
	preload := strings.ReplaceAll("@/objc.so:@/Metal.so:@/IOKit.so", "@", fakes+"/mac")
	script := "#!/bin/sh\nLD_PRELOAD=" + preload + " exec " + mac + ` "$@"`
	if err := os.WriteFile(filepath.Join(dir, "devctl"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestMac(t *testing.T) { runScripts(t, "mac", "MAC="+macDirectory(t)) }

func TestMacGallery(t *testing.T) {
	mac := macDirectory(t)
	runGallery(t, "mac", func(t *testing.T, c computer) func(string) *exec.Cmd {
		root := testbed.Root(t, c.spec)
		return func(command string) *exec.Cmd {
			cmd := exec.Command("sh", "-c", command)
			cmd.Dir = root
			cmd.Env = []string{"PATH=" + mac + ":/usr/bin:/bin", "DEVCTL_LOCK_DIR=locks", "FAKE_SPEC=" + root + "/spec"}
			return cmd
		}
	})
}
