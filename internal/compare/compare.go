// Package compare finds the odd one among cards of one model, and among hosts that have them.
// One table of facts serves both. It does no I/O.
package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"devctl/internal/device"
)

// Fact is something in which cards of one model should agree.
type Fact struct {
	Name   string
	Phrase string // a format that makes a value's text follow "has"
	// Singular takes the place of Phrase for a count of one.
	Singular string
	Fix      string
	// Unranked is set if no value is better than another, so that any but the commonest is odd.
	Unranked bool
	// Margin is the share by which a value may fall short of the usual one.
	Margin float64
	// Code is set if the fact has a finding of its own, which then also serves for an odd card.
	Code device.Code

	// of gives the zero Value where the fact is not known, differs by design, or shows a fault that a rule reports.
	of func(*device.Inventory, *device.Device) Value
	// mayDiffer is true of a card that need not be like the identical cards in its host.
	mayDiffer func(*device.Device) bool
	// takesMajority is set if a card is odd only where most identical cards are better. Otherwise half of them do.
	takesMajority bool
}

// Value is what a card or a host has of one fact. The zero Value is unknown, and is never compared.
type Value struct {
	Text string
	Rank float64 // more is better
	// among keeps apart values that cannot be compared, such as memory with and without ECC.
	among int
}

// Describe gives a value in words, such as "a power limit of 300 W".
func (f *Fact) Describe(v Value) string {
	if v.Text == "1" && f.Singular != "" {
		return f.Singular
	}
	return fmt.Sprintf(f.Phrase, v.Text)
}

// Usual returns, for each value that is odd, the one that most have in its place. Votes says how many have each.
func (f *Fact) Usual(votes map[Value]int) map[Value]Value { return f.usual(votes, majority) }

// quorum is how many of all the voters must reach a value for it to be the usual one.
type quorum func(all int) int

func majority(all int) int { return all/2 + 1 }
func half(all int) int     { return (all + 1) / 2 }
func anyOne(int) int       { return 1 }

func (f *Fact) usual(votes map[Value]int, enough quorum) map[Value]Value {
	comparable := map[int][]Value{}
	for _, v := range slices.SortedFunc(maps.Keys(votes), bestFirst) {
		if v.Text != "" {
			comparable[v.among] = append(comparable[v.among], v)
		}
	}
	odd := map[Value]Value{}
	for _, values := range comparable {
		usual := bestReached(values, votes, enough)
		if f.Unranked {
			usual = commonest(values, votes)
		}
		for _, v := range values {
			differs := f.Unranked && usual.Text != "" && v != usual
			if differs || v.Rank < usual.Rank*(1-f.Margin) {
				odd[v] = usual
			}
		}
	}
	return odd
}

func bestFirst(a, b Value) int {
	return cmp.Or(cmp.Compare(b.Rank, a.Rank), cmp.Compare(a.Text, b.Text))
}

// bestReached returns the best value that enough of the voters reach.
func bestReached(bestFirst []Value, votes map[Value]int, enough quorum) Value {
	total, reached := 0, 0
	for _, v := range bestFirst {
		total += votes[v]
	}
	for _, v := range bestFirst {
		reached += votes[v]
		if reached >= enough(total) {
			return v
		}
	}
	return Value{}
}

// commonest returns the zero Value for a tie.
func commonest(values []Value, votes map[Value]int) (winner Value) {
	most := 0
	for _, v := range values {
		if votes[v] > most {
			winner, most = v, votes[v]
		} else if votes[v] == most {
			winner = Value{}
		}
	}
	return winner
}

// Oddity is a card that falls short of others of its model in one fact.
type Oddity struct {
	Card       *device.Device
	Own, Usual Value
}

// AmongIdenticalCards returns the odd ones among a host's cards of one model.
func (f *Fact) AmongIdenticalCards(inv *device.Inventory, identical []*device.Device) (oddities []Oddity) {
	values, votes := make([]Value, len(identical)), map[Value]int{}
	for i, d := range identical {
		values[i] = f.of(inv, d)
		votes[values[i]]++
	}
	if len(votes) < 2 {
		return nil
	}
	enough := half
	switch {
	case identical[0].IsModule(): // a board treats all its modules alike
		enough = anyOne
	case f.takesMajority:
		enough = majority
	}
	usual := f.usual(votes, enough)
	for i, d := range identical {
		instead, isOdd := usual[values[i]]
		mayDiffer := f.mayDiffer != nil && f.mayDiffer(d)
		if isOdd && !mayDiffer && !f.isReported(inv, d) {
			oddities = append(oddities, Oddity{d, values[i], instead})
		}
	}
	return oddities
}

// isReported reports whether the card has the fact's own finding.
func (f *Fact) isReported(inv *device.Inventory, d *device.Device) bool {
	return f.Code != "" && slices.ContainsFunc(inv.Findings, func(found device.Finding) bool {
		return found.Device == d.ID && found.Code == f.Code
	})
}

// Values has a host's value of each of Facts.
type Values [len(Facts)]Value

// OfHost returns what a host is compared by, given its cards of one model.
func OfHost(inv *device.Inventory, cards []*device.Device) (values Values) {
	for i := range Facts {
		values[i] = Facts[i].ofHost(inv, cards)
	}
	return values
}

// ofHost is the value of the worst card, apart from those whose own finding has told of the fault.
func (f *Fact) ofHost(inv *device.Inventory, cards []*device.Device) Value {
	var values []Value
	for _, d := range cards {
		if v := f.of(inv, d); v.Text != "" && !slices.Contains(values, v) && !f.isReported(inv, d) {
			values = append(values, v)
		}
	}
	if len(values) > 1 {
		for _, odd := range f.AmongIdenticalCards(inv, cards) {
			values = slices.DeleteFunc(values, func(v Value) bool { return v == odd.Own })
		}
	}
	if len(values) == 0 {
		return Value{}
	}
	slices.SortFunc(values, bestFirst)
	if !f.Unranked {
		return values[len(values)-1]
	}
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.Text
	}
	return Value{Text: strings.Join(texts, " or ")}
}
