package job

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"devctl/internal/device"
	"devctl/internal/hint"
)

const (
	// DeviceVariable gives a job the name of its device.
	DeviceVariable    = "DEVCTL_DEVICE"
	directoryVariable = "DEVCTL_LOCK_DIR"
	// claimVariable tells a devctl inside a job which claims it runs under, the outermost first.
	claimVariable = "DEVCTL_CLAIM"
)

// Claims are a machine's claims and waiting jobs. The zero value has none.
type Claims struct {
	dir   directory
	outer []string // the claims of the jobs around this process, some of which may have ended
	pane  string   // the tmux pane that this process is in, if any
}

// NewClaims returns the machine's claims, in the directory that the environment names.
func NewClaims(lookupEnv func(string) (string, bool)) Claims {
	outer, _ := lookupEnv(claimVariable)
	c := Claims{dir: defaultDirectory(), outer: strings.Fields(outer)}
	server, _ := lookupEnv("TMUX")
	pane, _ := lookupEnv("TMUX_PANE")
	c.pane = server + pane
	if chosen, _ := lookupEnv(directoryVariable); chosen != "" {
		chosen, _ = filepath.Abs(chosen)
		c.dir = directory(chosen)
	}
	return c
}

// inForce returns the claims, the oldest first, but for those that are named.
func (c Claims) inForce(except ...string) (claims []*record) {
	for _, name := range c.dir.names(claimSuffix) {
		if r := c.dir.read(name); r != nil && !slices.Contains(except, name) {
			claims = append(claims, r)
		}
	}
	return claims
}

// around returns the claims that this process runs under, the outermost first. The variable alone does not
// tell: a tmux server that a job has started gives the job's variables to every later session.
func (c Claims) around() (claims []*record) {
	for _, name := range c.outer {
		if r := c.dir.read(filepath.Base(name)); r != nil && r.Pane == c.pane {
			claims = append(claims, r)
		}
	}
	return claims
}

// Read sets the Claim of every GPU.
func (c Claims) Read(inv *device.Inventory) { markClaimed(inv, c.inForce()) }

func markClaimed(inv *device.Inventory, claims []*record) {
	for d := range inv.All() {
		d.Claim = nil
		for _, r := range slices.Backward(claims) { // so that the outermost stays
			isLeftToPartitions := len(d.Partitions) > 0 && !slices.Contains(r.Devices, d.ID)
			if r.overlaps(d.ID) && !isLeftToPartitions {
				d.Claim = &device.Claim{
					PID: r.PID, User: ownerOf(r.file), Command: r.Command, Script: r.Script,
					Seconds: new(int(r.age().Seconds())), Ended: r.hasEnded, IsOwn: isOwn(r.file),
				}
			}
		}
	}
}

// Claim is a job's hold on its devices.
type Claim struct {
	claims Claims
	file   *os.File // nil for a job on the CPU
}

var errTaken = errors.New("other jobs keep taking the GPUs first")

// take claims all of a record's devices, or none. It writes its claim before it looks for others, so of two
// jobs that want one device at least one sees the other and steps back. No job ever waits for a lock.
func (c Claims) take(r record) (*Claim, error) {
	r.Since = time.Now()
	f, err := c.dir.add(r, claimSuffix)
	if err != nil {
		return nil, c.unusable(err)
	}
	claim := &Claim{c, f}
	for _, other := range c.inForce(claim.names()...) {
		if slices.ContainsFunc(r.Devices, other.overlaps) {
			claim.Release()
			return nil, errTaken
		}
	}
	return claim, nil
}

// names lists the claims that the job runs under, its own last.
func (claim *Claim) names() []string {
	return append(slices.Clip(claim.claims.outer), filepath.Base(claim.file.Name()))
}

// Release gives the devices up.
func (claim *Claim) Release() { remove(claim.file) }

func (c Claims) unusable(err error) error {
	return hint.Errorf("set "+directoryVariable+" to a directory that all who share these GPUs can read and write",
		"cannot claim in %s: %w", c.dir, err)
}
