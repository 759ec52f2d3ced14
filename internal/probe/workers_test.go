//go:build linux && !static

package probe

import (
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"devctl/internal/device"
	"devctl/internal/probe/source"
	"devctl/internal/testbed"
)

func TestMain(m *testing.M) {
	if !Serve(os.Args[1:]) {
		m.Run()
	}
}

// fakeDrivers is a directory with the fake libraries, the spec that they read and the log that they write.
type fakeDrivers struct {
	*testing.T
	dir     string
	workers *Workers
}

func TestWorkers(t *testing.T) {
	dir := t.TempDir()
	build := exec.Command(testbed.Repository("internal/testbed/fakes/build"), "linux", dir)
	if out, err := build.CombinedOutput(); err != nil {
		testbed.Lacking(t, fmt.Sprintf("gcc, the vendors' headers and CUDA_INCLUDE (%v: %s)", err, out))
	}
	t.Setenv("LD_LIBRARY_PATH", dir)
	t.Setenv("FAKE_SPEC", dir+"/spec")
	t.Setenv("FAKE_LOG", dir+"/log")
	for name, test := range map[string]func(fakeDrivers){
		"thousands of requests take one load and no more memory": manyRequests,
		"a worker whose library did not work is replaced":        failuresAreForgotten,
		"a worker that was killed while idle is replaced":        killedWhileIdle,
		"a crash in any call is blamed on its GPU alone":         crashInAnyCall,
		"a GPU that hangs is told from one that crashes":         hangBesideCrash,
		"a worker that cannot start blames no library":           noDescriptors,
	} {
		t.Run(name, func(t *testing.T) {
			f := fakeDrivers{t, dir, &Workers{Timeout: time.Minute}}
			defer f.workers.Close()
			_ = os.Remove(dir + "/log")
			test(f)
		})
	}
}

func (f fakeDrivers) machine(spec ...string) {
	if err := os.WriteFile(f.dir+"/spec", []byte(testbed.Parse(strings.Join(spec, "\n")).String()), 0o644); err != nil {
		f.Fatal(err)
	}
}

const everything = device.DetailInventory

func (f fakeDrivers) ask(r device.Runtime) source.Report {
	return f.workers.Ask([]device.Runtime{r}, everything)[0]
}

