// Package job waits for devices, claims them, and runs a command on them.
package job

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"devctl/internal/device"
	"devctl/internal/pick"
	"devctl/internal/probe/procs"
	"devctl/internal/stack"
)

// Search looks for the devices that meet a request, and waits for them if it may.
type Search struct {
	Request pick.Request
	Wait    time.Duration
	// Command is the job. Without one, nothing is claimed.
	Command []string
	Claims  Claims
	// Probe returns the machine's inventory as it is now. stragglerTime replaces
	// the timeout, if it is shorter and not 0, once one device has answered in full.
	Probe func(wake device.Wake, stragglerTime time.Duration) (*device.Inventory, error)
	// Verify makes sure that a job can use its choice. After a stack.PreStartFailure, the search goes on without those devices.
	Verify func(Choice) error
	// Rest unloads the drivers until the next Probe.
	Rest func()
	// Say tells the user that a wait has begun, and who is on each of the devices that would do.
	Say func(message string, taken []string)
	// AwaitOutput returns once a message can be written, which Ctrl-S in a terminal prevents, or at the deadline.
	AwaitOutput func(deadline time.Time)
}

// Choice is the outcome of a search. A search that fails still has its last ranking.
type Choice struct {
	Inventory *device.Inventory
	pick.Result
	Claim *Claim // set for a command
	// Position is the place in the queue that a refused job has, or would get. It counts from 1.
	Position int
}

const (
	// loadLag is how long a driver may still show the load of a job that has ended.
	loadLag = 2 * time.Second
	// freshFor is how long facts are good enough to start a job on.
	freshFor = 100 * time.Millisecond
	// mostLosses bounds the attempts in a row that are lost to other jobs.
	mostLosses = 1000
)

// searcher is a search under way.
type searcher struct {
	Search
	observations
	place     place
	isWaiting bool
	// firstPickAt is when the first choice was made, and pickedAt when the last one began.
	firstPickAt, pickedAt time.Time
	// unclaimed has the devices that had no claim when the claims were last read, and so bring no news by having none.
	unclaimed []device.ID
	// failedTest has the devices that failed their pre-start test. They are tried again at retryAt.
	failedTest map[device.ID]pick.Exclusion
	retryAt    time.Time
	// failingSince is when the present run of failed pre-start tests began.
	failingSince time.Time
}

// Find returns the choice, once there is one or the time is up.
//
// After a refusal the job joins the queue before it says so or sleeps. A job that comes later then
// already sees it, and cannot take the GPU that it waits for.
func (search Search) Find() (Choice, error) {
	if len(search.Command) > 0 {
		go makeRoomForClaim()
	}
	s := newSearcher(search)
	defer s.place.leave()
	if err := s.probeFirst(); err != nil {
		return Choice{}, err
	}
	for {
		choice, err := s.attempt()
		refusal, isRefused := errors.AsType[*pick.Refusal](err)
		if !isRefused {
			return choice, err
		}
		s.firstPickAt = cmp.Or(s.firstPickAt, time.Now())
		deadline := s.deadline(refusal)
		isWorthWaiting := refusal.Temporary || s.isWaiting || hasTemporaryFailure(s.facts)
		isLate := s.pickedAt.After(deadline)
		if !isWorthWaiting || isLate {
			choice.Position = s.place.position(refusal.Awaited)
			if isWorthWaiting && s.Wait > 0 {
				err = fmt.Errorf("gave up after %s: %w", brief(s.Wait), err)
			}
			return choice, err
		}
		if err := s.place.waitFor(refusal.Awaited, s.linger()); err != nil {
			return choice, s.Claims.unusable(err)
		}
		if s.Wait > 0 && !s.isWaiting {
			s.announceWait(refusal, deadline)
		}
		s.Request.StaysWith = choice.Vendor
		s.isWaiting = true
		if len(s.Request.Kinds) == 0 { // where only a library shows the GPUs, they vanish while its driver is away
			s.Request.GPU = true
		}
		if err := s.awaitChange(deadline); err != nil {
			return choice, err
		}
	}
}

// deadline is the end of the wait. Even a job that does not wait gives lagging load the time to fall.
func (s *searcher) deadline(refusal *pick.Refusal) time.Time {
	deadline := s.place.Since.Add(s.Wait)
	if grace := s.firstPickAt.Add(loadLag); refusal.MayBeBrief && s.Claims.dir != "" && grace.After(deadline) {
		return grace
	}
	return deadline
}

// linger is how long the job keeps its place for a GPU that it cannot take now.
func (s *searcher) linger() time.Duration {
	if len(s.failedTest) > 0 || slices.ContainsFunc(s.facts.Probes, device.Probe.HasFailed) {
		return outageTime
	}
	return lingerTime
}

func (s *searcher) announceWait(refusal *pick.Refusal, deadline time.Time) {
	message := fmt.Sprintf("%v; waiting up to %s, %s in the queue", refusal, brief(s.Wait),
		Ordinal(s.place.position(refusal.Awaited)))
	s.awaitOutput(deadline)
	s.Say(message, refusal.Taken)
}

// awaitOutput lets others pass while this process could not even say that its job starts.
func (s *searcher) awaitOutput(deadline time.Time) {
	s.place.isStalled.Store(true)
	s.AwaitOutput(deadline)
	s.place.isStalled.Store(false)
}

