package cdi

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"devctl/internal/device"
	"devctl/internal/testbed/literal"
)

// machine has two NVIDIA cards, the second with one MIG slice, and a Radeon.
func machine() *device.Inventory {
	radeon := literal.AMD(1, literal.Node("/dev/dri/renderD129", ""))
	inv := literal.Machine(nil, literal.NVIDIA(), literal.NVIDIA(), radeon)
	inv.Devices[0].Minor, inv.Devices[1].Minor = new(1), new(0)
	inv.Devices[1].Partitions = []device.Device{
		{Vendor: device.NVIDIA, Kind: device.Discrete, Partition: device.MIGSlice, UUID: "MIG-50"},
	}
	return inv
}

// specOf writes JSON. Each entry is a label and the paths of its nodes under /dev.
func specOf(vendor device.Vendor, entries ...string) string {
	var devices []string
	for _, entry := range entries {
		label, paths, _ := strings.Cut(entry, " ")
		nodes := `{"path":"/dev/` + strings.ReplaceAll(paths, " ", `"},{"path":"/dev/`) + `"}`
		devices = append(devices, fmt.Sprintf("{\n\t\"name\":%q,\"containerEdits\":{\"deviceNodes\":[%s]}}", label, nodes))
	}
	return fmt.Sprintf(`{"kind":%q,"devices":[%s]}`, device.CDIKind(vendor), strings.Join(devices, ","))
}

// labelled gives, for each GPU, its labels or else the outcome of reading its vendor's spec.
func labelled(files map[string]string) string {
	root := fstest.MapFS{}
	for name, text := range files {
		root[name] = &fstest.MapFile{Data: []byte(text)}
	}
	inv := machine()
	readAll(root).Label(inv)
	var words []string
	for _, d := range inv.Select(func(d *device.Device) bool { return d.Kind.IsGPU() }) {
		word := strings.ReplaceAll(strings.Join(d.Labels.CDI, "+"), device.CDIKind(d.Vendor)+"=", "")
		if word == "" {
			word = string(d.Labels.CDISpec)
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestANameMeansTheDeviceWhoseNodesItOpens(t *testing.T) {
	type files = map[string]string
	nvidia := func(entries ...string) string { return specOf(device.NVIDIA, entries...) }
	first, second := nvidia("0 nvidia1"), nvidia("0 nvidia0")
	const unreadable = "unreadable unreadable unreadable unreadable"
	const slice = " nvidia0 nvidia-caps/nvidia-cap12"
	for title, c := range map[string]struct {
		files files
		want  string
	}{
		"no spec":         {nil, "none none none none"},
		"minors":          {files{"etc/cdi/a.json": nvidia("0 nvidia1 dri/renderD129", "all nvidia1")}, "0 read read none"},
		"an old UUID":     {files{"etc/cdi/a.json": nvidia("GPU-10 nvidia1", "GPU-99 nvidia0")}, "GPU-10 read read none"},
		"several GPUs":    {files{"etc/cdi/a.json": nvidia("pair nvidia0 nvidia1")}, "read read read none"},
		"a slice":         {files{"etc/cdi/a.json": nvidia("1:0"+slice, "MIG-50"+slice)}, "read read 1:0+MIG-50 none"},
		"a render node":   {files{"run/cdi/a.yaml": specOf(device.AMD, "3 kfd dri/renderD129")}, "none none none 3"},
		"another ending":  {files{"etc/cdi/a.yaml.old": nvidia("0 nvidia1")}, "none none none none"},
		"a damaged file":  {files{"etc/cdi/a.json": `{"kind":`}, unreadable},
		"too large":       {files{"etc/cdi/a.json": strings.Repeat(" ", maxFileSize+1)}, unreadable},
		"a name twice":    {files{"etc/cdi/a.json": first, "etc/cdi/b.json": second}, "read read read none"},
		"the later place": {files{"etc/cdi/a.json": first, "var/run/cdi/a.json": second}, "read 0 read none"},
	} {
		if got := labelled(c.files); got != c.want {
			t.Errorf("%s: got %q, want %q", title, got, c.want)
		}
	}
}

func FuzzSpec(f *testing.F) {
	f.Add(specOf(device.NVIDIA, "0 nvidia1", "MIG-50 nvidia0 nvidia-caps/nvidia-cap1"))
	f.Add("kind: amd.com/gpu\ndevices:\n- &a {name: 0, containerEdits: {deviceNodes: [{hostPath: /dev/dri/renderD129}]}}\n- *a\n")
	f.Fuzz(func(t *testing.T, text string) {
		inv, seen := machine(), map[string]bool{}
		readAll(fstest.MapFS{"etc/cdi/a.yaml": {Data: []byte(text)}}).Label(inv)
		for d := range inv.All() {
			for _, name := range d.Labels.CDI {
				if seen[name] || !strings.HasPrefix(name, device.CDIKind(d.Vendor)+"=") {
					t.Fatalf("%q is given twice, or to another vendor's GPU", name)
				}
				seen[name] = true
			}
		}
	})
}