// loads returns the process of each load of a library so far.
func (f fakeDrivers) loads() (pids []int) {
	log, _ := os.ReadFile(f.dir + "/log")
	for word := range strings.FieldsSeq(string(log)) {
		if pid, err := strconv.Atoi(word); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

func (f fakeDrivers) residentBytes(pid int) int {
	statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	var size, resident int
	if _, err := fmt.Sscan(string(statm), &size, &resident); err != nil {
		f.Fatal(err)
	}
	return resident * os.Getpagesize()
}

func manyRequests(f fakeDrivers) {
	f.machine("host once=1", "h100 copies=2 procs=2", "rx7900")
	runtimes := []device.Runtime{device.NVML, device.CUDA, device.HIP}
	first := f.workers.Ask(runtimes, device.DetailIdentity)
	askMany := func(times int) {
		for range times {
			if got := f.workers.Ask(runtimes, everything); len(got[0].Devices[1].Usage.Processes) != 2 {
				f.Fatalf("a greater need gave %+v", got[0])
			}
		}
	}
	askMany(1000) // until the collector has reached its steady state
	before := map[int]int{}
	for _, pid := range f.loads() {
		before[pid] = f.residentBytes(pid)
	}
	askMany(2000)
	for pid, was := range before {
		const collectorsLeeway = 6 << 20
		if now := f.residentBytes(pid); now > was+collectorsLeeway {
			f.Errorf("a worker grew from %d to %d bytes", was, now)
		}
	}
	if last := f.workers.Ask(runtimes, device.DetailIdentity); !reflect.DeepEqual(first, last) {
		f.Errorf("the first answer was %+v, and the last %+v", first, last)
	}
	if loads := f.loads(); len(loads) != len(runtimes) {
		f.Errorf("%d loads of %d libraries", len(loads), len(runtimes))
	}
}

func failuresAreForgotten(f fakeDrivers) {
	for how, want := range map[string]device.Fault{
		"hang": device.FaultHung, "crash": device.FaultCrashed, "18": device.FaultMismatch,
	} {
		f.workers.Close()
		f.machine("host nvmlInit_v2="+how, "h100")
		if how == "hang" {
			f.workers.Timeout = 200 * time.Millisecond
		}
		if got := f.ask(device.NVML); got.Probe.Fault != want || len(got.Devices) != 0 {
			f.Errorf("%s gave %+v", how, got)
		}
		f.workers.Timeout = time.Minute
		f.machine("h100")
		if got := f.ask(device.NVML); got.Probe.Status != device.OK || len(got.Devices) != 1 {
			f.Errorf("the request after %s gave %+v", how, got)
		}
	}
}

func killedWhileIdle(f fakeDrivers) {
	f.machine("h100")
	first := f.ask(device.NVML)
	_ = syscall.Kill(f.loads()[0], syscall.SIGKILL)
	if again := f.ask(device.NVML); !reflect.DeepEqual(first, again) || len(f.loads()) != 2 {
		f.Errorf("got %+v after %d loads", again, len(f.loads()))
	}
}

func crashInAnyCall(f fakeDrivers) {
	for _, c := range []struct {
		runtime            device.Runtime
		model              string
		untilAddress, rest string // the functions
	}{
		{device.NVML, "h100", "nvmlDeviceGetHandleByIndex_v2 nvmlDeviceGetPciInfo_v3",
			"nvmlDeviceGetUUID nvmlDeviceGetName nvmlDeviceGetMemoryInfo " +
				"nvmlDeviceGetFieldValues nvmlDeviceGetPowerUsage"},
		{device.CUDA, "h100", "cuDeviceGet cuDeviceGetPCIBusId",
			"cuDeviceGetUuid cuDeviceGetName cuDeviceGetAttribute"},
		{device.HIP, "mi210", "hipDeviceGetPCIBusId", "hipDeviceGetName hipDeviceTotalMem"},
	} {
		f.machine(c.model + " copies=8")
		healthy := f.ask(c.runtime).Devices
		f.workers.Close()
		for function := range strings.FieldsSeq(c.untilAddress + " " + c.rest) {
			f.machine(c.model+" "+function+"=crash", c.model+" copies=4",
				c.model+" "+function+"=exit", c.model+" copies=2")
			knowsAddress := slices.Contains(strings.Fields(c.rest), function)
			for range 3 {
				got := f.ask(c.runtime).Devices
				if len(got) != len(healthy) {
					f.Fatalf("%s: %d GPUs", function, len(got))
				}
				for i, d := range got {
					switch isCulprit := i == 0 || i == 5; {
					case isCulprit && !d.Health.Has(device.FaultCrashed):
						f.Errorf("%s: GPU %d is not blamed", function, i)
					case isCulprit && knowsAddress && d.PCI != healthy[i].PCI:
						f.Errorf("%s: GPU %d has lost its address", function, i)
					case !isCulprit && !reflect.DeepEqual(d, healthy[i]):
						f.Errorf("%s: GPU %d is %+v", function, i, d)
					}
				}
			}
		}
	}
}

func hangBesideCrash(f fakeDrivers) {
	f.machine("h100 nvmlDeviceGetName=hang", "h100 nvmlDeviceGetName=crash", "h100")
	f.workers.Timeout = 2 * time.Second
	var got []device.Fault
	for _, d := range f.ask(device.NVML).Devices {
		got = append(got, d.Health.First.Fault)
	}
	if !slices.Equal(got, []device.Fault{device.FaultHung, device.FaultCrashed, ""}) {
		f.Errorf("the faults are %q", got)
	}
}

func noDescriptors(f fakeDrivers) {
	f.machine("h100")
	var limit syscall.Rlimit
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit)
	_ = syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: limit.Max})
	got := f.ask(device.NVML).Probe
	_ = syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit)
	saysWhy := strings.Contains(got.Detail, "cannot start a worker")
	if got.Status != device.Skipped || got.Fault != device.FaultUnseen || !saysWhy {
		f.Errorf("got %+v", got)
	}
}
