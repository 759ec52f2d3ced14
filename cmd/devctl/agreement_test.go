//go:build linux

package main

import (
	"encoding/csv"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"devctl/internal/device"
	"devctl/internal/notation"
	"devctl/internal/render"
	"devctl/internal/testbed"
)

// For a longer search: go test ./cmd/devctl -run CommandsAgree -machines 500 -seed 7.
var (
	machineCount = flag.Int("machines", 20, "how many random machines the commands must agree on")
	machineSeed  = flag.Uint64("seed", 10, "the seed of those machines")
)

const migSlice = "mig name=NVIDIA+H100+80GB+HBM3+MIG+1g.10gb mem=9728"

type cardLine struct{ spec, vulkan string }

// cardLines are the GPUs that random machines are made of, healthy and not, with their Vulkan drivers.
var cardLines = []cardLine{
	{"h100", "nvidia"}, {"h100 copies=2", "nvidia"}, {"rtx3090", "nvidia"}, {"rtx4090 free=900", "nvidia"},
	{"h100 ecc=2", "nvidia"}, {"h100 nvmlDeviceGetMemoryInfo=3", "nvidia"}, {"rtx3090 driver=nouveau unlisted=1", "nvk"},
	{"h100\n" + migSlice, ""}, {"h100\n" + migSlice + "\n" + migSlice, "nvidia"}, {"h100 mig=1", ""},
	{"h100 nvmlDeviceGetHandleByIndex_v2=15", ""}, {"h100 fallen=1", ""}, {"h100 not_passed=1", ""},
	{"rtx3090 driver=vfio-pci", ""}, {"mi210 not_passed=1", ""}, {"mi210 kfd=none", ""},
	{"rx7900", "radv"}, {"rx7900 copies=2", "radv"}, {"rx7900 fallen=1", ""}, {"780m", "radv"},
	{"mi210 unique=%d", ""}, {"mi300x parts=3 unique=%d", ""},
	{"b580", "anv"}, {"b580 id=8086:56a0 family=1", "anv"}, {"b580 id=8086:0bd5 family=2 tiles=2", ""},
	{"b580 zesMemoryGetState=0x70000001", "anv"},
	{"gpu id=1ed5:0100 driver=mtgpu name=MTT mem=4096", "mt"}, {"bmc", ""},
}

var maskChoices = []string{
	"CUDA_VISIBLE_DEVICES=1", "CUDA_VISIBLE_DEVICES=1,0", "CUDA_VISIBLE_DEVICES=GPU-a01", "CUDA_DEVICE_ORDER=PCI_BUS_ID",
	"HIP_VISIBLE_DEVICES=1", "ROCR_VISIBLE_DEVICES=1,0", "ZE_AFFINITY_MASK=0", "ZE_AFFINITY_MASK=1", "DISPLAY=:0",
	"CUDA_VISIBLE_DEVICES=0", "CUDA_VISIBLE_DEVICES=", "CUDA_VISIBLE_DEVICES=MIG-50000000-aaaa-bbbb-cccc-ddddeeeeffff",
}

// madeUp is a machine with fake drivers, and the inventory that was saved from it.
type madeUp struct {
	*testing.T
	root, saved string
	env         []string
	random      *rand.Rand
}

func randomSpec(r *rand.Rand) (lines []string) {
	var adapters []string
	count, choices := 0, cardLines
	if r.IntN(3) == 0 { // a server of one model, on which the most is derived instead of asked
		choices = slices.DeleteFunc(slices.Clone(choices), func(c cardLine) bool { return !strings.HasPrefix(c.spec, "h100") })
	}
	for range 1 + r.IntN(3) {
		card := choices[r.IntN(len(choices))]
		lines = append(lines, strings.ReplaceAll(card.spec, "%d", fmt.Sprint(count+1)))
		for range 1 + strings.Count(card.spec, "copies=2") {
			if card.vulkan != "" {
				adapters = append(adapters, fmt.Sprint(count, ":", card.vulkan))
			}
			count++
		}
	}
	switch r.IntN(3) {
	case 0: // no Vulkan driver
	case 1:
		lines = append(lines, "host vulkan="+strings.Join(adapters, ","))
	default: // only the software one
		lines = append(lines, "gpu nofiles=1 id=0005:0000 type=cpu name=llvmpipe", fmt.Sprintf("host vulkan=%d:llvmpipe", count))
	}
	return lines
}

