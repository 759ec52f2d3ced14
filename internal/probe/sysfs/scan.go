//go:build unix

package sysfs

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"devctl/internal/device"
	"devctl/internal/hint"
)

// scan is one reading of one root. Its fields do not change once cards are being read.
type scan struct {
	Options
	path string // the root with no final slash
	root dir
	// users counts Scan and the goroutines that read cards, which may outlive it. The last one closes root.
	users atomic.Int32

	ram       device.Memory
	kfd       kfdTopology
	nvidia    nvidiaDriver
	dev       func() []string // the entries of dev, read on first use
	cpuinfo   func() string   // read on first use
	chassis   func() chassis  // read on first use
	amdgpuIDs func() string   // the machine's own list of AMD's products, read on first use
}

// Scan reads a root. It fails only if it cannot tell which devices there are:
// whatever else is odd costs one field or one card.
func Scan(o Options) (Machine, error) {
	// A card that is removed, bound or unbound in mid-scan leaves facts that were never true together.
	const attempts = 3
	for attempt := 1; ; attempt++ {
		s, err := newScan(o)
		if isShortage(err) {
			return Machine{}, shortageError(err)
		}
		if err != nil {
			const advice = "--root takes the directory that holds a machine's sys, proc and dev"
			return Machine{}, hint.Errorf(advice, "cannot read root %q: %w", o.Root, err)
		}
		m, steady, err := s.machine()
		s.release()
		if err != nil || steady || attempt == attempts {
			return m, err
		}
	}
}

func newScan(o Options) (*scan, error) {
	fd, err := unix.Open(cmp.Or(o.Root, "/"), dirFlags, 0)
	if err != nil {
		return nil, err
	}
	root := dir{fd, &gaps{}}
	if o.Root != "" && !slices.ContainsFunc([]string{"sys", "proc", "dev"}, root.exists) {
		root.close()
		return nil, errors.New("it has no sys, proc or dev")
	}
	if o.MayOpen == nil {
		o.MayOpen = mayOpen
	}
	s := &scan{Options: o, path: strings.TrimRight(o.Root, "/"), root: root}
	s.dev = sync.OnceValue(func() []string { return root.list("dev") })
	s.cpuinfo = sync.OnceValue(func() string { return root.read("proc/cpuinfo") })
	s.amdgpuIDs = sync.OnceValue(s.readAMDGPUIDs)
	s.chassis = sync.OnceValue(s.readChassis)
	s.retain()
	return s, nil
}

func (s *scan) retain() { s.users.Add(1) }

func (s *scan) release() {
	if s.users.Add(-1) == 0 {
		s.root.close()
	}
}

// machine reads everything, and reports whether all cards stayed as they were meanwhile. Others are left out.
func (s *scan) machine() (m Machine, steady bool, err error) {
	s.ram = s.readRAM()
	s.kfd = s.readKFD()
	s.nvidia = s.readNVIDIADriver()

	cards := s.pciCards()
	inParallel(len(cards), 4, func(i int) {
		for _, st := range cachedSteps {
			s.take(st, cards[i])
		}
	})
	// With a card or its KFD node overlooked, the others would get wrong numbers.
	if err := s.root.gaps.shortage(); err != nil {
		for _, c := range cards {
			c.dir.close()
		}
		return Machine{}, false, shortageError(err)
	}
	finishLog := s.startLog(cards)
	cards = s.askDrivers(cards)
	finishLog(cards)
	s.markSplitSlots(cards)
	s.judgeNVIDIANodes(cards)
	found := len(cards)
	cards = slices.DeleteFunc(cards, s.hasChanged)

	m.Host = s.hostname()
	m.System = s.system()
	if s.Detail >= device.DetailInventory {
		m.NICs = s.readNICs()
	}
	m.Devices = append(append(nestFunctions(cards), s.platformDevices()...), s.cpu())
	m.InContainer = s.hasDev() && !s.isHostDev()
	m.WSL = s.root.exists("dev/dxg")
	m.NVIDIANodes = m.WSL || s.root.exists("dev/nvidiactl") || s.root.exists("dev/nvidia0")
	m.Unchecked = s.root.gaps.unchecked()
	return m, len(cards) == found, nil
}
