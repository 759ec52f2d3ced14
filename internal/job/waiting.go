package job

import (
	"slices"
	"time"

	"devctl/internal/device"
	"devctl/internal/pick"
)

// How often the first in the queue for a GPU reads the claims, and how often it asks the driver.
const (
	claimInterval = 15 * time.Millisecond
	// useInterval is for a GPU that no claim explains, and repairInterval finds GPUs that have been fixed or added.
	useInterval    = 500 * time.Millisecond
	repairInterval = 10 * time.Second
	// wakeInterval is for a GPU that cannot be asked without waking another.
	wakeInterval = time.Minute
)

// awaitChange sleeps until the machine is worth another probe, or until the deadline, and then looks.
func (s *searcher) awaitChange(deadline time.Time) error {
	s.Rest()
	hasNewChance := s.sleep(deadline)
	s.awaitOutput(deadline)
	if now := time.Now(); now.After(s.retryAt) && now.Before(deadline) {
		clear(s.failedTest)
	}
	mustWake := s.facts.Has(s.lacksUseOf) && time.Since(s.wokeAt) > wakeInterval
	if hasNewChance || mustWake {
		return s.probe(s.Request.Wake())
	}
	return s.probe(device.WakeNone)
}

// sleep reports whether it ended because a claim or an earlier waiter has let go of a device.
func (s *searcher) sleep(deadline time.Time) (hasNewChance bool) {
	// A job that asks for less looks for itself, since a GPU may do for it and not for those before it.
	asksNoMore := func(theirs pick.Needs, _ device.ID) bool { return theirs.AreWithin(s.place.Needs) }
	began := time.Now()
	for time.Now().Before(deadline) {
		promised, waiter := s.place.behind(s.place.Devices, asksNoMore)
		own := slices.DeleteFunc(slices.Clone(s.place.Devices), func(id device.ID) bool { return promised[id] != nil })
		if waiter != "" && len(own) == 0 {
			select {
			case <-s.place.departure(waiter):
			case <-time.After(min(heartbeat, time.Until(deadline))):
			}
			s.unclaimed = nil
			continue
		}
		for range useInterval / claimInterval {
			before := s.unclaimed
			s.unclaimed = s.Claims.unclaimed(own)
			isNew := func(id device.ID) bool { return !slices.Contains(before, id) }
			if slices.ContainsFunc(s.unclaimed, isNew) || time.Now().After(deadline) {
				return len(s.unclaimed) > 0
			}
			time.Sleep(claimInterval)
		}
		if len(s.unclaimed) > 0 || len(own) == 0 || time.Since(began) > repairInterval {
			break
		}
	}
	return false
}

// unclaimed returns those of the devices that no other job has.
func (c Claims) unclaimed(ids []device.ID) []device.ID {
	ids = slices.Clone(ids)
	for _, claim := range c.inForce(c.outer...) {
		ids = slices.DeleteFunc(ids, claim.overlaps)
	}
	return ids
}
