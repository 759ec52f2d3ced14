//go:build unix

package sysfs

import (
	"errors"
	"io"
	"slices"

	"golang.org/x/sys/unix"

	"devctl/internal/device"
	"devctl/internal/probe/kmsg"
)

const logPath = "dev/kmsg"

// isInLog reports whether this kernel drives the card or may have tried to, and so would log its faults.
func isInLog(c *card) bool {
	if c.Unbound {
		return isGPU(c) && c.Kind != device.Virtual && !c.isVirtualFunction()
	}
	return isGPU(c) && !device.IsPassthroughDriver(c.Driver)
}

// startLog reads the kernel log beside the other reads. Its result waits for that, and tells the cards what it holds.
func (s *scan) startLog(cards []*card) (finish func([]*card)) {
	var sought []kmsg.Card
	for _, c := range cards {
		if isInLog(c) {
			sought = append(sought, kmsg.Card{Addr: c.PCI, Vendor: c.Vendor})
		}
	}
	if len(sought) == 0 || s.Detail < device.DetailState {
		return func([]*card) {}
	}
	log, done := kmsg.New(sought), make(chan struct{})
	go func() {
		s.readLog(log)
		close(done)
	}()
	return func(answered []*card) {
		<-done
		for _, c := range answered {
			c.addLogged(log)
		}
	}
}

func (c *card) addLogged(log *kmsg.Log) {
	events, ofStart := log.Against(c.PCI)
	c.Health.Logged, c.Health.FailedStart = events, ofStart
	if i := slices.IndexFunc(events, func(e device.LogEvent) bool { return e.Effect == device.LogLost }); i >= 0 {
		c.Health.Observe(device.Observation{Fault: device.FaultLost, Evidence: events[i].Describe(), IsFromLog: true})
	}
}

// readLog reads as much of the log as it can, and notes what it cannot.
func (s *scan) readLog(log *kmsg.Log) {
	note := func(what, why string, failed bool) {
		s.root.gaps.add(device.Unchecked{What: what, Why: why, Failed: failed})
	}
	const whole = "the kernel log"
	fd, err := unix.Openat(s.root.fd, logPath, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC|unix.O_NOCTTY, 0)
	if err != nil {
		note(whole, whyLogIsClosed(err), isFailure(err))
		return
	}
	defer func() { _ = unix.Close(fd) }()
	file := &logFile{fd: fd}

	// Far more than a kernel keeps, so that a device which never ends cannot hang the scan.
	const longest = 256 << 20
	limited := &io.LimitedReader{R: file, N: longest}
	err = log.Append(limited)
	// An empty plain file is an empty log. An empty device is a container's stand-in, such as /dev/null.
	mayBeEmpty := file.isPlain() && !log.Foreign
	switch {
	case err != nil:
		note(whole, whyLogIsClosed(err), isFailure(err))
	case log.Records == 0 && !mayBeEmpty:
		note(whole, "/dev/kmsg holds no records", false)
	case limited.N == 0:
		note("the end of the kernel log", "it is longer than 256 MiB", true)
	case log.Wrapped || file.overrun:
		note("the start of the kernel log", "it has been overwritten", false)
	}
}

func whyLogIsClosed(err error) string {
	switch {
	case errors.Is(err, unix.ENOENT):
		return "there is no /dev/kmsg"
	case errors.Is(err, unix.EPERM), errors.Is(err, unix.EACCES):
		return "this user may not read /dev/kmsg"
	}
	return "reading /dev/kmsg: " + err.Error()
}

// logFile reads to the log's present end, where an os.File would wait for more.
type logFile struct {
	fd      int
	overrun bool // the kernel overwrote records before they were read
}

func (f *logFile) Read(buf []byte) (int, error) {
	for {
		n, err := unix.Read(f.fd, buf)
		switch {
		case n > 0:
			return n, nil
		case errors.Is(err, unix.EPIPE):
			f.overrun = true
		case errors.Is(err, unix.EINTR):
			continue
		case err == nil, errors.Is(err, unix.EAGAIN):
			return 0, io.EOF
		default:
			return 0, err
		}
	}
}

func (f *logFile) isPlain() bool {
	var stat unix.Stat_t
	return unix.Fstat(f.fd, &stat) == nil && stat.Mode&unix.S_IFMT == unix.S_IFREG
}
