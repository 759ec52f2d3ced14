//go:build integration && linux

package main

import (
	"os"
	"os/exec"
	"testing"

	"devctl/internal/testbed"
)

// These tests run other people's programs for real; .ci/install has them all. They never skip.

// TestIntegrationReal compares devctl with software drivers, wgpu and torch, and runs it in real shells and a terminal.
func TestIntegrationReal(t *testing.T) {
	runScripts(t, "real", "REAL_PYTHON="+os.Getenv("REAL_PYTHON"), "JAX_PYTHON="+os.Getenv("JAX_PYTHON"), "FAKES="+needFakes(t), "LC_ALL=C.UTF-8", "HOME="+t.TempDir())
}

func TestIntegrationClusters(t *testing.T) { runScripts(t, "clusters", "HOME="+t.TempDir()) }

// TestIntegrationRelease installs what "make snapshot" has built.
func TestIntegrationRelease(t *testing.T) {
	goEnv := func(name string) string {
		out, _ := exec.Command("go", "env", name).Output()
		return name + "=" + string(out[:len(out)-1])
	}
	runScripts(t, "release", "REPO="+testbed.Repository("."), goEnv("GOMODCACHE"), goEnv("GOCACHE"), goEnv("GOFLAGS"), "HOME="+t.TempDir())
}
