package dxgi

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"devctl/internal/device"
	"devctl/internal/probe/source"
)

// These are the counters behind Task Manager's GPU pages, which any user may read. DXGI's own figures are about
// one process alone. Microsoft's DirectX blog describes them in "GPUs in the task manager".
const (
	adapterDedicated = `\GPU Adapter Memory(*)\Dedicated Usage`
	adapterShared    = `\GPU Adapter Memory(*)\Shared Usage`
	processDedicated = `\GPU Process Memory(*)\Dedicated Usage`
	processShared    = `\GPU Process Memory(*)\Shared Usage`
	engineTime       = `\GPU Engine(*)\Running Time`
	engineLoad       = `\GPU Engine(*)\Utilization Percentage`
)

// sample is a counter's value for one instance.
type sample struct {
	adapter luid
	pid     int
	engine  string // its number, which is unique in the adapter
	sort    string // of the engine, in lower case, such as "3d" or "compute 0"
	value   uint64
}

// instancePattern reads a name such as pid_4312_luid_0x00000000_0x0000D1B7_phys_0_eng_1_engtype_Compute 0.
var instancePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:pid_(\d{1,9})_)?luid_0x([0-9a-f]{8})_0x([0-9a-f]{8})_(phys_\d+(?:_eng_\d+)?)(?:_engtype_(.*))?`)
})

func parseInstance(name string) (s sample, ok bool) {
	parts := instancePattern().FindStringSubmatch(strings.ToLower(name))
	if parts == nil {
		return s, false
	}
	pid, _ := strconv.Atoi(parts[1])
	high, _ := strconv.ParseUint(parts[2], 16, 32)
	low, _ := strconv.ParseUint(parts[3], 16, 32)
	return sample{adapter: luid{High: uint32(high), Low: uint32(low)}, pid: pid, engine: parts[4], sort: parts[5]}, true
}

func (s sample) computes() bool { return strings.HasPrefix(s.sort, "compute") || s.sort == "cuda" }

// runsShaders leaves out the engines for video and copies, as the load that NVML and Linux give does.
func (s sample) runsShaders() bool {
	return !strings.Contains(s.sort, "video") && !strings.Contains(s.sort, "copy")
}

// counters holds the samples of each counter that was read, by its path.
type counters map[string][]sample

var (
	memoryQuery = sync.OnceValue(func() *query {
		return newQuery(adapterDedicated, adapterShared, processDedicated, processShared)
	})
	engineQuery = sync.OnceValue(func() *query { return newQuery(engineTime, engineLoad) })
	// lastEngines is kept until enough time has passed for a new rate.
	lastEngines   counters
	lastEnginesAt time.Time
)

func readCounters() counters {
	all := counters{}
	maps.Copy(all, memoryQuery().collect())
	if time.Since(lastEnginesAt) >= device.RateInterval {
		lastEngines, lastEnginesAt = engineQuery().collect(), time.Now()
	}
	maps.Copy(all, lastEngines)
	return all
}

func (c counters) of(path string, adapter luid) []sample {
	return slices.DeleteFunc(slices.Clone(c[path]), func(s sample) bool { return s.adapter != adapter })
}

// complete adds an adapter's memory in use, its load and its processes, as far as they were counted.
func (c counters) complete(d *source.Reading, adapter luid, freeRAM *uint64) {
	// The total is the size of the larger pool, so that is the one whose use counts.
	m := &d.Memory
	ofAdapter, ofProcess := adapterDedicated, processDedicated
	usesRAM := m.Unified && *m.Shared > *m.Dedicated
	if usesRAM {
		ofAdapter, ofProcess = adapterShared, processShared
	}
	if used := c.of(ofAdapter, adapter); len(used) > 0 {
		m.Free = device.Remainder(m.Total, &used[0].value)
		if m.Unified {
			m.Held = &used[0].value
		}
		if usesRAM { // which other programs fill too
			m.Free = device.AtMost(m.Free, freeRAM)
		}
	}
	times := c.of(engineTime, adapter)
	d.Usage.Percent = busiestEngine(c.of(engineLoad, adapter))
	d.LoadPending = d.Usage.Percent == nil && len(times) > 0
	if held := c.of(ofProcess, adapter); len(held) > 0 && len(times) > 0 {
		d.Usage.Processes, d.Usage.Seen = processes(held, times), device.SeenAll
	}
}

// busiestEngine is the load as Task Manager gives it, or nil.
func busiestEngine(loads []sample) *int {
	if len(loads) == 0 {
		return nil
	}
	sums, busiest := map[string]uint64{}, uint64(0)
	for _, s := range loads {
		if s.runsShaders() {
			sums[s.engine] += s.value
			busiest = max(busiest, sums[s.engine])
		}
	}
	return new(int(min(busiest, 100)))
}

// processes takes a process for a job if it has spent more time on compute engines than on drawing.
func processes(held, times []sample) (all []device.Process) {
	const merelyOpened = 1 << 20 // every program that lists the adapters holds a few pages
	computing, drawing := map[int]uint64{}, map[int]uint64{}
	for _, s := range times {
		if s.computes() {
			computing[s.pid] += s.value
		} else if s.runsShaders() {
			drawing[s.pid] += s.value
		}
	}
	for _, s := range held {
		p := device.Process{PID: s.pid, Bytes: new(s.value), Role: device.RoleGraphics}
		if computing[s.pid] > drawing[s.pid] {
			p.Role = device.RoleCompute
		}
		if s.value >= merelyOpened {
			all = append(all, p)
		}
	}
	return all
}