// live runs a command on the machine, and returns its output even if it fails.
func (m madeUp) live(args ...string) string {
	cmd := exec.Command(testbed.Repository("scripts/on-machine"), append([]string{m.root, program}, args...)...)
	cmd.Env = m.env
	out, _ := cmd.Output()
	return string(out)
}

// both runs a command on the machine and on its saved inventory, which must give the same.
func (m madeUp) both(args ...string) string {
	m.Helper()
	live := m.live(args...)
	saved, _ := exec.Command(program, append(args, "--inventory", m.saved)...).Output()
	if live != string(saved) {
		m.Errorf("%q gives\n%s\nbut from the saved inventory\n%s", args, live, saved)
	}
	return live
}

// table maps each device's ID to its fields.
type table map[string]map[string]string

func (m madeUp) list(fields []string, filter ...string) table {
	m.Helper()
	text := m.both(append([]string{"list", "-o", "csv", "--no-header", "--fields", "id," + strings.Join(fields, ",")}, filter...)...)
	return m.tableOf(text, fields)
}

// tableOf reads CSV whose columns are the ID and the fields.
func (m madeUp) tableOf(text string, fields []string) table {
	m.Helper()
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		m.Fatal(err)
	}
	rows := table{}
	for _, record := range records {
		rows[record[0]] = map[string]string{}
		for i, field := range fields {
			rows[record[0]][field] = record[i+1]
		}
	}
	return rows
}

func (m madeUp) mustAgree(whole, part table, how string) {
	m.Helper()
	for id, row := range part {
		for field, got := range row {
			if want := whole[id][field]; got != want {
				m.Errorf("%s: %s has %s %q, but %q in the whole table", how, id, field, got, want)
			}
		}
	}
}

// nameFields are the fields that hold names, each called as its notation is.
var nameFields = []string{"torch", "dlpack", "wgpu", "uuid", "pci", "nvml", "jax", "drm", "cdi", "amd-smi"}

// askedFields hold names that can depend on a library which a plain list does not ask.
// A saved inventory may lack one of them, but never has another.
var askedFields = []string{"ggml", "ggml-vulkan", "tensorflow"}

// nameIn is a field as convert reads and prints it.
func nameIn(row map[string]string, field string) string {
	if field == "nvml" && row[field] != "" {
		return "nvml:" + row[field]
	}
	return row[field]
}

// onRandomMachines runs a test on each of the random machines.
func onRandomMachines(t *testing.T, count int, test func(madeUp)) {
	fakes, r := needFakes(t), rand.New(rand.NewPCG(*machineSeed, 2))
	for i := range count {
		spec, variable := randomSpec(r), "UNUSED=1"
		if r.IntN(2) == 0 {
			variable = maskChoices[r.IntN(len(maskChoices))]
		}
		t.Run(fmt.Sprint("machine ", i), func(t *testing.T) {
			t.Parallel()
			defer func() {
				if t.Failed() {
					t.Logf("on %q under %s", spec, variable)
				}
			}()
			m := madeUp{T: t, root: testbed.Root(t, spec...), saved: filepath.Join(t.TempDir(), "saved.json")}
			m.random = rand.New(rand.NewPCG(*machineSeed, uint64(i)))
			m.env = []string{
				variable, "LD_LIBRARY_PATH=" + fakes, "OCL_ICD_VENDORS=/nonexistent",
				"PATH=/usr/bin:/bin", "DEVCTL_LOCK_DIR=" + t.TempDir(),
			}
			if err := os.WriteFile(m.saved, []byte(m.live("list", "-o", "json")), 0o644); err != nil {
				t.Fatal(err)
			}
			test(m)
		})
	}
}

// Every command has the same view of each device: live and saved, whatever the fields, filters and notations.
func TestCommandsAgree(t *testing.T) {
	onRandomMachines(t, *machineCount, func(m madeUp) {
		whole := m.checkList()
		m.checkNumbers(whole)
		m.checkFiltered(whole)
		m.checkConvert(whole)
		m.checkAskedFields()
		m.checkBest(whole)
		m.checkCheck(whole)
	})
}

