package pick

import "devctl/internal/device"

// Needs is what a request asks of a GPU's memory and use. A job in the queue shows its needs to those behind it.
type Needs struct {
	MinFree      uint64
	Shares, Idle bool
}

// Needs returns those of the request.
func (r Request) Needs() Needs { return Needs{r.MinFree, r.Shares, r.Idle} }

// AreMetBy reports whether a job with these needs would take a device now, and if not, whether only load is in the way.
func (n Needs) AreMetBy(inv *device.Inventory, d *device.Device) (areMet, butForLoad bool) {
	c := chooser{inv: inv, Request: Request{MinFree: n.MinFree, Shares: n.Shares, Idle: n.Idle, Exclusive: true}}
	inTheWay, _ := c.obstacleOfUse(d)
	return inTheWay == none, inTheWay == loaded
}

// AreWithin reports whether every GPU that meets the other needs meets these.
func (n Needs) AreWithin(other Needs) bool {
	return n.MinFree <= other.MinFree && (n.Shares || !other.Shares) && (!n.Idle || other.Idle)
}
