//go:build conformance

package conformance

import (
	"bytes"
	"cmp"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"devctl/internal/device"
	"devctl/internal/testbed"
)

var program, shared = "", os.Getenv("SHARED")

func TestMain(m *testing.M) {
	bin, err := os.MkdirTemp("", "devctl-conformance")
	if err == nil {
		program, err = testbed.BuildProgram(bin)
	}
	if err != nil {
		log.Fatal(err)
	}
	m.Run()
	_ = os.RemoveAll(bin)
}

func list(t *testing.T, root string, env map[string]string) (inv device.Inventory) {
	t.Helper()
	cmd := exec.Command(program, "list", "-o", "json", "--root", root)
	cmd.Env = []string{}
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	out, err := cmd.Output()
	if err := cmp.Or(err, json.Unmarshal(out, &inv)); err != nil {
		t.Fatal(err)
	}
	return inv
}

func rows[T any](t *testing.T, name string) (all []T) {
	text, err := os.ReadFile(filepath.Join(shared, "cases", name))
	for line := range bytes.Lines(text) {
		var row T
		err = cmp.Or(err, json.Unmarshal(line, &row))
		all = append(all, row)
	}
	if err != nil || len(all) == 0 {
		t.Fatalf("%s: %d rows, %v", name, len(all), err)
	}
	return all
}

// label is what a capture's description says of one GPU; nil where the root does not say.
type label struct {
	PCI        string  `json:"pci"`
	Path       string  `json:"path"`
	Vendor     *string `json:"vendor"`
	VendorID   *string `json:"vendor_id"`
	DeviceID   *string `json:"device_id"`
	Kind       *string `json:"kind"`
	Driver     *string `json:"driver"`
	Arch       *string `json:"arch"`
	VRAM       *uint64 `json:"vram_bytes"`
	Partitions int     `json:"partitions"`
	Unbound    bool    `json:"unbound"`
}

func (l label) compare(t *testing.T, d *device.Device) {
	for _, c := range []struct {
		want *string
		got  string
	}{
		{l.Vendor, string(d.Vendor)},
		{l.VendorID, d.VendorID.String()},
		{l.DeviceID, d.DeviceID.String()},
		{l.Kind, string(d.Kind)},
		{l.Driver, d.Driver},
		{l.Arch, d.Arch},
	} {
		if c.want != nil && *c.want != c.got {
			t.Errorf("%s: got %q, want %q", d.ID, c.got, *c.want)
		}
	}
	vram := d.Memory.Total
	if d.Memory.Unified {
		vram = d.Memory.Dedicated
	}
	if l.VRAM != nil && !reflect.DeepEqual(vram, l.VRAM) {
		t.Errorf("%s: memory is %+v, want %d", d.ID, d.Memory, *l.VRAM)
	}
	if len(d.Partitions) != l.Partitions || d.Unbound != l.Unbound {
		t.Errorf("%s: %d partitions, unbound %v", d.ID, len(d.Partitions), d.Unbound)
	}
}

var withAccelerator = []string{"desktop-coral", "laptop-krackan", "laptop-lunarlake", "sbc-rpi5-hailo"}

func TestCaptures(t *testing.T) {
	archives, _ := filepath.Glob(filepath.Join(shared, "machines", "*.tar.gz"))
	if len(archives) == 0 {
		t.Fatalf("no captures in %q", shared)
	}
	for _, archive := range archives {
		base := strings.TrimSuffix(archive, ".tar.gz")
		t.Run(filepath.Base(base), func(t *testing.T) {
			var labels struct {
				GPUs []label `json:"gpus"`
			}
			root := t.TempDir()
			text, err := os.ReadFile(base + ".json")
			unpack := exec.Command("tar", "xzf", archive, "-C", root)
			if err := cmp.Or(err, json.Unmarshal(text, &labels), unpack.Run()); err != nil {
				t.Fatal(err)
			}
			inv := list(t, root, nil)
			runEachCommand(t, root, &inv)
			accelerators := inv.Select(func(d *device.Device) bool { return d.Kind == device.Accelerator })
			if want := slices.Contains(withAccelerator, filepath.Base(base)); want != (len(accelerators) == 1) {
				t.Errorf("%d accelerators", len(accelerators))
			}
			inv.Devices = slices.DeleteFunc(inv.Devices, func(d device.Device) bool { return d.Kind == device.Accelerator })
			if len(inv.Devices) != len(labels.GPUs)+1 {
				t.Errorf("%d devices beside the CPU, want %d", len(inv.Devices)-1, len(labels.GPUs))
			}
			unbound := map[device.ID]bool{}
			for _, l := range labels.GPUs {
				d := inv.Find(func(d *device.Device) bool {
					if l.PCI != "" {
						return d.PCI.String() == l.PCI
					}
					return l.Path != "" && strings.HasSuffix(d.Path, l.Path)
				})
				if d == nil {
					t.Fatalf("%s%s is missing", l.PCI, l.Path)
				}
				l.compare(t, d)
				unbound[d.ID] = l.Unbound
			}
			for _, f := range inv.Findings {
				expected := f.Code == "no-driver" && unbound[f.Device]
				if f.Severity != device.Info && !expected {
					t.Errorf("the files do not support %+v", f)
				}
			}
		})
	}
	t.Logf("%d captures", len(archives))
}

