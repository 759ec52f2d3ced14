package saved

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"devctl/internal/device"
	"devctl/internal/fleet"
	"devctl/internal/hint"
)

// senders records who sent what, in order to tell at the end which hosts sent no inventory.
type senders struct {
	listed   fleet.HostSet
	answered map[string]bool // by label, which may be ""
	styles   map[style]bool  // of the hosts' labels that came with an inventory
	said     map[string]*remarks
	first    string // line of the other text
	damage   error  // of the first inventory that could not be read
}

// remarks is the lines with one label that are no inventory.
type remarks struct {
	count      int
	last       string // a failure comes after any greeting
	damage     error  // of a document among them
	quotedLine string // the last in sorted order, which is a cut inventory before it is a banner's rule
}

// style tells gpu7 from the "Warning" or "bash" that starts a message.
type style struct{ hasNumber, hasCapital bool }

func styleOf(label string) style {
	return style{strings.ContainsAny(label, digits), strings.ContainsFunc(label, unicode.IsUpper)}
}

func newSenders(listed fleet.HostSet) *senders {
	return &senders{listed: listed, answered: map[string]bool{}, styles: map[style]bool{}, said: map[string]*remarks{}}
}

// addAnswer also names the inventory. The name by which the admin reached a host goes before the host's own.
func (s *senders) addAnswer(p *piece) {
	switch {
	case p.label != "" && !isTask(p.label):
		p.inventory.Host = p.label
		s.styles[styleOf(p.label)] = true
	case p.inventory.Host == "" && len(s.answered) > 0: // a lone inventory may do without a name
		p.inventory.Host = p.place()
		p.inventory.IsNameless = true
	}
	s.answered[p.label] = true
	if r := s.said[p.label]; r != nil && p.label != "" && r.damage == nil { // it was only a greeting
		delete(s.said, p.label)
	}
}

// maxLabels bounds the memory for senders of other text, each of which may become a host with a finding.
const maxLabels = 100_000

var errTooManyLabels = hint.Errorf("check that this is the output of devctl; if so, check the cluster in parts",
	"it has text from more than 100,000 senders that sent no inventory")

func (s *senders) addOther(p *piece) error {
	if isGreeting := p.label != "" && s.answered[p.label] && p.problem == nil; isGreeting {
		return nil
	}
	r := s.said[p.label]
	if r == nil {
		if len(s.said) == maxLabels {
			return errTooManyLabels
		}
		r = &remarks{}
		s.said[p.label] = r
	}
	r.count++
	text := device.Brief(string(bytes.TrimSpace(p.text)), 120)
	if text != "" && !strings.HasPrefix(text, "hint: ") { // which follows devctl's own errors
		r.last = text
	}
	s.first = cmp.Or(s.first, text)
	if p.problem != nil {
		r.damage = p.problem
		if text != "{" { // which starts JSON of many lines, with other text around it
			s.damage = cmp.Or(s.damage, fmt.Errorf("on %s: %w", p.place(), p.problem))
		}
		text = device.Brief(text, 60) + " (" + p.problem.Error() + ")"
	}
	r.quotedLine = max(r.quotedLine, strings.TrimPrefix(p.label+": "+text, ": "))
	return nil
}

func (s *senders) silent() ([]Host, error) {
	hasHostList := !s.listed.IsEmpty()
	if !hasHostList && len(s.answered) == 0 {
		return nil, s.whyNoInventory()
	}
	var hosts []Host
	var other remarks
	for _, label := range slices.Sorted(maps.Keys(s.said)) {
		r := s.said[label]
		if !s.answered[label] && s.isHost(label) {
			hosts = append(hosts, Host{Name: label, Problem: r.problem()})
			continue
		}
		// With a list of hosts, other text cannot hide one. A damaged inventory is still reported.
		if !hasHostList || r.damage != nil {
			other.count += r.count
			other.quotedLine = max(other.quotedLine, r.quotedLine)
		}
	}
	if other.count == 0 {
		return hosts, nil
	}
	summary := other.quotedLine
	if !hasHostList && other.count > 1 {
		summary = fmt.Sprintf("%d lines, such as %s", other.count, other.quotedLine)
	}
	return append(hosts, Host{IsOtherText: true, Problem: errors.New(summary), damage: s.damage}), nil
}

// whyNoInventory is the error for input in which no inventory could be read.
func (s *senders) whyNoInventory() error {
	switch {
	case len(s.said) == 0:
		return hint.Errorf(saveOne, "it is empty")
	case s.damage != nil:
		return s.damage
	}
	return hint.Errorf(saveOne, "it holds no inventory on a line of its own, and starts with %q", s.first)
}

// problem is what a host sent in place of an inventory.
func (r *remarks) problem() error {
	if r.damage != nil {
		return r.damage
	}
	return errors.New(cmp.Or(r.last, "an empty line"))
}

// isHost reports whether a label that came with no inventory is a host's. The programs
// that carry a stream put their own names before their messages in just the same way.
func (s *senders) isHost(label string) bool {
	if !s.listed.IsEmpty() {
		return s.listed.Has(label)
	}
	program, _, _ := strings.Cut(label, "@")
	isCarrier := slices.Contains([]string{"clush", "pdsh", "srun", "ssh"}, program)
	return label != "" && !isTask(label) && !isCarrier && s.styles[styleOf(label)]
}
