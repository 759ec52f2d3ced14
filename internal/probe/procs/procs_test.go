//go:build unix

package procs

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"devctl/internal/device"
)

func TestJobs(t *testing.T) {
	id := strings.Repeat("0123456789abcdef", 4)
	const pod = "0a1b2c3d-1111-2222-3333-444455556666"
	for cgroups, want := range map[string]string{
		"12:devices:/slurm/uid_1000/job_42/step_0\n0::/":                                                                 "slurm:42",
		"0::/system.slice/slurmstepd.scope/job_43/step_batch/user/task_0":                                                "slurm:43",
		"0::/system.slice/n1_slurmstepd.scope/sEKNKTV3WPV500/step_0/user/task_0":                                         "slurm:sEKNKTV3WPV500",
		"0::/system.slice/slurmstepd.scope/system":                                                                       "",
		"0::/system.slice/docker-" + id + ".scope":                                                                       "container:0123456789ab",
		"3:cpu:/docker/" + id:                                                                                            "container:0123456789ab",
		"0::/user.slice/user@1000.service/libpod-" + id + ".scope/container":                                             "container:0123456789ab",
		"4:memory:/kubepods/burstable/pod" + pod + "/" + id:                                                              "pod:" + pod,
		"0::/kubepods.slice/kubepods-pod" + strings.ReplaceAll(pod, "-", "_") + ".slice/cri-containerd-" + id + ".scope": "pod:" + pod,
		"0::/user.slice/job_7/session-2.scope":                                                                           "",
		"0::/":                                                                                                           "",
	} {
		if got := jobOf(cgroups); got != want {
			t.Errorf("%q: got %q, want %q", cgroups, got, want)
		}
	}
}

func TestEachDriversMemory(t *testing.T) {
	card, builtIn := &device.Device{Kind: device.Discrete}, &device.Device{Kind: device.Integrated}
	for title, c := range map[string]struct {
		fdinfo string
		on     *device.Device
		want   uint64
	}{
		"amdgpu":             {"drm-memory-vram:\t2048 KiB\ndrm-memory-gtt: \t8 MiB", card, 2 << 20},
		"amdgpu, both keys":  {"drm-resident-vram:\t3 MiB\ndrm-memory-vram:\t3072 KiB\ndrm-total-vram:\t9 MiB", card, 3 << 20},
		"an APU":             {"drm-memory-vram:\t2 MiB\ndrm-memory-gtt:\t8 MiB", builtIn, 10 << 20},
		"i915":               {"drm-total-system0:\t4 MiB\ndrm-total-local0:\t5 MiB\ndrm-resident-local0:\t4096", card, 4096},
		"xe":                 {"drm-total-cycles-rcs:\t999\ndrm-total-gtt:\t1 MiB", builtIn, 1 << 20},
		"panfrost":           {"drm-total-memory:\t290 MiB\ndrm-resident-memory:\t36 MiB", builtIn, 36 << 20},
		"a number too large": {"drm-total-vram:\t18446744073709551615 MiB", card, 0},
	} {
		if got := parseFdinfo(c.fdinfo).bytesOn(c.on); got != c.want {
			t.Errorf("%s: got %d, want %d", title, got, c.want)
		}
	}
}