// runEachCommand passes a capture's names through parse and convert, and asks for its best device.
func runEachCommand(t *testing.T, root string, inv *device.Inventory) {
	run := func(args ...string) string {
		cmd := exec.Command(program, append(args, "--root", root)...)
		cmd.Env = []string{"DEVCTL_LOCK_DIR=" + t.TempDir()}
		out, err := cmd.Output()
		if err != nil {
			t.Errorf("%q: %v", args, err)
		}
		return strings.TrimSpace(string(out))
	}
	if table := run("list"); !strings.Contains(table, "Cpu") {
		t.Errorf("the table lacks the CPU:\n%s", table)
	}
	if best := run("best", "--for", "id"); inv.ByID(device.ID(best)) == nil {
		t.Errorf("best gives %q", best)
	}
	for d := range inv.All() {
		for _, name := range []string{d.Names.DLPack.String(), d.Names.Wgpu.String()} {
			if name == "" {
				continue
			}
			if parsed := run("parse", "-o", "jsonl", name); !strings.Contains(parsed, `"canonical":"`+name+`"`) {
				t.Errorf("%s is parsed as %s", name, parsed)
			}
			if id := run("convert", "--to", "id", name); id != string(d.ID) {
				t.Errorf("%s is %s, want %s", name, id, d.ID)
			}
		}
	}
	if got := run("convert", "--to", "torch", "(2, 0)", "(10, 0)", "--resolve=never"); got != "cuda:0\ncuda:0" {
		t.Errorf("codes 2 and 10 are %q", got)
	}
}

func TestTorch(t *testing.T) {
	type row struct {
		Input string `json:"input"`
		OK    bool   `json:"ok"`
		Wraps bool   `json:"wraps"`
		Type  string `json:"type"`
		Index *int   `json:"index"`
		Str   string `json:"str"`
	}
	all := rows[row](t, "torch.jsonl")
	for _, want := range all {
		cmd := exec.Command(program, "parse", "--from", "torch", "--strict", "-o", "jsonl", "--", want.Input)
		if strings.Contains(want.Input, "\x00") { // which no argument can hold
			cmd.Args, cmd.Stdin = cmd.Args[:len(cmd.Args)-1], strings.NewReader(want.Input)
		}
		out, _ := cmd.Output()
		var got struct {
			Type      string `json:"type"`
			Index     *int   `json:"index"`
			Canonical string `json:"canonical"`
		}
		if !want.OK || want.Wraps {
			if cmd.ProcessState.ExitCode() != 1 {
				t.Errorf("%q was not refused", want.Input)
			}
			continue
		}
		err := json.Unmarshal(out, &got)
		sameIndex := reflect.DeepEqual(got.Index, want.Index)
		if err != nil || got.Type != want.Type || got.Canonical != want.Str || !sameIndex {
			t.Errorf("%q: got %s", want.Input, out)
		}
	}
	t.Logf("%d names", len(all))
}

func TestMasks(t *testing.T) {
	type row struct {
		Runtime string              `json:"runtime"`
		GPUs    []map[string]string `json:"gpus"`
		Env     map[string]string   `json:"env"`
		Visible []int               `json:"visible"`
		Basis   map[string]string   `json:"basis"`
	}
	checked := map[string]int{}
	for _, c := range rows[row](t, "masks.jsonl") {
		if c.Basis["kind"] == "unverified" {
			continue
		}
		var spec []string
		for _, g := range c.GPUs {
			unique, _ := strconv.ParseUint(strings.TrimPrefix(g["uuid"], "GPU-"), 16, 64)
			spec = append(spec, map[string]string{
				"cuda":       "h100 uuid=" + g["uuid"],
				"hip":        fmt.Sprint("mi210 unique=", unique),
				"level-zero": "b580",
			}[c.Runtime])
		}
		inv := list(t, testbed.Root(t, spec...), c.Env)
		runtime := device.Runtime(strings.ReplaceAll(c.Runtime, "-", "_"))
		for i, d := range inv.Devices[:len(c.GPUs)] {
			if got := *cmp.Or(d.Runtimes[runtime].Index, new(-1)); got != slices.Index(c.Visible, i) {
				t.Errorf("%s under %q: GPU %d is number %d, want the order %v", c.Runtime, c.Env, i, got, c.Visible)
			}
		}
		checked[c.Runtime]++
	}
	t.Logf("masks: %v", checked)
}
