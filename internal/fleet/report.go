package fleet

import (
	"cmp"
	"maps"
	"slices"

	"devctl/internal/device"
)

// Level is a verdict, numbered as the Nagios convention numbers exit statuses.
type Level int

// The levels.
const (
	Healthy Level = iota
	Warnings
	Errors
	CannotTell
)

func (l Level) String() string { return [...]string{"ok", "warning", "error", "unknown"}[l] }

// MarshalText writes the level as a word.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// LevelOf is the verdict on some findings. Only an error outweighs a probe that failed.
func LevelOf(findings []device.Finding, probeFailed bool) Level {
	level := Healthy
	for _, f := range findings {
		level = max(level, Level(f.Severity.Level()))
	}
	if probeFailed && level != Errors {
		return CannotTell
	}
	return level
}

// Report is the outcome of a check.
type Report struct {
	Status     Level            `json:"status"`
	Hosts      int              `json:"hosts"`
	Groups     []Group          `json:"groups"`
	Torch      []Build          `json:"torch"`
	JAX        []Build          `json:"jax"`
	TensorFlow []Build          `json:"tensorflow"`
	Unchecked  []Unchecked      `json:"unchecked"`
	Findings   []device.Finding `json:"findings"`
	// Answered is the number of hosts that sent an inventory.
	Answered int `json:"-"`
	// Hidden says, of a single host, how masks hide all its GPUs; or it is "".
	Hidden string `json:"-"`

	// IsWorkstation is set for a single host on which people would expect a framework to be found.
	IsWorkstation bool   `json:"-"`
	Policy        Policy `json:"-"`
}

// Group is hosts that are alike.
type Group struct {
	Hosts   string `json:"hosts"` // folded, as in gpu[001-127,129]
	Count   int    `json:"count"`
	Summary string `json:"summary"`
}

// Build is a build of a framework, and the hosts on which it was read.
type Build struct {
	Framework device.Framework `json:"-"`
	Version   string           `json:"version"`
	Path      string           `json:"path,omitempty"`
	Hosts     string           `json:"hosts"`
}

func (r *Report) addBuilds(builds tally[Build]) {
	lists := map[device.Framework][]Build{}
	byVersion := func(a, b Build) int { return cmp.Or(cmp.Compare(a.Version, b.Version), cmp.Compare(a.Path, b.Path)) }
	for _, b := range slices.SortedFunc(maps.Keys(builds), byVersion) {
		b.Hosts = FoldHosts(builds[b])
		lists[b.Framework] = append(lists[b.Framework], b)
	}
	r.Torch, r.JAX = lists[device.FrameworkTorch], lists[device.FrameworkJAX]
	r.TensorFlow = lists[device.FrameworkTensorFlow]
}

// Builds returns those of all frameworks.
func (r Report) Builds() []Build { return slices.Concat(r.Torch, r.JAX, r.TensorFlow) }

// Unchecked is something that was not looked at, and where.
type Unchecked struct {
	device.Unchecked
	Hosts string   `json:"hosts"`
	Names []string `json:"-"` // of the hosts
}

// HasFailed reports whether the probe should have worked.
func (u Unchecked) HasFailed() bool { return u.Failed }

// ExitStatus is the level, unless the policy lets all of its warnings pass.
func (r Report) ExitStatus() int {
	if r.Status == Warnings && !slices.ContainsFunc(r.Findings, r.Policy.FailOn.fails) {
		return 0
	}
	return int(r.Status)
}

// Troubled returns the hosts that have a finding which fails, or on which a probe failed.
func (r Report) Troubled(on FailOn) (hosts []string) {
	for _, f := range r.Findings {
		if on.fails(f) {
			hosts = append(hosts, f.Host)
		}
	}
	for _, u := range r.Unchecked {
		if u.Failed {
			hosts = append(hosts, u.Names...)
		}
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

// Failing returns the hosts that fail, as other programs can take them: by the user's own
// names, where Policy.Hosts has them. Those whose name is no host's, such as "line 7", come apart.
func (r Report) Failing() (named, nameless []string) {
	for _, host := range r.Troubled(r.Policy.FailOn) {
		name := cmp.Or(r.Policy.Hosts.find(host), WithoutUser(host))
		if name != "" && name[0] != '-' && isHostText(name) {
			named = append(named, name)
		} else {
			nameless = append(nameless, host)
		}
	}
	return named, nameless
}

// SortFindings puts the worst first. Those of one host keep their order, in which a cause comes before its effects.
func SortFindings(findings []device.Finding, manyHosts bool) {
	if manyHosts {
		slices.SortStableFunc(findings, func(a, b device.Finding) int {
			return cmp.Or(cmp.Compare(a.Code, b.Code), cmp.Compare(a.Host, b.Host),
				cmp.Compare(a.Device, b.Device), cmp.Compare(a.Text, b.Text))
		})
	}
	device.SortFindings(findings)
}

// tally records which hosts share each value.
type tally[T comparable] map[T][]string

func (t tally[T]) add(value T, hosts ...string) { t[value] = append(t[value], hosts...) }
