//go:build unix

package testbed

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
)

// processes writes the programs on a card, which a mounted machine shows only if its host has a user:
//
//	rocm=PID:MiB,…         ROCm programs, in KFD's lists;
//	                       on the partition of the same place in the list, if it has them
//	draws=PID:MiB,…        graphics programs, with a descriptor of the render node
//	owners=PID:USER:PROGRAM[:SLURM JOB],…   who the processes are, also those that a fake library lists
//	slept                  it has been suspended before
func (t *tree) processes(c *card) {
	if c.has("slept") {
		t.file(c.dir+"/power/runtime_suspended_time", "5000")
	}
	if c.has("gfx") && c.line["kfd"] != "none" {
		t.rocmProcesses(c)
	}
	for _, p := range entriesOf(c.line["draws"]) {
		dir := "proc/" + p[0]
		fd := c.line["render"]
		t.dir(dir + "/fd")
		t.err = errors.Join(t.err, os.Symlink("/dev/dri/renderD"+fd, filepath.Join(t.root, dir, "fd", fd)))
		t.file(dir+"/fdinfo/"+fd,
			"pos:\t0\ndrm-pdev:\t%s\ndrm-client-id:\t%s\ndrm-resident-vram0:\t%s MiB\ndrm-engine-gfx:\t9 ns",
			c.line["pci"], p[0], p[1])
	}
	for _, p := range entriesOf(c.line["owners"]) {
		t.owner(p)
	}
}

func (t *tree) rocmProcesses(c *card) {
	const kfd = "sys/class/kfd/kfd/"
	parts := max(1, c.int("parts"))
	gpuID := func(part int) int { return 50000 + c.int("kfd") + part }
	t.dir(kfd + "proc")
	for part := range parts {
		t.file(fmt.Sprintf("%stopology/nodes/%d/gpu_id", kfd, c.int("kfd")+part), "%d", gpuID(part))
	}
	for i, p := range entriesOf(c.line["rocm"]) {
		mib, _ := strconv.Atoi(p[1])
		t.file(fmt.Sprintf("%sproc/%s/vram_%d", kfd, p[0], gpuID(i%parts)), "%d", mib<<20)
	}
}

// owner writes a process's directory, and its user into etc/passwd.
func (t *tree) owner(p []string) {
	dir, user, program := "proc/"+p[0], p[1], p[2]
	t.addUser(user)
	t.file(dir+"/status", "Name:\t%s\nUid:\t%d\t%[2]d\t%[2]d\t%[2]d", program, uidOf(user))
	t.file(dir+"/comm", "%s", program[:min(len(program), 15)])
	t.file(dir+"/cmdline", "/usr/bin/%s\x00--token=secret\x00", program)
	if len(p) > 3 {
		t.file(dir+"/cgroup", "0::/system.slice/slurmstepd.scope/job_%s/step_0/user/task_0", p[3])
	}
}
