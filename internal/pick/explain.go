package pick

import (
	"fmt"
	"slices"
	"strings"

	"devctl/internal/device"
)

// giveReasons says why each device that had no obstacle won or lost.
func (c *chooser) giveReasons(ranking []Entry, chosen []*device.Device) {
	links := ""
	if c.count > 1 && usesLinks(chosen[0]) {
		links = "; in the best-connected set (" + c.linksBetween(chosen, chosen) + ")"
	}
	for i := range ranking {
		switch e := &ranking[i]; {
		case e.obstacle == otherVendor && e.Kind.Rank() > chosen[0].Kind.Rank(): // which is the plainer reason
			e.Reason = criteria[0].explain(c, e.Device, chosen[0])
		case e.obstacle != none:
			continue
		case !slices.Contains(chosen, e.Device):
			e.Reason = c.whyBehind(e.Device, chosen)
		case c.useOf(e.Device) >= busy:
			e.Chosen, e.Reason = true, "chosen; "+c.describeUse(e.Device)
		default:
			e.Chosen, e.Reason = true, "chosen"+withFree(e.Device)+links
		}
	}
}

func withFree(d *device.Device) string {
	if d.Memory.Free == nil {
		return ""
	}
	return ", with " + device.FormatBytes(*d.Memory.Free) + " free"
}

// whyBehind compares a device with the last of the chosen.
func (c *chooser) whyBehind(d *device.Device, chosen []*device.Device) string {
	others, last := chosen[:len(chosen)-1], chosen[len(chosen)-1]
	order, criterion := c.decide(d, last)
	ranksHigher := order < 0
	ofAnotherTeam := c.count > 1 && d.Kind == last.Kind && c.groupOf(d) != c.groupOf(last)
	isAsFree := d.Kind == last.Kind && c.rankOfUse(d) <= c.rankOfUse(last)
	switch {
	case ofAnotherTeam, ranksHigher && d.Kind != last.Kind:
		return "not of the same vendor and kind as the winners"
	case ranksHigher, isAsFree && c.closenessTo(d, others) < c.closenessTo(last, others):
		return "less well connected to the winners (" + c.linksBetween([]*device.Device{d}, others) + ")"
	case criterion == nil:
		return laterInOrder
	}
	return criterion.explain(c, d, last)
}

// explainFailure gives a reason to the devices that had no obstacle, when the request fails all the same.
func (c *chooser) explainFailure(ranking []Entry, err error) {
	for i := range ranking {
		e := &ranking[i]
		switch {
		case e.obstacle != none:
			continue
		case c.checkName(e.Device) != nil:
			e.Reason = c.checkName(e.Device).Error()
		default:
			e.Reason = "it is suitable, but " + err.Error()
		}
	}
}

// notes tells of broken GPUs, and of why the choice is less than the machine seems to offer.
func (c *chooser) notes(r Result) (notes []string) {
	var passedOver []Entry
	for _, e := range r.Ranking {
		isOnPurpose := c.worst[e.ID].Severity == device.Info && e.State != device.Unknown && !e.State.Usable()
		isOutOfReach := e.obstacle == unsuited || e.obstacle == unavailable
		switch {
		case e.obstacle == unavailable && !isOnPurpose, isOutOfReach && r.Chosen[0].Kind == device.CPU:
			passedOver = append(passedOver, e)
		case e.Chosen && c.useOf(e.Device) == held:
			notes = append(notes, e.Label()+" is "+c.describeUse(e.Device))
		case e.Chosen && c.useOf(e.Device) == busy && !c.Shares:
			notes = append(notes, "chose "+e.Label()+", although it is not free: "+c.describeUse(e.Device))
		case e.Chosen && c.Confine && !c.Shares && e.UnseenUse() > 0 && !c.inv.WSL: // where that is Windows' desktop
			notes = append(notes, e.Label()+" may be in use: "+c.describeUse(e.Device))
		}
	}
	if library := c.failedManager(r.Chosen[0]); library != "" {
		notes = append(notes, library.Title()+` failed, so the choice may be in use; see "devctl check"`)
	}
	if len(passedOver) == 0 {
		return notes
	}
	which := passedOver[0].Label()
	if len(passedOver) > 1 {
		which += fmt.Sprintf(" and %d more", len(passedOver)-1)
	}
	note := "skipped " + which + ": " + c.cause(&passedOver[0])
	if passedOver[0].obstacle == unavailable {
		return append(notes, note+`; see "devctl check"`)
	}
	return append(notes, strings.TrimSuffix(note+"; "+c.cureForUnsuited(passedOver[0].Device), "; "))
}
