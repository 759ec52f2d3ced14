package device

import "slices"

// Link is the PCIe link between a card and its slot. No link has zero lanes
// or generation zero, so unknown values are simply left out.
type Link struct {
	Width     int `json:"width,omitzero"`
	MaxWidth  int `json:"max_width,omitzero"`
	SlotWidth int `json:"slot_width,omitzero"`
	Gen       int `json:"generation,omitzero"`
	MaxGen    int `json:"max_generation,omitzero"`  // that card and slot both offer
	CardGen   int `json:"card_generation,omitzero"` // that the card alone offers

	Wiring Wiring `json:"wiring,omitempty"`
}

// Health holds the facts from which findings are made.
type Health struct {
	Faults
	LibraryHealth
	KernelHealth
	Setup
}

// ComputeMode is a setting that restricts who may compute on a device.
type ComputeMode string

// The modes. The default, which restricts nobody, is "".
const (
	ModeProhibited ComputeMode = "prohibited"
	ModeExclusive  ComputeMode = "exclusive"
)

// Fault is a failure that a source observed, in a probe or in one device.
type Fault string

// The faults.
const (
	FaultLost       Fault = "lost"
	FaultHung       Fault = "hung"
	FaultCrashed    Fault = "crashed"
	FaultPermission Fault = "permission"
	FaultBlocked    Fault = "blocked" // kept from this process on purpose
	FaultExcluded   Fault = "excluded"
	FaultMismatch   Fault = "mismatch"
	FaultFabric     Fault = "fabric"
	FaultNoDriver   Fault = "no-driver"
	FaultInit       Fault = "init"
	FaultUnseen     Fault = "unseen" // the source lacks what would tell
	FaultStatic     Fault = "static" // this build cannot load libraries
)

// Observation is a fault with its evidence.
type Observation struct {
	Fault    Fault  `json:"fault,omitempty"`
	Evidence string `json:"evidence,omitempty"`
	// Library is the one that observed it, if any.
	Library Runtime `json:"-"`
	// IsFromLog is set if it was only read in the kernel log, and so may be over.
	IsFromLog bool `json:"-"`
}

// Faults is every fault that the sources observed in one device, each once.
// An inventory has the first under keys of its own. A copy is independent of its original.
type Faults struct {
	First  Observation   `json:",embed"`
	Others []Observation `json:"other_faults,omitempty"`
}

// All returns the faults in the order in which they were observed.
func (f *Faults) All() []Observation {
	if !f.Faulty() {
		return nil
	}
	return append([]Observation{f.First}, f.Others...)
}

// Faulty reports whether any fault was observed.
func (f *Faults) Faulty() bool { return f.First.Fault != "" }

// Has reports whether the fault was observed.
func (f *Faults) Has(fault Fault) bool {
	_, found := f.Evidence(fault)
	return found
}

// Evidence returns what showed the fault, if it was observed.
func (f *Faults) Evidence(fault Fault) (string, bool) {
	for _, o := range f.All() {
		if o.Fault == fault {
			return o.Evidence, true
		}
	}
	return "", false
}

// Add records a fault. Of two sources that observe the same one, the first gives the evidence.
func (f *Faults) Add(fault Fault, evidence string) {
	f.Observe(Observation{Fault: fault, Evidence: evidence})
}

// Observe is Add for a whole observation.
func (f *Faults) Observe(o Observation) {
	if o.Fault != "" && !f.Has(o.Fault) {
		f.set(append(f.All(), o))
	}
}

// Remove withdraws a fault that a better source has disproved.
func (f *Faults) Remove(fault Fault) {
	f.set(slices.DeleteFunc(f.All(), func(o Observation) bool { return o.Fault == fault }))
}

func (f *Faults) set(all []Observation) {
	*f = Faults{}
	if len(all) > 0 {
		f.First = all[0]
	}
	if len(all) > 1 {
		f.Others = all[1:]
	}
}
