// Package sysfs finds GPUs in Linux's sys, proc and dev, under any root. It
// opens no device but the kernel log, and reads nothing that would wake a sleeping GPU.
package sysfs

import (
	"time"

	"devctl/internal/device"
	"devctl/internal/probe/source"
	"devctl/internal/probe/wait"
)

// Options say where and how closely to look.
type Options struct {
	Root   string // "" for this machine
	Detail device.Detail
	// Timeout bounds the reads that a driver answers.
	Timeout time.Duration
	// StragglerTime replaces the timeout, if it is shorter and not 0, once one GPU has answered in full.
	StragglerTime time.Duration
	Slow          wait.Announcer
	// MayOpen replaces access(2).
	MayOpen func(path string) error
}

// Machine is what the files say.
type Machine struct {
	Host      string
	System    device.System
	Devices   []source.Reading // in PCI order, then platform devices, then the CPU
	NICs      []device.NIC
	Unchecked []device.Unchecked
	// NVIDIANodes is set if /dev offers an NVIDIA or WSL driver, whatever the bus shows.
	NVIDIANodes bool
	WSL         bool
	InContainer bool
}