// root writes files, of which those that start with /dev/ are links.
func root(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if strings.HasPrefix(content, "/dev/") {
			err = errors.Join(err, os.Symlink(content, path))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(content), 0o644))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestOnlyRealUseIsListedAndEachClientOnce(t *testing.T) {
	const node, game = "/dev/dri/renderD128", "drm-client-id:\t7\ndrm-memory-vram:\t1 MiB\ndrm-engine-gfx:\t5 ns"
	dir := root(t, map[string]string{
		// logind and a child hold copies of the game's descriptor, which it has twice.
		"proc/5/fd/3": node, "proc/5/fdinfo/3": game, "proc/5/comm": "systemd-logind",
		"proc/10/fd/3": node, "proc/10/fdinfo/3": game, "proc/10/fd/4": node, "proc/10/fdinfo/4": game,
		"proc/11/fd/3": node, "proc/11/fdinfo/3": game,
		// A ROCm program that runs on another GPU has opened this one too.
		"proc/20/fd/2": "/dev/kfd", "proc/20/fd/3": node, "proc/20/fdinfo/3": "drm-client-id:\t8\ndrm-memory-vram:\t12 KiB",
		"sys/class/kfd/kfd/proc/20/vram_111": "0", "sys/class/kfd/kfd/proc/20/vram_222": "4096",
		// Another has only a queue so far.
		"sys/class/kfd/kfd/proc/30/queues/0/gpuid": "111", "sys/class/kfd/kfd/topology/nodes/1/gpu_id": "111",
	})
	radeon := &device.Device{ID: "radeon", Kind: device.Discrete, KFDNode: new(1), Nodes: device.Nodes{{Path: node}}}
	summary := func(walk bool) (text string) {
		radeon.Usage = device.Usage{}
		Complete(Options{Root: dir, Everything: walk}, []*device.Device{radeon})
		usage := radeon.Usage
		for _, p := range usage.Processes {
			text += fmt.Sprint(p.PID, " ", p.Role, " ", *cmp.Or(p.Bytes, new(uint64(0))), ", ")
		}
		return text + string(usage.Seen)
	}
	if got := summary(true); got != "10 graphics 1048576, 30 compute 0, all" {
		t.Errorf("with a walk: %s", got)
	}
	radeon.Memory = device.Memory{Total: new(uint64(8 << 30)), Free: new(uint64(8<<30 - 100<<20))}
	if got := summary(false); got != "30 compute 0, compute" {
		t.Errorf("where too little memory is in use for a job to be missing: %s", got)
	}
}

func TestAPartitionHasItsOwnClients(t *testing.T) {
	const client = "drm-pdev:\t0000:0a:00.0\ndrm-client-id:\t7\ndrm-engine-gfx:\t5 ns"
	dir := root(t, map[string]string{"proc/10/fd/3": "/dev/dri/renderD129", "proc/10/fdinfo/3": client})
	address, _ := device.ParsePCIAddr("0000:0a:00.0")
	card := &device.Device{ID: "0000:0a:00.0", PCI: address, Nodes: device.Nodes{{Path: "/dev/dri/renderD128"}}}
	second := &device.Device{ID: card.ID.Part("1"), Nodes: device.Nodes{{Path: "/dev/dri/renderD129"}}}
	Complete(Options{Root: dir, Everything: true}, []*device.Device{card, second})
	if len(card.Usage.Processes) != 0 || len(second.Usage.Processes) != 1 {
		t.Errorf("got %+v and %+v", card.Usage, second.Usage)
	}
}

func TestAProgramsArgumentsStayOut(t *testing.T) {
	for want, files := range map[string][2]string{
		"python3":                {"python3", "python3\x00--key=secret"},
		"nvidia-cuda-mps-server": {"nvidia-cuda-mps", "/usr/bin/nvidia-cuda-mps-server\x00-d"},
		"a-rewritten-long-title": {"a-rewritten-lon", "a-rewritten-long-title --key=/a/secret"},
		"train":                  {"train --key=sec", "train --key=secret"},
	} {
		dir := root(t, map[string]string{"proc/1/comm": files[0], "proc/1/cmdline": files[1]})
		if got := Describe(dir, 1).Command; got != want {
			t.Errorf("%q is shown as %q", files, got)
		}
	}
}

func TestAnInterpretersScriptIsShownAndNoOtherArgument(t *testing.T) {
	for _, c := range []struct{ comm, args, want string }{
		{"python3", "python3 /home/secret/train.py --key secret", "python3 train.py"},
		{"pt_main_thread", "/opt/bin/python3.12 -u -W secret -Xsecret -BX secret train.py", "python3.12 train.py"},
		{"python", "python -m torch.distributed.run secret", "python torch.distributed.run"},
		{"python3.13t", "python3.13t -Oumvllm secret", "python3.13t vllm"},
		{"python", "python -- train.py", "python train.py"},
		{"vllm", "/v/bin/python /v/bin/vllm serve secret", "vllm "},
		{"accelerate-laun", "python3 /v/bin/accelerate-launch secret", "accelerate-launch "},
		{"python", "python package/", "python package"},
		{"julia", "julia fit.jl secret", "julia fit.jl"},
		{"python", "python -uc secret", "python "},
		{"python", "python -csecret-m secret", "python "},
		{"python", "python - secret", "python "},
		{"python", "python --check-hash-based-pycs secret a.py", "python "},
		{"python", "python -m", "python "},
		{"bash", "bash -c secret", "bash "},
		{"node", "node --title secret a.js", "node "},
		{"python-tool", "python-tool secret", "python-tool "},
		{"llama-server", "llama-server secret", "llama-server "},
	} {
		if command, script := program(c.comm, strings.Fields(c.args)); command+" "+script != c.want {
			t.Errorf("%s: got %q and %q, want %q", c.args, command, script, c.want)
		}
	}
}

