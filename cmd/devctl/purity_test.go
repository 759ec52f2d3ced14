//go:build linux

package main

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"devctl/internal/notation"
	"devctl/internal/testbed"
)

// nameForms are names of every notation, and some that are bad or that only a machine gives a meaning.
var nameForms = strings.Split(`cuda:N|cuda|hip:N|xpu:N|mps|cpu|meta|(2, N)|(10, N)|14:N|13:0|7:N|4:N|99:N|`+
	`DiscreteGpu(N)|IntegratedGpu(N)|VirtualGpu(N)|BestAvailable|Cpu|CUDAN|ROCmN|VulkanN|MTL0|/GPU:N|`+
	`/physical_device:GPU:N|CudaDevice(id=N)|GpuDevice(id=N, process_index=0)|nvml:N|amd-smi:N|vulkan:N|opencl:N|`+
	`0000:0N:00.0|GPU-a0N|/dev/dri/cardN|/dev/nvidiaN|nvidia.com/gpu=N|amd|N|0,N|cuda:0,hip:N|cdua:N|3d00000.gpu|`, "|")

func randomNames(r *rand.Rand) string {
	var names strings.Builder
	for range 40 {
		names.WriteString(strings.ReplaceAll(nameForms[r.IntN(len(nameForms))], "N", fmt.Sprint(r.IntN(3))) + "\n")
	}
	return names.String()
}

func randomCommand(r *rand.Rand) []string {
	to := notation.Names()[r.IntN(3)]
	if r.IntN(3) == 0 {
		to = notation.Names()[r.IntN(len(notation.All))]
	}
	commands := [][]string{{"convert", "--to", to}, {"convert", "--to", to}, {"convert"}, {"parse"}}
	args := append(commands[r.IntN(len(commands))], "-k", "-o", []string{"table", "csv", "json"}[r.IntN(3)])
	if r.IntN(3) == 0 {
		args = append(args, "--vendor", []string{"nvidia", "amd", "intel", "apple"}[r.IntN(4)])
	}
	return args
}

// projectWithROCmTorch returns a directory with a .venv, which decides whose cuda:N is unless told not to.
func projectWithROCmTorch(t *testing.T) string {
	dir := t.TempDir()
	for path, text := range map[string]string{
		".venv/pyvenv.cfg": "include-system-site-packages = false\nversion = 3.12.0\n",
		".venv/bin/python": "",
		".venv/lib/python3.12/site-packages/torch/__init__.py": "",
		".venv/lib/python3.12/site-packages/torch/version.py":  "__version__ = '2.8.0+rocm6.4'\ncuda = None\nhip = '6.4.1'\n",
	} {
		path = filepath.Join(dir, path)
		_ = os.MkdirAll(filepath.Dir(path), 0o755)
		if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// watchOpens returns a function that reports whether anything under the directories has been opened since.
func watchOpens(t *testing.T, dirs ...string) (wasOpened func() bool) {
	watcher, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Close(watcher) })
	for _, dir := range dirs {
		err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				_, err = unix.InotifyAddWatch(watcher, path, unix.IN_OPEN)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	wasOpened = func() (opened bool) {
		for events := make([]byte, 1<<16); ; opened = true {
			if n, _ := unix.Read(watcher, events); n <= 0 {
				return opened
			}
		}
	}
	wasOpened() // by the walk itself
	return wasOpened
}

func outcome(cmd *exec.Cmd, input string) string {
	var stdout, stderr strings.Builder
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	err := cmd.Run()
	return fmt.Sprintf("%s\nstderr:\n%s\nstatus: %v", &stdout, &stderr, err)
}

func TestResolveNeverDependsOnlyOnArgumentsAndInput(t *testing.T) {
	fakes, project := needFakes(t), projectWithROCmTorch(t)
	r := rand.New(rand.NewPCG(*machineSeed, 3))
	variables := append([]string{"DEVCTL_VENDOR=amd", "DEVCTL_VENDOR=nvidia", "VIRTUAL_ENV=" + project + "/.venv"}, maskChoices...)
	for range *machineCount {
		spec := randomSpec(r)
		root := testbed.Root(t, spec...)
		wasOpened := watchOpens(t, root+"/sys", root+"/proc", project+"/.venv")
		env := []string{"PATH=/usr/bin:/bin", "LD_LIBRARY_PATH=" + fakes, variables[r.IntN(3)], variables[r.IntN(len(variables))]}
		onMachine := func(args ...string) *exec.Cmd {
			cmd := exec.Command(testbed.Repository("scripts/on-machine"), root, program)
			cmd.Args, cmd.Env, cmd.Dir = append(cmd.Args, args...), env, project
			return cmd
		}
		for range 3 {
			args, names := append(randomCommand(r), "--resolve=never"), randomNames(r)
			bare := exec.Command(program, args...)
			bare.Env = []string{}
			if got, want := outcome(onMachine(args...), names), outcome(bare, names); got != want {
				t.Fatalf("%q on %q under %q gives\n%s\nbut elsewhere\n%s", args, spec, env, got, want)
			}
			if wasOpened() {
				t.Fatalf("%q on %q opens a file of the machine for one of\n%s", args, spec, names)
			}
		}
		if outcome(onMachine("convert", "--to", "dlpack"), "cuda:0"); !wasOpened() {
			t.Fatal("no file is seen to be opened even without --resolve=never, so this test shows nothing")
		}
	}
}