// A field that asks for too little would be empty or wrong when it is listed alone.
func TestEachFieldAloneIsAsInTheFullInventory(t *testing.T) {
	all := slices.DeleteFunc(render.FieldNames(), func(field string) bool { return field == "id" }) // which every row has
	onRandomMachines(t, *machineCount, func(m madeUp) {
		list := func(fields ...string) table {
			return m.tableOf(m.live("list", "-o", "csv", "--no-header", "--fields", "id,"+strings.Join(fields, ",")), fields)
		}
		whole := list(all...)
		for _, field := range all {
			alone := list(field)
			m.mustAgree(whole, alone, "alone")
			if len(alone) != len(whole) || len(whole) < 2 {
				m.Errorf("with only %s there are %d devices, and with every field %d", field, len(alone), len(whole))
			}
		}
	})
}

func (m madeUp) checkList() table {
	fields := append([]string{"parent", "vendor", "name", "kind", "state", "number"}, nameFields...)
	whole := m.list(fields)
	if len(whole) < 2 {
		m.Fatalf("only %v is listed", whole)
	}
	others := slices.Concat(fields, []string{"load", "users", "serial", "numa_node", "vulkan", "arch"})
	for range 3 { // what else is asked for must not change a name
		m.random.Shuffle(len(others), reflect.Swapper(others))
		some := others[:4]
		text := m.live("list", "-o", "csv", "--no-header", "--fields", "id,"+strings.Join(some, ","))
		rows := m.tableOf(text, some)
		for _, row := range rows {
			maps.DeleteFunc(row, func(field, _ string) bool { return !slices.Contains(fields, field) })
		}
		m.mustAgree(whole, rows, fmt.Sprint("among ", some))
	}
	for _, kind := range []string{"discrete", "integrated"} {
		m.mustAgree(whole, m.list(fields, "--kind", kind), "--kind "+kind)
	}
	return whole
}

// checkNumbers reads back each number as a column and a message have it, and tries the bare ones.
func (m madeUp) checkNumbers(whole table) {
	var names, ids []string
	for id, row := range whole {
		if number := device.GPUNumber(row["number"]); number != "" {
			names, ids = append(names, string(number), number.InSentence("")), append(ids, id, id)
		}
	}
	bare := []string{"0", "1", "2", "3"}
	found := strings.Split(m.both(slices.Concat([]string{"convert", "-k", "--to", "id"}, names, bare)...), "\n")
	if !slices.Equal(found[:len(ids)], ids) {
		m.Errorf("%q read back as %q, want %q", names, found, ids)
	}
	for i, number := range bare {
		taken := found[len(ids)+i]
		for id, row := range whole {
			hasIt := row["nvml"] == number || row["amd-smi"] == "amd-smi:"+number || strings.HasSuffix(row["torch"], ":"+number)
			if taken != "" && hasIt != (id == taken) {
				m.Errorf("%s is taken for %s, but %s has the names %v", number, taken, id, row)
			}
		}
	}
}

// checkFiltered saves one vendor's devices, whose names must then be the same or, if they count others, be left out.
func (m madeUp) checkFiltered(whole table) {
	vendor := []string{"nvidia", "amd", "intel"}[m.random.IntN(3)]
	file := filepath.Join(m.TempDir(), "filtered.json")
	m.live("list", "-o", "json", "--vendor", vendor, "--out", file)
	fields := append([]string{"number"}, nameFields...)
	text := m.live("list", "--inventory", file, "-o", "csv", "--no-header", "--fields", "id,"+strings.Join(fields, ","))
	for id, row := range m.tableOf(text, fields) {
		if row["cdi"] == "" {
			delete(row, "cdi")
		}
		m.mustAgree(whole, table{id: row}, "saved with --vendor "+vendor)
		if row["number"] == "" {
			continue
		}
		if found := m.live("convert", "--inventory", file, "--to", "id", row["number"]); found != id+"\n" {
			m.Errorf("saved with --vendor %s, %s is called %s, which finds %q", vendor, id, row["number"], found)
		}
	}
}