func TestABlankInAnInterpretersPathIsNoArgument(t *testing.T) {
	if command, script := program("python", []string{"/my env/python", "train.py"}); command != "python" || script != "train.py" {
		t.Errorf("got %q and %q", command, script)
	}
}

func TestHowLongAProcessHasRun(t *testing.T) {
	const stat = "7 (a) b) S 1 7 7 0 -1 4194304 1 0 0 0 2 3 0 0 20 0 1 0 40000 100 10"
	for uptime, want := range map[string]int{"1000.52 77.00": 600, "12.00 3.00": -1, "": -1} {
		dir := root(t, map[string]string{"proc/7/stat": stat, "proc/uptime": uptime})
		if got := *cmp.Or(Describe(dir, 7).Seconds, new(-1)); got != want {
			t.Errorf("up for %q: got %d, want %d", uptime, got, want)
		}
	}
}

func TestTheHostsPIDsAreNotLookedUpInAContainer(t *testing.T) {
	const node = "/dev/dri/renderD128"
	container := finder{inContainer: true, root: root(t, map[string]string{
		"proc/10/comm": "stranger", "proc/10/status": "Name:\tstranger\nUid:\t7",
		"proc/10/fd/3": node, "proc/10/fdinfo/3": "drm-client-id:\t7\ndrm-engine-compute:\t5 ns",
		"sys/class/kfd/kfd/proc/10/vram_111": "4096", "sys/class/kfd/kfd/topology/nodes/1/gpu_id": "111",
	})}
	for version, want := range map[string]string{
		"": "", "470.256.02": "", "535.98": "", "535.104.05": "", "535.113.01": "stranger", "1000.08": "stranger",
	} {
		for _, role := range []device.ProcessRole{device.RoleCompute, device.RoleGraphics} {
			gpu := &device.Device{Vendor: device.NVIDIA, DriverVersion: version}
			gpu.Usage.Processes = []device.Process{{PID: 10, Role: role, Command: "stranger"}}
			container.complete([]*device.Device{gpu}, false)
			if p := gpu.Usage.Processes[0]; p.Command != want || (p.User == "") != (want == "") {
				t.Errorf("driver %q, %s: got %+v", version, role, p)
			}
		}
	}

	// KFD's 10 is the host's, and the 10 that has the node open is this container's.
	radeon := &device.Device{KFDNode: new(1), Nodes: device.Nodes{{Path: node}}}
	container.complete([]*device.Device{radeon}, true)
	if p := radeon.Usage.Processes; len(p) != 2 || p[0].Command != "" || p[1].Command != "stranger" {
		t.Errorf("got %+v", p)
	}
}

func FuzzCommandLine(f *testing.F) {
	f.Add("python\x00-uW\x00x\x00-m\x00a")
	f.Fuzz(func(t *testing.T, line string) {
		if script := Script(strings.Split(line, "\x00")); !strings.Contains(line, script) || strings.Contains(script, "\x00") {
			t.Errorf("script %q from %q", script, line)
		}
	})
}

func FuzzFdinfoAndCgroup(f *testing.F) {
	f.Add("drm-pdev:\t0000:03:00.0\ndrm-total-vram:\t5 MiB\ndrm-engine-gfx: 1 ns\n0::/slurm/job_1/kubepods/pod")
	f.Fuzz(func(t *testing.T, text string) {
		if c := parseFdinfo(text); len(c.memory) > strings.Count(text, "\n")+1 {
			t.Errorf("%d regions from %q", len(c.memory), text)
		}
		if job := jobOf(text); len(job) > len(text)+len("container:") || strings.ContainsAny(job, "/\n") {
			t.Errorf("job %q from %q", job, text)
		}
	})
}
