// Package patience waits for drivers, and says so when that takes long.
package patience

import (
	"context"
	"time"
)

// Limit is how long a wait stays silent.
const Limit = 300 * time.Millisecond

// Announcer tells the user what is being waited for. The user gives the wait
// up by closing interrupt, and over is called when it has ended either way.
type Announcer func(what string) (interrupt <-chan struct{}, over func())

// Wait returns when done is closed, ctx ends or the user gives up. A nil
// Announcer waits in silence.
func (announce Announcer) Wait(ctx context.Context, done <-chan struct{}, what func() string) {
	var interrupt <-chan struct{}
	long := time.NewTimer(Limit)
	defer long.Stop()
	for {
		select {
		case <-long.C:
			if announce != nil {
				var over func()
				interrupt, over = announce(what())
				defer over()
			}
		case <-done:
			return
		case <-ctx.Done():
			return
		case <-interrupt:
			return
		}
	}
}
