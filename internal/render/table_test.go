package render

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"devctl/internal/device"
)

// server has eight H100s. Each is given as its users, who hold 20 GiB each; a * makes it claimed.
func server(users ...string) *device.Inventory {
	inv := &device.Inventory{Host: "gpu07"}
	for i := range 8 {
		d := device.Device{
			ID: device.ID(fmt.Sprintf("0000:0%d:00.0", i)), PCI: device.NewPCIAddr(0, uint32(i), 0, 0),
			Vendor: device.NVIDIA, Name: "H100 80GB HBM3", Kind: device.Discrete, State: device.Ready,
			Memory: device.Memory{Total: new(uint64(81559 << 20)), Free: new(uint64(81559 << 20))},
			Usage:  device.Usage{Seen: device.SeenAll, Percent: new(0), Celsius: new(33.0), Watts: new(72.5)},
			Names: device.Names{
				Number: device.GPUNumber(strconv.Itoa(i)),
				Torch:  device.TorchName{Type: device.TorchCUDA, Index: i},
				DLPack: device.DLPackName{Type: device.DLCUDA, Index: i},
				Wgpu:   device.WgpuName{Kind: device.Discrete, Index: i},
			},
		}
		for j, user := range strings.Fields(append(users, make([]string, 8)...)[i]) {
			if user == "*" {
				d.Claim = &device.Claim{PID: 9, User: "dee", Command: "bash", Script: "sweep.sh", Seconds: new(4)}
				continue
			}
			d.Usage.Percent, d.Usage.Celsius, d.Usage.Watts = new(100), new(101.0), new(651.237)
			*d.Memory.Free -= 20600 << 20
			d.Usage.Processes = append(d.Usage.Processes, device.Process{
				PID: 100 + j, User: user, Command: "python3", Script: "train.py", Seconds: new(11100),
				Bytes: new(uint64(20600 << 20)), Role: device.RoleCompute,
			})
		}
		inv.Devices = append(inv.Devices, d)
	}
	cpu := device.Device{ID: device.CPUID, Name: "EPYC 9354 32-Core Processor", Kind: device.CPU, State: device.Ready}
	cpu.Memory = device.Memory{Total: new(uint64(2063000 << 20)), Free: new(uint64(800100 << 20))}
	inv.Devices = append(inv.Devices, cpu)
	return inv
}

func table(inv *device.Inventory, o Output, l List) string {
	var b strings.Builder
	o.Writer, o.Format, l.Hosts = &b, Table, slices.Values([]*device.Inventory{inv})
	_ = o.List(l)
	return b.String()
}

func header(table string) string {
	first, _, _ := strings.Cut(table, "\n")
	return first
}

var busy = server("alice", "alice", "bob carol", "*")

func TestEightyColumnsSayWhichIsFreeAndWhoIsOnTheOthers(t *testing.T) {
	got := table(busy, Output{Width: 80}, List{})
	for _, row := range []string{
		`GPU +DEVICE +TORCH +MEMORY USED +LOAD +TEMP +STATUS +USERS`,
		`0 +H100 80GB HBM3 +cuda:0 +20.1/79.6 GiB +100% +101° +in use +alice\(20G\)`,
		`2 .* in use +bob,carol`,
		`3 .* claimed +dee`,
		`4 +H100 80GB HBM3 +cuda:4 +0/79.6 GiB +0% +33°C +free +-`,
		`cpu .* 1233/2015 GiB .* ready +-`,
	} {
		if !regexp.MustCompile(`(?m)^` + row + `$`).MatchString(got) {
			t.Errorf("no row %s in\n%s", row, got)
		}
	}
}

func titles(inv *device.Inventory, width int) string {
	return strings.Join(strings.Fields(header(table(inv, Output{Width: width}, List{}))), " ")
}

// laptop has an integrated GPU of one vendor, and a discrete one of another.
func laptop() *device.Inventory {
	inv := server("alice")
	inv.Devices = slices.Delete(inv.Devices, 2, 8)
	inv.Devices[0].Name = "GeForce RTX 4070 Laptop GPU"
	igpu := &inv.Devices[1]
	igpu.Vendor, igpu.Kind, igpu.Name = device.Intel, device.Integrated, "Iris Xe Graphics"
	igpu.Names = device.Names{Number: "xpu:0", Wgpu: device.WgpuName{Kind: device.Integrated}}
	return inv
}

func TestColumnsAreDroppedInOneOrder(t *testing.T) {
	for _, c := range []struct {
		inv   *device.Inventory
		width int
		want  string
	}{
		{busy, 60, "GPU DEVICE TORCH MEMORY USED LOAD STATUS"},
		{busy, 80, "GPU DEVICE TORCH MEMORY USED LOAD TEMP STATUS USERS"},
		{busy, 120, "GPU DEVICE TORCH DLPACK WGPU MEMORY USED LOAD TEMP STATUS USERS"},
		{busy, 0, "GPU VENDOR DEVICE KIND PCI TORCH DLPACK WGPU MEMORY USED LOAD TEMP STATUS USERS"},
		{laptop(), 60, "GPU DEVICE KIND MEMORY USED STATUS"},
		{laptop(), 80, "GPU VENDOR DEVICE KIND TORCH MEMORY USED LOAD STATUS"},
		{laptop(), 120, "GPU VENDOR DEVICE KIND TORCH DLPACK WGPU MEMORY USED LOAD TEMP STATUS USERS"},
	} {
		if got := titles(c.inv, c.width); got != c.want {
			t.Errorf("at %d columns: %s, want %s", c.width, got, c.want)
		}
	}
	if wide := table(busy, Output{Width: 140}, List{}); !strings.Contains(wide, "████░░░░") || !strings.Contains(wide, "bob(20G),carol(20G)") {
		t.Errorf("want a bar and each user's memory:\n%s", wide)
	}
}

