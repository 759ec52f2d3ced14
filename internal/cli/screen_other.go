//go:build !unix

package cli

import "time"

// followSignals has none to follow here. A resize is seen at the next refresh.
func (*screen) followSignals() {}

func isInBackground(int) bool { return false }

func stopForOutput() {}

// awaitWritable cannot tell here whether a write would block.
func (Stream) awaitWritable(time.Time) {}
