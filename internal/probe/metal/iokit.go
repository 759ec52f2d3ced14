package metal

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"

	"devctl/internal/device"
	"devctl/internal/probe/dl"
)

// Apple does not document the registry's keys. These are the ones that nvtop (extract_gpuinfo_apple.m)
// and fastfetch (gpu_apple.c) read, which any user may. Temperature has no public call, and is left out.
const (
	statisticsKey = "PerformanceStatistics"
	loadKey       = "Device Utilization %"
	usedRAMKey    = "In use system memory"
	usedVRAMKey   = "inUseVidMemoryBytes"

	creatorKey = "IOUserClientCreator" // such as "pid 168, WindowServer"
	usageKey   = "AppUsage"            // has an entry for each of a client's command queues
	timeKey    = "accumulatedGPUTime"
)

var openIOKit = framework("IOKit")

// entry is an object in the I/O registry. The functions are those of IOKitLib.h.
type entry struct {
	kit    dl.Lib
	handle uint32
}

func (e entry) release() { e.kit.Call("IOObjectRelease", e.handle) }

// property may be nil. The caller releases it.
func (e entry) property(key string) object {
	const defaultAllocator, noOptions = 0, 0
	return object(e.kit.Word("IORegistryEntryCreateCFProperty", e.handle, newString(key), defaultAllocator, noOptions))
}

// readRegistry adds what all processes together do with the GPU. Metal itself only knows this one.
func (g *GPU) readRegistry(detail device.Detail) {
	kit, err := openIOKit()
	if err != nil {
		return
	}
	const defaultPort = 0
	matching := kit.Word("IORegistryEntryIDMatching", g.RegistryID) // which the next call releases
	accelerator := entry{kit, uint32(kit.Word("IOServiceGetMatchingService", defaultPort, matching))}
	if accelerator.handle == 0 {
		return
	}
	defer accelerator.release()

	statistics := accelerator.property(statisticsKey)
	defer statistics.release()
	if g.Unified {
		g.Used = statistics.number(usedRAMKey)
	} else {
		g.Used = statistics.number(usedVRAMKey)
	}
	if load := statistics.number(loadKey); load != nil && *load <= 100 {
		g.Usage.Percent = new(int(*load))
	}
	if detail >= device.DetailRow {
		g.readClients(accelerator)
	}
}

// readClients lists the processes behind the accelerator's user clients, which are its children.
func (g *GPU) readClients(accelerator entry) {
	kit := accelerator.kit
	children := entry{kit: kit}
	if kit.Call("IORegistryEntryGetChildIterator", accelerator.handle, "IOService", &children.handle) != 0 {
		return
	}
	defer children.release()
	g.Usage.Seen = device.SeenAll
	for {
		child := entry{kit, uint32(kit.Word("IOIteratorNext", children.handle))}
		if child.handle == 0 {
			return
		}
		p, isUser := processOf(child)
		child.release()
		if isUser && !slices.Contains(g.Usage.Processes, p) {
			g.Usage.Processes = append(g.Usage.Processes, p)
		}
	}
}

// processOf leaves out a client that is known to have given the GPU no work, as most programs and devctl itself have not.
func processOf(client entry) (p device.Process, isUser bool) {
	creator, usage := client.property(creatorKey), client.property(usageKey)
	defer creator.release()
	defer usage.release()
	number, name, _ := strings.Cut(strings.TrimPrefix(creator.text(), "pid "), ", ")
	pid, err := strconv.Atoi(number)
	hasWorked := func(queue object) bool { return *cmp.Or(queue.number(timeKey), new(uint64(0))) > 0 }
	isIdle := usage != 0 && !slices.ContainsFunc(usage.elements(), hasWorked)
	return device.Process{PID: pid, Command: name, Role: device.RoleClient}, err == nil && !isIdle && pid != os.Getpid()
}
