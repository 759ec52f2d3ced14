//go:build integration && linux

package kernel

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"devctl/internal/testbed"
)

// buildDir holds what is built once for all the guests.
var buildDir string

var buildDevctl = sync.OnceValues(func() (string, error) { return testbed.BuildProgram(buildDir) })

func TestMain(m *testing.M) {
	var err error
	buildDir, err = os.MkdirTemp("", "devctl-kernel")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	m.Run()
	_ = os.RemoveAll(buildDir)
}

// A system is Debian's kernel and busybox, as .ci/install unpacks them.
type system struct {
	root    string
	kernel  string
	modules string // the directory of the kernel's modules, relative to root
}

func findSystem(t *testing.T) system {
	t.Helper()
	if runtime.GOARCH != "amd64" {
		testbed.Lacking(t, "an x86-64 host, whose programs the guest can run")
	}
	root := os.Getenv("GUEST_SYSTEM")
	kernels, _ := filepath.Glob(filepath.Join(root, "boot", "vmlinuz-*"))
	if root == "" || len(kernels) != 1 {
		testbed.Lacking(t, "a kernel and busybox in $GUEST_SYSTEM: see .ci/install and .ci/env")
	}
	release := strings.TrimPrefix(filepath.Base(kernels[0]), "vmlinuz-")
	return system{root: root, kernel: kernels[0], modules: filepath.Join("lib", "modules", release)}
}

// initramfs packs the guest's only file system, and returns the archive's path.
func (s system) initramfs(t *testing.T, m machine) string {
	t.Helper()
	devctl, err := buildDevctl()
	must(t, err)

	// Each path in the guest, with the host's file that goes there.
	files := map[string]string{
		"init":        "testdata/init.sh",
		"bin/busybox": filepath.Join(s.root, "bin", "busybox"),
	}
	for _, name := range append(strings.Fields(m.programs), devctl) {
		program := needProgram(t, name)
		files["usr/local/bin/"+filepath.Base(name)] = program
		for _, library := range librariesOf(t, program) {
			files[library] = library
		}
	}
	for _, name := range s.moduleFiles(t, strings.Fields(m.modules+" "+m.spare)) {
		files[filepath.Join(s.modules, name)] = filepath.Join(s.root, s.modules, name)
	}

	tree := t.TempDir()
	for inGuest, onHost := range files {
		content, err := os.ReadFile(onHost)
		must(t, err)
		path := filepath.Join(tree, inGuest)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, content, 0o755))
	}
	archive := filepath.Join(t.TempDir(), "initramfs")
	// The guest's users need the files whatever the host's umask is.
	const script = `chmod -R a+rX . && find . | "$1" --quiet --create --format=newc --owner=0:0 >"$2"`
	pack := exec.Command("sh", "-c", script, "sh", needProgram(t, "cpio"), archive)
	pack.Dir = tree
	if out, err := pack.CombinedOutput(); err != nil {
		t.Fatalf("packing the initramfs: %v\n%s", err, out)
	}
	return archive
}

// moduleFiles returns the files that modprobe needs to load these modules.
func (s system) moduleFiles(t *testing.T, modules []string) []string {
	t.Helper()
	const index = "modules.dep" // a line for each module: its file, a colon, and every file that it depends on
	text, err := os.ReadFile(filepath.Join(s.root, s.modules, index))
	must(t, err)
	filesOf := map[string][]string{}
	for line := range strings.Lines(string(text)) {
		file, dependencies, _ := strings.Cut(line, ":")
		name, _, _ := strings.Cut(filepath.Base(file), ".")
		filesOf[strings.ReplaceAll(name, "-", "_")] = append(strings.Fields(dependencies), file)
	}
	files := []string{index}
	for _, module := range modules {
		if filesOf[module] == nil {
			t.Fatalf("the kernel has no module %s; names are spelled with underscores", module)
		}
		files = append(files, filesOf[module]...)
	}
	return files
}

// librariesOf returns the paths of a program's loader and shared libraries.
func librariesOf(t *testing.T, program string) (paths []string) {
	t.Helper()
	listing, _ := exec.Command(needProgram(t, "ldd"), program).Output() // it fails for a static program, which has none
	for word := range strings.FieldsSeq(string(listing)) {
		if filepath.IsAbs(word) {
			paths = append(paths, word)
		}
	}
	return paths
}
