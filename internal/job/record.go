package job

import (
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"devctl/internal/device"
	"devctl/internal/pick"
)

// The endings of the files in the directory.
const (
	claimSuffix  = ".claim"
	waiterSuffix = ".wait"
)

// record is the file of a claim, or of a place in the queue. It is written once, by the process that it is about.
// That process locks it, and the kernel drops the lock when the last process that has the file open ends.
type record struct {
	Devices []device.ID
	Since   time.Time

	PID int
	// Start tells the process from a later one with the same PID, and Namespace says where that PID counts.
	Start, Namespace string
	// Clock says which clock Start was read on, since a time namespace shifts it.
	Clock           string `json:",omitzero"`
	Command, Script string
	// Pane is the tmux pane that the job was started in, if any.
	Pane string `json:",omitzero"`

	// The rest is a waiter's.
	Wanted string     `json:",omitzero"`
	Needs  pick.Needs `json:",omitzero"`
	Within string     `json:",omitzero"` // the claim among whose GPUs it waits

	name string
	file os.FileInfo
	// hasEnded is set if only what the process has left in the background holds the lock.
	hasEnded bool
}

// directory is where a machine's claims are.
type directory string

func (dir directory) path(name string) string { return filepath.Join(string(dir), name) }

// ticket starts the name of a record, so that names sort in order of arrival.
func ticket(arrival time.Time) string { return fmt.Sprintf("%016x", arrival.UnixNano()) }

// add writes a record, and returns its open file, which holds the lock. That is read-only, since a job inherits it.
func (dir directory) add(r record, suffix string) (*os.File, error) {
	if err := dir.create(); err != nil {
		return nil, err
	}
	name := fmt.Sprintf("%s-%016x%s", ticket(r.Since), rand.Uint64(), suffix)
	writer, err := os.OpenFile(dir.path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return nil, err
	}
	_ = writer.Chmod(0o644) // whatever the umask
	// Readers skip an empty file, so none finds the record without its lock.
	holder, err := dir.open(name)
	if err == nil {
		err = lock(holder)
	}
	if err == nil {
		err = json.MarshalWrite(writer, r, jsontext.AllowInvalidUTF8(true))
	}
	if err = cmp.Or(err, writer.Close()); err != nil {
		_ = holder.Close()
		_ = os.Remove(writer.Name())
		return nil, err
	}
	return holder, nil
}

// remove ends a record of this process's own. The file may be nil.
func remove(f *os.File) {
	if f.Close() == nil {
		_ = os.Remove(f.Name())
	}
}

// names lists the records of one sort, in order of arrival.
func (dir directory) names(suffix string) (names []string) {
	entries, _ := os.ReadDir(string(dir))
	for _, e := range entries {
		if e.Type().IsRegular() && strings.HasSuffix(e.Name(), suffix) {
			names = append(names, e.Name())
		}
	}
	return names
}

// open cannot hang, whatever has been put in the record's place.
func (dir directory) open(name string) (*os.File, error) {
	return os.OpenFile(dir.path(name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// read returns a record if it is in force. It removes one that will never be again, where this user may.
func (dir directory) read(name string) *record {
	const longest = 1 << 20
	f, err := dir.open(name)
	if err != nil {
		return nil
	}
	r := &record{}
	isWhole := json.UnmarshalRead(io.LimitReader(f, longest), r) == nil && r.PID > 0
	r.name = name
	r.file, err = f.Stat()
	isLocked := isWhole && isLocked(f)
	_ = f.Close()
	if !isWhole || err != nil {
		return nil
	}
	state := r.processState()
	r.hasEnded = state == ended
	if state == ended || r.Namespace != ownNamespace() { // here, that number may be another process's
		r.PID = 0
	}
	switch {
	case state == running: // it needs no lock, since many programs close what they inherit
		return r
	case isLocked && (state == unseen || r.age() < device.GracePeriod):
		return r
	case state == ended || r.age() > 24*time.Hour: // until then, it may count for those who can see its process
		_ = os.Remove(f.Name())
	}
	return nil
}

// processState is what can be told from here of the process that a record is about.
type processState int

const (
	unseen processState = iota // it is in another container, or on Windows
	running
	ended
)

func (r *record) processState() processState {
	if r.Namespace != ownNamespace() {
		return unseen
	}
	state, start := lookUp(r.PID)
	// Where the starts cannot be compared, a process that has the PID is taken for the job.
	canCompare := start != "" && r.Start != "" && (r.Clock == "" || r.Clock == ownClock())
	if state == running && canCompare && start != r.Start {
		return ended
	}
	return state
}

// age is the time since the file was written, or last touched.
func (r *record) age() time.Duration { return time.Since(r.file.ModTime()) }

// overlaps reports whether the record has a device, the card of which that is part, or one of its partitions.
func (r *record) overlaps(id device.ID) bool {
	return slices.ContainsFunc(r.Devices, func(own device.ID) bool {
		return own == id || own == id.Card() || own.Card() == id
	})
}
