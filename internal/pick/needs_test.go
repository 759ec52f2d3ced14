package pick

import "testing"

func TestNeedsAreWithinThoseThatAskForMore(t *testing.T) {
	little, much := Needs{MinFree: 1 << 30, Shares: true}, Needs{MinFree: 40 << 30, Shares: true}
	alone, idle := Needs{}, Needs{Idle: true}
	for _, c := range []struct {
		needs, other Needs
		want         bool
	}{
		{little, much, true},
		{much, little, false},
		{alone, idle, true},
		{idle, alone, false},
		{Needs{Shares: true}, alone, true},
		{alone, Needs{Shares: true}, false},
	} {
		if got := c.needs.AreWithin(c.other); got != c.want {
			t.Errorf("%+v within %+v: got %v", c.needs, c.other, got)
		}
	}
}
