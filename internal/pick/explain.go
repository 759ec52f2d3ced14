package pick

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"devctl/internal/device"
	"devctl/internal/hint"
)

// Refusal is a request that no device meets.
type Refusal struct {
	// Temporary is set if claims ending or memory being freed could change the answer.
	Temporary    bool
	Why          string
	wanted, next string
}

func (r *Refusal) Error() string { return "cannot find " + r.wanted + ": " + r.Why }

// Hint says what to try.
func (r *Refusal) Hint() string { return r.next }

// Wanted describes the request, as in "2 NVIDIA GPUs with 20 GiB free".
func (r Request) Wanted() string {
	var kinds []string
	for _, k := range r.Kinds {
		kinds = append(kinds, string(k))
	}
	noun := "GPU"
	if slices.Contains(r.Kinds, device.CPU) {
		noun = "device"
	}
	s := strings.Join(strings.Fields(strings.Join(kinds, " or ")+" "+r.Vendor.Title()+" "+noun), " ")
	if r.Count > 1 {
		s = fmt.Sprintf("%d %ss of one vendor and kind", r.Count, s)
	} else {
		s = "one " + s
	}
	if r.MinFree > 0 {
		s += " with " + device.FormatBytes(r.MinFree) + " free"
	}
	if r.For != nil {
		s += " for " + r.For.Name
	}
	return s
}

// refuse says how near the machine comes.
func (c *contest) refuse(ranking []Entry) error {
	r := &Refusal{
		Temporary: len(c.teams(ranking, occupied)) > 0, wanted: c.Wanted(),
		next: `"devctl best --explain" with the same options shows why each device lost`,
	}
	possible, free := map[team]int{}, map[team]int{}
	var nearest *Entry
	for i, e := range ranking {
		if e.bar <= occupied {
			possible[teamOf(e.Device)]++
		}
		if e.bar == none {
			free[teamOf(e.Device)]++
		} else if nearest == nil && (e.bar != unwanted || e.Kind.IsGPU()) && (r.Temporary || e.bar > occupied) ||
			nearest != nil && e.bar == tooSmall && nearest.bar == tooSmall && total(e.Device) > total(nearest.Device) {
			nearest = &ranking[i]
		}
	}
	most := func(counts map[team]int) (n int) {
		for _, count := range counts {
			n = max(n, count)
		}
		return n
	}
	switch {
	case r.Temporary:
		r.Why = fmt.Sprintf("%d of %d suitable are free; %s: %s", most(free), most(possible), nearest.Label(), nearest.Reason)
		r.next = "--wait 10m waits for one to come free"
	case len(possible) > 0:
		r.Why = fmt.Sprintf("this machine has only %d, such as %s", most(possible), describe(ranking[0].Device))
	case nearest == nil:
		r.Why = "this machine has no GPU"
		r.next = `"devctl list --all" shows what it has`
	default:
		r.Why = "the nearest is " + nearest.Label() + ": " + nearest.Reason
		if nearest.bar == foreign {
			r.next = "pass --vendor " + string(nearest.Vendor) + " if the name is for a torch built for " + nearest.Vendor.Title()
		}
	}
	return r
}

func total(d *device.Device) uint64 { return *cmp.Or(d.Memory.Total, new(uint64(0))) }

func describe(d *device.Device) string {
	if d.Memory.Free == nil {
		return d.Label()
	}
	return d.Label() + " with " + device.FormatBytes(*d.Memory.Free) + " free"
}

func (c *contest) nameless(d *device.Device) error {
	asked := cmp.Or(c.For.Via(c.inv, d), d.ComputeRuntime()).Title()
	return hint.Errorf("only "+asked+" can tell; run devctl on the machine itself, with --probe all if the GPU sleeps",
		"the best device is %s, but its %s name is not known", d.Label(), c.For.Name)
}

// explain gives a reason to the devices that nothing barred.
func (c *contest) explain(ranking []Entry, chosen []*device.Device) {
	last := chosen[len(chosen)-1]
	for i := range ranking {
		switch e := &ranking[i]; {
		case e.bar != none:
		case slices.Contains(chosen, e.Device):
			e.Chosen, e.Reason = true, strings.TrimSuffix("chosen; "+holder(e.Device), "; ")
		case c.compare(e.Device, last) < 0, c.count > 1 && teamOf(e.Device) != teamOf(last) && e.Kind == last.Kind:
			e.Reason = "not of the same vendor and kind as the chosen"
		case e.Kind != last.Kind:
			e.Reason = string(e.Kind) + " ranks below " + string(last.Kind)
		case holder(e.Device) != "" && holder(last) == "":
			e.Reason = holder(e.Device)
		case e.Memory.Total == nil && e.Memory.Free == nil && wholeGiB(last) > 0:
			e.Reason = "its memory is not known"
		case wholeGiB(e.Device) < wholeGiB(last):
			e.Reason = fmt.Sprintf("less memory: %d GiB against %d", wholeGiB(e.Device), wholeGiB(last))
		default:
			e.Reason = "as good, but later in order"
		}
	}
}

// notes tells of broken GPUs, and of why the choice is less than the machine seems to offer.
func (c *contest) notes(r Result) (notes []string) {
	if len(r.Chosen) == 0 {
		return nil
	}
	var faulty []Entry
	for _, e := range r.Ranking {
		finding := c.findings[e.ID]
		switch {
		case e.bar == broken && (finding.Severity != device.Info || e.State == device.Unknown):
			faulty = append(faulty, e)
		case e.bar >= unsuited && e.bar <= broken && e.Kind.IsGPU() && r.Chosen[0].Kind == device.CPU && len(notes) == 0:
			notes = append(notes, "chose the CPU over "+e.Label()+": "+e.Reason)
		case e.Chosen && e.Kind.IsGPU() && holder(e.Device) != "":
			notes = append(notes, e.Label()+" is "+holder(e.Device))
		}
	}
	if len(faulty) > 0 {
		more := ""
		if len(faulty) > 1 {
			more = fmt.Sprintf(" and %d more", len(faulty)-1)
		}
		notes = append(notes, "passed over "+faulty[0].Label()+more+": "+faulty[0].Reason+`; see "devctl check"`)
	}
	return notes
}
