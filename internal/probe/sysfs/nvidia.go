//go:build unix

package sysfs

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"devctl/internal/device"
)

// nvidiaDriver is what NVIDIA's kernel module says without taking a lock.
type nvidiaDriver struct {
	version string
	listed  []device.PCIAddr           // in /proc/driver/nvidia/gpus
	module  func() device.KernelModule // read on first use
}

const nvidiaGPUs = "proc/driver/nvidia/gpus"

func (s *scan) readNVIDIADriver() (n nvidiaDriver) {
	n.version = s.root.read("sys/module/nvidia/version")
	n.module = sync.OnceValue(s.readNVIDIAModule)
	for _, name := range s.root.list(nvidiaGPUs) {
		if addr, ok := device.ParsePCIAddr(name); ok {
			n.listed = append(n.listed, addr)
		}
	}
	return n
}

// readNVIDIAModule tells the two modules apart by the taint of a proprietary licence. A live
// kernel always has that file, so the driver's own, which takes a lock, is read only in a copy.
func (s *scan) readNVIDIAModule() device.KernelModule {
	if taint, err := s.root.readErr("sys/module/nvidia/taint"); err == nil {
		if strings.Contains(taint, "P") {
			return device.ProprietaryModule
		}
		return device.OpenModule
	}
	switch banner := s.root.read("proc/driver/nvidia/version"); {
	case strings.Contains(banner, "Open Kernel Module"):
		return device.OpenModule
	case strings.Contains(banner, "Kernel Module"):
		return device.ProprietaryModule
	}
	return ""
}

func (n nvidiaDriver) lists(addr device.PCIAddr) bool { return slices.Contains(n.listed, addr) }

func (s *scan) readNVIDIA(c *card) {
	listed := s.nvidia.lists(c.PCI)
	listedWithoutLink := listed && c.Driver == ""
	if c.Driver != "nvidia" && !listedWithoutLink {
		return
	}
	c.DriverVersion = s.nvidia.version
	c.OpenTo = append(c.OpenTo, device.CUDA, device.NVML)
	if !listed && len(s.nvidia.listed) > 0 { // NVIDIA's container runtime lists only what it grants
		c.Health.Add(device.FaultBlocked, "the driver does not list it for this container")
		return
	}
	c.Named = false // until the driver has described it
}

func isAwakeOnNVIDIADriver(c *card) bool { return c.IsOpenTo(device.CUDA) && !c.Asleep }

// askNVIDIA reads the driver's description, which wakes a sleeping card with drivers before 590.
func (s *scan) askNVIDIA(c *card) {
	if c.DriverVersion == "" {
		c.DriverVersion = parseNVIDIAVersion(c.ask(s.root, "proc/driver/nvidia/version"))
	}
	information := c.ask(s.root, nvidiaGPUs+"/"+c.ID+"/information")
	get := func(key string) string {
		value := field(information, key, ':')
		if value == "Unknown" || strings.Contains(value, "?") { // until the GPU is initialised
			return ""
		}
		return value
	}
	model := get("Model")
	if model != "" {
		c.Name = c.Vendor.Model(model)
	}
	c.VBIOS = get("Video BIOS")
	if uuid := get("GPU UUID"); strings.HasPrefix(uuid, "GPU-") {
		c.UUID = uuid
	}
	if get("GPU Excluded") == "Yes" || get("Blacklisted") == "Yes" {
		c.Health.Add(device.FaultExcluded, "the nvidia module was told to exclude it")
	}
	if minor, ok := small(get("Device Minor")); ok {
		c.Minor = &minor
		// Only NVML describes slices, but this directory shows whether there are any. The driver makes
		// it when it first starts a GPU of any model, and keeps it until the GPU is removed.
		instances := "proc/driver/nvidia/capabilities/gpu" + strconv.Itoa(minor) + "/mig"
		c.MIG = len(s.root.list(instances)) > 0
		c.Named = model != "" && c.UUID != "" && !c.MIG && s.root.exists(instances)
	}
}

// parseNVIDIAVersion reads "NVRM version: NVIDIA UNIX x86_64 Kernel Module  535.104.05  Sat Aug 19 …".
func parseNVIDIAVersion(text string) string {
	for word := range strings.FieldsSeq(field(text, "NVRM version", ':')) {
		if strings.Contains(word, ".") {
			return word
		}
	}
	return ""
}