// Ordinal writes 1 as 1st, and 12 as 12th.
func Ordinal(n int) string {
	suffix := map[int]string{1: "st", 2: "nd", 3: "rd"}[n%10]
	if suffix == "" || n%100/10 == 1 {
		suffix = "th"
	}
	return strconv.Itoa(n) + suffix
}

// brief writes 8h in place of 8h0m0s.
func brief(d time.Duration) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}

func newSearcher(search Search) *searcher {
	around := &record{}
	outer := search.Claims.around()
	search.Claims.outer = nil
	for _, claim := range outer {
		search.Claims.outer = append(search.Claims.outer, claim.name)
		around = claim // the innermost stays
	}
	search.Request.Among = around.Devices
	self := record{
		Since: time.Now(), PID: os.Getpid(), Namespace: ownNamespace(), Clock: ownClock(), Command: "devctl",
		Pane: search.Claims.pane, Wanted: search.Request.Wanted(), Within: around.name, Needs: search.Request.Needs(),
	}
	_, self.Start = lookUp(self.PID)
	if command := search.Command; len(command) > 0 { // no other argument, since those may hold secrets
		self.Command, self.Script = filepath.Base(command[0]), procs.Script(command)
	}
	return &searcher{
		Search: search, observations: observations{measured: map[device.ID]bool{}}, failedTest: map[device.ID]pick.Exclusion{},
		place: place{record: self, dir: search.Claims.dir},
	}
}

// attempt picks and takes devices, until it has some or is refused.
func (s *searcher) attempt() (choice Choice, err error) {
	for range mostLosses {
		choice, err = s.pick()
		if err == nil && s.needsSecondSample(choice) {
			if err := s.takeSecondSample(); err != nil {
				return choice, err
			}
			continue
		}
		if err == nil {
			err = s.secure(&choice)
		}
		testFailure, hasFailedTest := errors.AsType[*stack.PreStartFailure](err)
		switch {
		case hasFailedTest:
			s.setAside(testFailure)
		case errors.Is(err, errTaken):
			time.Sleep(rand.N(2 * time.Millisecond)) // or two rivals could step back for ever
		default:
			return choice, err
		}
	}
	return choice, err
}

// setAside keeps the search from devices that failed their pre-start test. While the failure may be a brief one, and the job
// keeps its place in the queue, they are tried again soon.
func (s *searcher) setAside(testFailure *stack.PreStartFailure) {
	for _, id := range testFailure.Devices {
		s.failedTest[id] = pick.Exclusion{Reason: testFailure.Text, Fix: testFailure.Fix}
	}
	if time.Since(s.retryAt) > 2*repairInterval {
		s.failingSince = s.pickedAt
	}
	s.retryAt = time.Now().Add(repairInterval)
	if time.Since(s.failingSince) < outageTime {
		s.retryAt = time.Now().Add(useInterval)
	}
}

// pick chooses by the last probe, and by the claims and the queue as they are now.
func (s *searcher) pick() (Choice, error) {
	s.pickedAt = time.Now()
	view, request := s.facts.Clone(), s.Request
	if s.Claims.dir != "" {
		markClaimed(view, s.Claims.inForce(s.Claims.outer...))
	}
	s.unclaimed = device.IDs(view.Select(func(d *device.Device) bool { return d.Claim == nil }))
	if request.Exclusive {
		request.Excluded = s.exclusions(view)
	}
	result, err := pick.Best(view, request)
	return Choice{Inventory: view, Result: result}, err
}

// secure claims a choice, gives it the pre-start test, and makes sure that it is still free. The claim comes first,
// since the test takes long enough for another job to pick the same GPU. The last probe comes after the test,
// since a program that makes no claim may have started during it.
func (s *searcher) secure(choice *Choice) (err error) {
	if len(s.Command) == 0 || !slices.ContainsFunc(choice.Chosen, device.TakesJobs) {
		choice.Claim = &Claim{claims: s.Claims}
		return s.Verify(*choice)
	}
	claimed := s.place.record
	claimed.Devices = device.IDs(choice.Chosen)
	claim, err := s.Claims.take(claimed)
	if err != nil {
		return err
	}
	wasInQueue := s.place.own != nil
	s.place.leave() // the next in the queue need not wait for the drivers
	if err = s.Verify(*choice); err == nil {
		err = s.confirm(*choice)
	}
	if err != nil {
		if wasInQueue {
			_ = s.place.waitFor(claimed.Devices, outageTime)
		}
		claim.Release()
		return err
	}
	choice.Claim = claim
	return nil
}

// confirm looks again if the facts have gone stale, since a program that makes no claim may have come meanwhile.
// The queue no longer counts: whoever has joined it since has seen this job's claim.
func (s *searcher) confirm(choice Choice) error {
	if time.Since(s.probedAt) < freshFor {
		return nil
	}
	if err := s.probe(s.Request.Wake()); err != nil {
		return err
	}
	view, request := s.facts.Clone(), s.Request
	for d := range choice.Inventory.All() { // others' claims explain the use of a card that they share with this job
		if now := view.ByID(d.ID); now != nil {
			now.Claim = d.Claim
		}
	}
	request.Among = device.IDs(choice.Chosen)
	again, err := pick.Best(view, request)
	if err != nil || !device.TakesJobs(again.Chosen[0]) || slices.ContainsFunc(again.Chosen, s.lacksUseOf) {
		return errTaken
	}
	return nil
}
