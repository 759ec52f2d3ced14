//go:build unix

package sysfs

import (
	"cmp"
	"os"
	"strings"

	"devctl/internal/device"
	"devctl/internal/probe/source"
)

func (s *scan) hostname() string {
	if s.Root == "" {
		name, _ := os.Hostname()
		return name
	}
	// A mounted /proc answers for the reader's namespace, so etc comes first.
	return cmp.Or(s.root.read("etc/hostname"), s.root.read("proc/sys/kernel/hostname"))
}

// system reads the kernel's release, and the distribution's name from where os-release(5) puts it.
func (s *scan) system() device.System {
	if s.Detail < device.DetailInventory {
		return device.System{}
	}
	release := cmp.Or(s.root.read("etc/os-release"), s.root.read("usr/lib/os-release"))
	return device.System{
		Kernel:       s.root.read("proc/sys/kernel/osrelease"),
		Distribution: strings.Trim(field(release, "PRETTY_NAME", '='), `"'`),
	}
}

func (s *scan) readRAM() device.Memory {
	if s.Detail < device.DetailIdentity {
		return device.Memory{}
	}
	meminfo := s.root.read("proc/meminfo")
	size := func(key string) *uint64 {
		kB := decimal(strings.TrimSuffix(field(meminfo, key, ':'), " kB"))
		if kB == nil {
			return nil
		}
		return new(*kB << 10)
	}
	return device.Memory{Total: size("MemTotal"), Free: size("MemAvailable")}
}

func (s *scan) cpu() source.Reading {
	if s.Detail < device.DetailIdentity {
		return source.CPU("", s.ram)
	}
	cpuinfo := s.cpuinfo()
	x86 := field(cpuinfo, "model name", ':')
	powerPC, _, _ := strings.Cut(field(cpuinfo, "cpu", ':'), ",")
	board := field(cpuinfo, "Model", ':')
	return source.CPU(cmp.Or(x86, powerPC, board), s.ram)
}
