package job

import (
	"cmp"
	"slices"
	"time"

	"devctl/internal/device"
	"devctl/internal/pick"
)

// stragglerTime is how long a job waits for a GPU that is silent after others have answered.
const stragglerTime = 500 * time.Millisecond

// observations are what a search has seen of the machine.
type observations struct {
	facts    *device.Inventory
	probedAt time.Time // when the last probe began
	wokeAt   time.Time // when the last probe began that could wake a GPU
	// measured has the devices whose use a probe has shown.
	measured map[device.ID]bool
	// loadedSince has the devices on which only load has been in an earlier waiter's way, and since when.
	loadedSince map[device.ID]time.Time
	// hasSampledTwice is set once the search has waited for a load that is a rate.
	hasSampledTwice bool
	// stragglerWait is stragglerTime, or 0 for the whole timeout.
	stragglerWait time.Duration
}

func (s *searcher) probe(wake device.Wake) (err error) {
	s.probedAt = time.Now()
	if wake != device.WakeNone {
		s.wokeAt = s.probedAt
	}
	if s.facts, err = s.Probe(wake, s.stragglerWait); err != nil {
		return err
	}
	for d := range s.facts.All() {
		if d.State == device.Ready && d.IsUseKnown() {
			s.measured[d.ID] = true
		}
	}
	return nil
}

// probeFirst keeps one GPU that hangs from delaying a job that can have another as good.
func (s *searcher) probeFirst() error {
	if s.Request.Confine {
		s.stragglerWait = stragglerTime
	}
	if err := s.probe(s.Request.Wake()); err != nil || !s.Request.Confine || !s.facts.Has(isHung) {
		return err
	}
	choice, err := s.pick()
	mayBeBetter := func(d *device.Device) bool { return isHung(d) && d.Kind.Rank() < choice.Chosen[0].Kind.Rank() }
	if err == nil && !s.facts.Has(mayBeBetter) {
		return nil
	}
	s.stragglerWait = 0 // it may only be slow
	if err = s.probe(s.Request.Wake()); err == nil && s.facts.Has(isHung) {
		s.stragglerWait = stragglerTime
	}
	return err
}

func isHung(d *device.Device) bool { return d.Health.Has(device.FaultHung) }

// lacksUseOf reports whether the last probe lacks a device's use, which an earlier one showed.
// Its driver has failed, or was not asked so that another GPU could sleep.
func (s *searcher) lacksUseOf(d *device.Device) bool { return s.measured[d.ID] && !d.IsUseKnown() }

// hasTemporaryFailure reports whether a library failed in a way that the next try may not repeat.
func hasTemporaryFailure(inv *device.Inventory) bool {
	return inv.AwaitsFabric() || slices.ContainsFunc(inv.Probes, func(p device.Probe) bool {
		return p.Status == device.Timeout || p.Fault == device.FaultCrashed || p.Fault == device.FaultUnseen
	})
}

// exclusions returns what keeps the search from devices, beyond what the inventory shows.
func (s *searcher) exclusions(view *device.Inventory) map[device.ID]pick.Exclusion {
	exclusions := map[device.ID]pick.Exclusion{}
	promised := s.promised(view)
	for d := range view.All() {
		switch exclusion, hasFailedTest := s.failedTest[d.ID]; {
		case hasFailedTest:
			exclusions[d.ID] = exclusion
		case s.lacksUseOf(d):
			exclusions[d.ID] = pick.Exclusion{Reason: "its driver no longer says whether it is free", IsTemporary: true}
		case promised[d.ID] != nil:
			w := promised[d.ID].waiter()
			reason := "kept for a job that has waited longer (" + w.Who() + "), which needs " + w.Wanted
			exclusions[d.ID] = pick.Exclusion{Reason: reason, IsTemporary: true}
		}
	}
	return exclusions
}

// promised returns the earlier waiter who is to have each device. One that only load keeps from a device has it for as
// long as load may lag, or a job that shares could take each GPU in the second after its last job has left it.
func (s *searcher) promised(view *device.Inventory) map[device.ID]*record {
	loadedSince := map[device.ID]time.Time{}
	wouldDo := func(theirs pick.Needs, id device.ID) bool {
		areMet, butForLoad := theirs.AreMetBy(view, view.ByID(id))
		if butForLoad && !theirs.Idle {
			loadedSince[id] = cmp.Or(s.loadedSince[id], time.Now())
			return time.Since(loadedSince[id]) < loadLag
		}
		return areMet
	}
	isUnclaimed := func(d *device.Device) bool { return device.TakesJobs(d) && d.Claim == nil }
	promised, _ := s.place.behind(device.IDs(view.Select(isUnclaimed)), wouldDo)
	s.loadedSince = loadedSince
	return promised
}

// needsSecondSample reports whether a choice could change with a load that takes two readings.
func (s *searcher) needsSecondSample(choice Choice) bool {
	return !s.hasSampledTwice && slices.ContainsFunc(choice.Chosen, func(d *device.Device) bool {
		isRival := func(other *device.Device) bool { return other != d && other.Kind == d.Kind }
		mustBeFree := s.Request.Idle || s.Request.Exclusive && !s.Request.Shares
		staysUnused := s.Request.Confine && s.Request.LeavesJobOnCPU(choice.Inventory, d)
		return d.LoadPending && d.Usage.Percent == nil && !staysUnused && (mustBeFree || choice.Inventory.Has(isRival))
	})
}

func (s *searcher) takeSecondSample() error {
	s.hasSampledTwice = true
	time.Sleep(device.RateInterval)
	return s.probe(s.Request.Wake())
}
