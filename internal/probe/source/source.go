// Package source is what the library probes have in common: how they report.
//
// A probe runs in a worker process and is called once for each request, never
// twice at a time. It loads and starts its library only once, through [Library].
//
// A worker whose probe ends with any status but OK is replaced, so a failed start is not remembered.
// Whatever else a probe creates in its library, it releases before it returns.
package source

import (
	"bytes"
	"cmp"
	"fmt"
	"sync"

	"devctl/internal/device"
	"devctl/internal/probe/dl"
)

// Func asks one library for what is needed, and returns how that ended.
type Func func(detail device.Detail, out Sink) device.Probe

// Library returns a function that loads the first of the named libraries and starts it, both only once.
func Library(start func(dl.Lib) device.Probe, names ...string) func() (dl.Lib, device.Probe) {
	return sync.OnceValues(func() (dl.Lib, device.Probe) {
		lib, err := dl.Open(names...)
		if err != nil {
			return lib, Absent(err)
		}
		end := start(lib)
		end.Path, end.Directory = lib.Path, lib.Directory
		return lib, end
	})
}

// Sink takes what a library says of the device in a slot, which is its place
// in the library's own list. A later call for a slot replaces an earlier one,
// so a probe can hand over what it has before a call that may never return;
// done marks the last. It may be called from several goroutines.
// It reports whether the request is for that device, which only [Sink.Each] needs to know.
type Sink func(slot int, d *Reading, done bool) (wanted bool)

// Each describes the devices that a runtime lists, all at once so that one that is stuck does not hold up the others.
// If the library crashes, the worker layer asks again for each device alone, and so finds the one to blame.
// For that, describe makes every call that concerns its device, and needs nothing from another device's description.
// It calls save whenever it has learnt more of which device this is.
func (out Sink) Each(r device.Runtime, count int, describe func(index int, d *Reading, save func())) {
	// All are announced before any can crash the library.
	var wanted []*Reading
	for index := range min(count, dl.MaxCount) {
		if d := new(Numbered(r, index)); out(index, d, false) {
			wanted = append(wanted, d)
		}
	}
	var wg sync.WaitGroup
	for _, d := range wanted {
		index := *d.Index
		wg.Go(func() {
			describe(index, d, func() { out(index, d, false) })
			out(index, d, true)
		})
	}
	wg.Wait()
}

// Failure is the evidence of the first call about the device that failed, or "".
func (s *Reading) Failure() string {
	if s.Health.Faulty() || len(s.Health.Unread) == 0 {
		return s.Health.First.Evidence
	}
	return s.Health.Unread[0].Why
}

// Report is all that one library said.
type Report struct {
	Probe   device.Probe
	Devices []Reading
}

// OK is the end of a probe whose library answered.
var OK = device.Probe{Status: device.OK}

// Absent is the end of a probe whose library is not installed.
func Absent(err error) device.Probe {
	return device.Probe{Status: device.Absent, Detail: err.Error(), Directory: dl.DirectoryOf(err)}
}

// Failed is the end of a probe whose library refused to start.
func Failed(fault device.Fault, format string, args ...any) device.Probe {
	return device.Probe{Status: device.Failed, Fault: fault, Detail: fmt.Sprintf(format, args...)}
}

// Failures says what a library's return codes mean.
type Failures[Code ~int32] map[Code]struct {
	Fault device.Fault
	Words string
}

// Explain returns the fault behind a call's code, and the evidence in words. ownName is the library's for the code, or "".
func (f Failures[Code]) Explain(call string, code Code, ownName string) (device.Fault, string) {
	words := cmp.Or(f[code].Words, ownName, "unknown error")
	return cmp.Or(f[code].Fault, device.FaultInit), fmt.Sprintf("%s returned %v (%s)", call, code, words)
}

// Failed is the end of a probe in which a call that concerns all devices returned a code.
func (f Failures[Code]) Failed(call string, code Code, ownName string) device.Probe {
	fault, why := f.Explain(call, code, ownName)
	return Failed(fault, "%s", why)
}

// UUID writes 16 bytes as nvidia-smi does; all zeros is no identity.
func UUID(b []byte) string {
	if blank(b[:16]) {
		return ""
	}
	return fmt.Sprintf("GPU-%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:16])
}

// LUID writes Windows' 8-byte adapter ID.
func LUID(b []byte) string {
	if blank(b[:8]) {
		return ""
	}
	return fmt.Sprintf("%x", b[:8])
}

func blank(b []byte) bool { return len(bytes.Trim(b, "\x00")) == 0 }

// CUDAVersion writes 12040 as 12.4.
func CUDAVersion(v int) string { return fmt.Sprintf("%d.%d", v/1000, v%1000/10) }

// Size is a memory size, of which zero means that the driver does not say.
func Size(n uint64) *uint64 {
	if n == 0 {
		return nil
	}
	return &n
}
