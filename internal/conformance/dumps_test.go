//go:build conformance

package conformance

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"devctl/internal/device"
	"devctl/internal/testbed"
)

// fakes builds the fake drivers once, and returns their directory.
var fakes = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(filepath.Dir(program), "fakes")
	if out, err := exec.Command(testbed.Repository("internal/testbed/fakes/build"), "linux", dir).CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the fake drivers: %w\n%s", err, out)
	}
	return dir, nil
})

// onMachine runs devctl on a made-up machine, over the fake drivers.
func onMachine(t *testing.T, root string, args ...string) ([]byte, error) {
	t.Helper()
	return runOnMachine(t, root, append([]string{program}, args...)...)
}

func runOnMachine(t *testing.T, root string, command ...string) ([]byte, error) {
	t.Helper()
	libraries, err := fakes()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(testbed.Repository("scripts/on-machine"), append([]string{root}, command...)...)
	cmd.Env = []string{
		"LD_LIBRARY_PATH=" + libraries, "OCL_ICD_VENDORS=/nonexistent", "PATH=/usr/bin:/bin", "DEVCTL_LOCK_DIR=" + t.TempDir(),
	}
	return cmd.Output()
}

// checkVerdict holds check's answer to a label: the statuses that may be, between bars, and then the codes that must be.
func checkVerdict(t *testing.T, root, label string) {
	t.Helper()
	var report struct {
		Status   string           `json:"status"`
		Findings []device.Finding `json:"findings"`
	}
	out, _ := onMachine(t, root, "check", "-o", "json")
	if err := json.Unmarshal(out, &report); err != nil {
		t.Fatal(err)
	}
	expected := strings.Fields(label)
	agrees := slices.Contains(strings.Split(expected[0], "|"), report.Status)
	for _, code := range expected[1:] {
		agrees = agrees && slices.ContainsFunc(report.Findings, func(f device.Finding) bool { return string(f.Code) == code })
	}
	if !agrees {
		t.Errorf("check says %s, want %s", out, label)
	}
}

// Each dump is what a real machine's nvidia-smi has reported. The fake NVML gives the same answers.
func TestNVMLDumps(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(shared, "dumps/nvml/*.dump"))
	if len(paths) == 0 {
		t.Fatal("there is no dumps/nvml/*.dump in SHARED")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			dump := parseDump(string(text))
			root := testbed.Root(t, dump.spec(t)...)
			checkVerdict(t, root, dump.header["expect"])

			var inv device.Inventory
			out, err := onMachine(t, root, "list", "-o", "json")
			if err := cmp.Or(err, json.Unmarshal(out, &inv)); err != nil {
				t.Fatal(err)
			}
			dump.compare(t, &inv)
			dump.checkThatJobsShow(t)

			if dump.header["idle"] == "yes" {
				for _, args := range [][]string{{"best", "--", "echo", "ran"}, {"best", "--idle", "--", "echo", "ran"}} {
					if out, err := onMachine(t, root, args...); string(out) != "ran\n" {
						t.Errorf("%q does not start on an idle machine: %v", args, err)
					}
				}
			}
		})
	}
	t.Logf("%d dumps", len(paths))
}

func (d dump) compare(t *testing.T, inv *device.Inventory) {
	if cards := len(inv.Devices) - 1; cards != len(d.gpus) {
		t.Fatalf("%d cards, want %d", cards, len(d.gpus))
	}
	for i, want := range d.gpus {
		card := inv.Find(func(card *device.Device) bool { return card.PCI.String() == want["pci"] })
		if card == nil {
			t.Fatalf("%s is missing", want["pci"])
		}
		if kind := cmp.Or(want["kind"], "discrete"); string(card.Kind) != kind {
			t.Errorf("%s is %s, want %s", card.ID, card.Kind, kind)
		}
		d.compareDevice(t, card, want, d.processesOn(i, nil))
		wantSlices := d.slicesOf(i)
		if len(card.Partitions) != len(wantSlices) {
			t.Fatalf("%s has %d slices, want %d", card.ID, len(card.Partitions), len(wantSlices))
		}
		for j, slice := range wantSlices {
			d.compareDevice(t, &card.Partitions[j], slice, d.processesOn(i, slice))
		}
	}
}

func (d dump) compareDevice(t *testing.T, got *device.Device, want record, processes []record) {
	if name := strings.ReplaceAll(want["name"], "+", " "); want.has("name") && got.Name != strings.TrimPrefix(name, "NVIDIA ") {
		t.Errorf("%s is called %q, want %q", got.ID, got.Name, name)
	}
	facts := map[string]string{"load": text(got.Usage.Percent), "temp": text(got.Usage.Celsius)}
	if want.has("total") { // or else the machine's RAM, or CUDA's figure, stands in
		facts["total"], facts["free"] = mib(got.Memory.Total), mib(got.Memory.Free)
	}
	for key, fact := range facts {
		if fact != want.value(key) {
			t.Errorf("%s: %s is %q, want %q", got.ID, key, fact, want[key])
		}
	}

	var listed, wanted []string
	for _, p := range got.Usage.Processes {
		listed = append(listed, fmt.Sprint(p.PID, " ", mib(p.Bytes), " ", p.Computes()))
	}
	for _, p := range processes {
		if d.driver() >= firstWithProcesses {
			wanted = append(wanted, fmt.Sprint(p["pid"], " ", strings.TrimPrefix(p["used"], "0"), " ", computes(p)))
		}
	}
	slices.Sort(listed)
	slices.Sort(wanted)
	if !slices.Equal(listed, slices.Compact(wanted)) {
		t.Errorf("%s: the PIDs, their MiB and whether they are jobs are %q, want %q", got.ID, listed, wanted)
	}
}

// text is "" for what is unknown.
func text[T any](value *T) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(*value)
}

func mib(bytes *uint64) string {
	if bytes == nil {
		return ""
	}
	return fmt.Sprint(*bytes >> 20)
}

// computes tells a job from a desktop program and from MPS's server.
func computes(process record) bool {
	isDesktop := process["type"] == "G" || strings.Contains(process["type"], "G") && process.int("used") < 1024
	return !isDesktop && !strings.HasPrefix(process["name"], "nvidia-cuda-mps")
}

// checkThatJobsShow fails if a card with a job is listed as free, be it in a container that cannot see the job.
func (d dump) checkThatJobsShow(t *testing.T) {
	isJob := func(p record) bool {
		isIdleDaemon := (strings.Contains(p["name"], "ollama") || strings.Contains(p["name"], "gnome-remote")) && p.int("used") < 1024
		return computes(p) && !isIdleDaemon
	}
	if !slices.ContainsFunc(d.processes, isJob) {
		return
	}
	hidden := d
	hidden.processes = slices.DeleteFunc(slices.Clone(d.processes), computes)
	list := []string{program, "list", "--fields", "pci,status", "-o", "csv"}
	inContainer := append([]string{"unshare", "--pid", "--fork", "--mount-proc"}, list...)
	for _, view := range []struct {
		dump    dump
		command []string
	}{{d, list}, {hidden, inContainer}} {
		out, err := runOnMachine(t, testbed.Root(t, view.dump.spec(t)...), view.command...)
		if err != nil {
			t.Fatal(err)
		}
		for i, gpu := range d.gpus {
			if slices.ContainsFunc(d.processesOn(i, nil), isJob) && strings.Contains(string(out), gpu["pci"]+",free") {
				t.Errorf("%s has a job, and %s shows\n%s", gpu["pci"], view.command[0], out)
			}
		}
	}
}
