package kmsg

import (
	"slices"

	"devctl/internal/device"
)

// history is what stands against one card.
type history struct {
	Card
	events  []event
	ofStart device.LogEvent
	resets  int
	// isRunning is set once the driver has finished starting. NVIDIA's starts cards later, and says nothing then.
	isRunning bool
}

type event struct {
	device.LogEvent
	isUnplaced bool // its line names no card, so any of the vendor's may be meant
}

// progress is a step in the life of a card's driver, which may end events.
type progress int

const (
	askedForRecovery progress = iota + 1
	wasReset
	// started is logged at the end of a driver's start, and so also after the failures of that start.
	started
	released  // by the driver
	foundAnew // by the bus
)

// manyResets is more than an occasional program's hang explains. amd/node-scraper reports even the first.
const manyResets = 10

func (l *Log) apply(m message, r record) {
	e := event{isUnplaced: m.addr == 0}
	e.Effect = m.effect
	e.Meaning = m.meaning
	e.Line = excerpt(r.text)
	e.Seconds = r.microseconds / 1e6
	concerned := 0
	for _, h := range l.cards {
		if m.concerns(h.Card) {
			concerned++
		}
	}
	if e.isUnplaced && concerned > 1 && !m.ofStart && m.effect != device.LogSwitch {
		e.Effect, e.Meaning = device.LogSuspect, e.Meaning+" (this card or another of its vendor's)"
	}
	for i := range l.cards {
		switch h := &l.cards[i]; {
		case m.concerns(h.Card):
			h.apply(m, e)
		case m.progress == wasReset && m.vendor == h.Vendor: // so that card was the one meant
			h.forget(func(e event) bool { return e.isUnplaced && endsWithReset(e) })
		}
	}
}

func (h *history) apply(m message, e event) {
	h.isRunning = h.isRunning && !m.whileStarting
	switch {
	case m.ofStart:
		// The last reason counts, since a driver goes on after some. That it then gave up adds nothing.
		if m.effect != device.LogNotStarted || h.ofStart.Effect == "" {
			h.ofStart = e.LogEvent
		}
	case m.effect != "":
		h.add(e)
	}

	switch m.progress {
	case askedForRecovery:
		for i, e := range h.events {
			h.events[i].Requested = endsWithReset(e)
		}
	case wasReset:
		h.forget(endsWithReset)
		h.countReset(m, e)
	case started:
		if h.isRunning {
			h.events, h.resets = nil, 0
		}
		// A module loads although it has failed with some card. A card's own line means that it has not.
		if m.addr != 0 || h.ofStart.Effect == device.LogUnsignedModule {
			h.ofStart = device.LogEvent{}
		}
		h.isRunning = true
	case released: // as it also does when its start fails, so the reason for that stays
		h.forget(endsWithReset)
		h.forget(func(e event) bool { return e.Effect == device.LogResets })
		h.resets, h.isRunning = 0, false
	case foundAnew:
		h.forget(func(e event) bool { return e.Effect != device.LogSwitch })
		h.ofStart = device.LogEvent{}
		h.resets = 0
		h.isRunning = h.Vendor == device.NVIDIA
	}
}

// add keeps the first event of each kind, as the likely cause. One that may be past yields to its return.
func (h *history) add(e event) {
	h.forget(func(old event) bool { return old.Meaning == e.Meaning && old.Requested })
	if !slices.ContainsFunc(h.events, func(old event) bool { return old.Meaning == e.Meaning }) {
		h.events = append(h.events, e)
	}
}

func (h *history) forget(isOver func(event) bool) { h.events = slices.DeleteFunc(h.events, isOver) }

func (h *history) countReset(m message, e event) {
	if !m.isFullReset {
		return
	}
	// The number in the driver's line also counts each attempt, and the resets of a suspend.
	if h.resets++; h.resets >= manyResets {
		e.Effect, e.Meaning = device.LogResets, "it has had to be reset again and again"
		h.add(e)
	}
}

func endsWithReset(e event) bool {
	lasting := []device.LogEffect{device.LogSwitch, device.LogResets, device.LogWorn, device.LogWornOut}
	return !slices.Contains(lasting, e.Effect)
}