func TestAWiderTerminalNeverLosesAColumn(t *testing.T) {
	for _, inv := range []*device.Inventory{busy, laptop()} {
		for width := 30; width < 200; width++ {
			now, wider := titles(inv, width), titles(inv, width+1)
			for title := range strings.FieldsSeq(now) {
				if !strings.Contains(wider, title) {
					t.Errorf("%d columns have %s, and one more has not", width, title)
				}
			}
			hasBar := strings.Contains(table(inv, Output{Width: width}, List{}), "░")
			hasDLPack, hasWgpu := strings.Contains(now, "DLPACK"), strings.Contains(now, "WGPU")
			if hasDLPack != hasWgpu || hasBar && !hasWgpu {
				t.Errorf("at %d columns: %s", width, now)
			}
		}
	}
}

func TestTheTableSaysHowManyJobsWait(t *testing.T) {
	if got := table(busy, Output{}, List{Waiters: make([]device.Waiter, 3)}); !strings.Contains(got, "\n\n3 jobs are waiting") {
		t.Errorf("got\n%s", got)
	}
}

func TestColourMarksOnlyWhatIsFreeOrWrong(t *testing.T) {
	inv := server("alice", "bob")
	inv.Devices[1].Health.HeatThrottles = []string{"thermal"}
	rows := strings.Split(table(inv, Output{Width: 80, Color: true}, List{}), "\n")[1:]
	if strings.Contains(rows[0], "\x1b") || !strings.Contains(rows[1], "\x1b[1;31m101°") || !strings.Contains(rows[2], "\x1b[32mfree") {
		t.Errorf("got %q", rows[:3])
	}
}

func TestAWatchsColumnsHoldStill(t *testing.T) {
	crowded := server("alexandra.konstantinopoulou bob carol", "*", "bob")
	crowded.Devices[5].State = device.Unusable
	chosen := []*Field{fieldNamed("free_bytes"), fieldNamed("users"), fieldNamed("power"), fieldNamed("state"), fieldNamed("id")}
	for _, fields := range [][]*Field{nil, chosen} {
		for width := 60; width <= 200; width++ {
			o, l := Output{Width: width}, List{Watched: true, Fields: fields}
			idle, now := table(server(), o, l), table(crowded, o, l)
			if header(idle) != header(now) {
				t.Fatalf("at %d columns:\n%s\n%s", width, idle, now)
			}
			if width == 80 && fields == nil && !regexp.MustCompile("DEVICE.*TORCH.*LOAD.*TEMP.*USERS").MatchString(idle) {
				t.Errorf("at 80 columns:\n%s", idle)
			}
			for line := range strings.Lines(now) {
				if ansi.StringWidth(line) > width {
					t.Fatalf("at %d columns: %q", width, line)
				}
			}
		}
	}
}

func TestPSSaysWhichRunItIsAndWhoWaits(t *testing.T) {
	waiter := device.Waiter{Wanted: "2 GPUs", Process: device.Process{
		PID: 77, User: "eve", Command: "python", Script: "fit.py", Role: "waiting", Seconds: new(50*3600 + 60),
	}}
	l := List{Hosts: slices.Values([]*device.Inventory{busy}), Notes: io.Discard, Waiters: []device.Waiter{waiter}}
	var b strings.Builder
	_ = Output{Writer: &b, Format: Table}.Processes(l)
	_ = Output{Writer: &b, Format: JSONL}.Processes(l)
	for _, row := range []string{
		`0 +H100 80GB HBM3 +100 +alice +python3 train.py +3h05m +20.1 GiB +compute`,
		`3 +H100 80GB HBM3 +9 +dee +bash sweep.sh +0m04s +- +claim`,
		`waiting +2 GPUs +77 +eve +python fit.py +2d02h +- +waiting`,
		`\{"host":"gpu07","device":null,"pid":77,.*"role":"waiting","claim":false,"script":"fit.py",.*"wanted":"2 GPUs"\}`,
	} {
		if !regexp.MustCompile(`(?m)^` + row + `$`).MatchString(b.String()) {
			t.Errorf("no row %s in\n%s", row, &b)
		}
	}
}

func TestTopoFitsTheTerminalAndLosesNoCard(t *testing.T) {
	cards := busy.Select(func(d *device.Device) bool { return d.Kind.IsGPU() })
	for width := 16; width < 50; width++ {
		var b strings.Builder
		_ = Output{Writer: &b, Format: Table, Width: width, NoHeader: true}.Topology(busy, cards)
		for line := range strings.Lines(b.String()) {
			if ansi.StringWidth(line) > width {
				t.Fatalf("at %d columns: %q", width, line)
			}
		}
		if strings.Count(b.String(), "·") != 8 || strings.Count(b.String(), "?") != 56 {
			t.Fatalf("at %d columns:\n%s", width, &b)
		}
	}
}