// checkConvert translates each vendor's listed names to every notation.
func (m madeUp) checkConvert(whole table) {
	type listed struct{ id, name string }
	byVendor := map[string][]listed{}
	for id, row := range whole {
		for _, field := range nameFields {
			if name := nameIn(row, field); name != "" && row["vendor"] != "" {
				byVendor[row["vendor"]] = append(byVendor[row["vendor"]], listed{id, name})
			}
		}
	}
	for vendor, all := range byVendor {
		var names []string
		for _, l := range all {
			names = append(names, l.name)
		}
		for _, to := range notation.Names() {
			if !slices.Contains(savedNotations, to) {
				continue
			}
			lines := strings.Split(m.both(append([]string{"convert", "-k", "--resolve", "--vendor", vendor, "--to", to}, names...)...), "\n")
			for i, l := range all {
				want := nameIn(whole[l.id], to)
				if slices.Contains(nameFields, to) && want != "" && lines[i] != want {
					m.Errorf("%s of %s converts to %s %q, but list has %q", l.name, l.id, to, lines[i], want)
				}
				if lacks := want == "" && !hasPartitions(whole, l.id); lacks && to != "pci" && slices.Contains(nameFields, to) && lines[i] != "" {
					m.Errorf("%s of %s converts to %s %q, which list does not have", l.name, l.id, to, lines[i])
				}
			}
		}
	}
}

// savedNotations are those for which a plain list saves what is needed.
var savedNotations = slices.DeleteFunc(notation.Names(), func(name string) bool {
	return name == "vulkan" || name == "opencl" || slices.Contains(askedFields, name)
})

// checkAskedFields holds list, convert, best and the saved inventory to one another.
func (m madeUp) checkAskedFields() {
	for _, field := range askedFields {
		list := []string{"list", "-o", "csv", "--no-header", "--fields", "id," + field}
		live := m.tableOf(m.live(list...), []string{field})
		saved := m.tableOf(m.live(append(list, "--inventory", m.saved)...), []string{field})
		best, isBestListed := strings.TrimSpace(m.live("best", "--for", field)), false
		for id, row := range live {
			name := row[field]
			isBestListed = isBestListed || name == best
			if other := saved[id][field]; other != "" && other != name {
				m.Errorf("%s has %s %q, but %q in the saved inventory", id, field, name, other)
			}
			if name == "" {
				continue
			}
			if found := m.live(append(list, name)...); !strings.Contains(found, id+","+name+"\n") {
				m.Errorf("%s is listed as %s, which finds %q", id, name, found)
			}
			isWholeCard := !strings.Contains(id, "/")
			if got := strings.TrimSpace(m.live("convert", "--to", field, id)); isWholeCard && got != name {
				m.Errorf("%s converts to %s %q, but list has %q", id, field, got, name)
			}
		}
		if best != "" && !isBestListed {
			m.Errorf("best --for %s is %s, which no device is called", field, best)
		}
	}
}

func hasPartitions(whole table, id string) bool {
	for _, row := range whole {
		if row["parent"] == id {
			return true
		}
	}
	return false
}

// checkBest looks for the device that has the name which best prints.
func (m madeUp) checkBest(whole table) {
	m.both("best", "-o", "csv")
	for _, field := range nameFields {
		run := m.both
		if field == "wgpu" { // a live pick also makes sure that Vulkan is installed
			run = m.live
		}
		name := strings.TrimSpace(run("best", "--for", field))
		isListedAsReady := false
		for _, row := range whole {
			ownOrCards := nameIn(row, field) == name || field == "pci" && row["parent"] != ""
			isListedAsReady = isListedAsReady || ownOrCards && row["state"] == "ready"
		}
		if name != "" && !isListedAsReady {
			m.Errorf("best --for %s is %s, which no ready device is called", field, name)
		}
		if name != "" && m.live("convert", "--resolve", "--to", "id", name) == "" {
			m.Errorf("best --for %s is %s, which convert refuses", field, name)
		}
	}
}

// checkCheck holds check's errors to the devices that list calls unusable.
func (m madeUp) checkCheck(whole table) {
	findings := m.live("check", "-o", "csv")
	for id, row := range whole {
		hasFinding := strings.Contains(findings, ","+id+",")
		if row["state"] != "ready" && !hasFinding {
			m.Errorf("%s is %s, but check says only\n%s", id, row["state"], findings)
		}
		for line := range strings.Lines(findings) {
			if row["state"] == "ready" && strings.Contains(line, ",error,") && strings.Contains(line, ","+id+",") {
				m.Errorf("%s is ready, but check says %s", id, line)
			}
		}
	}
}
