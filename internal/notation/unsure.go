package notation

import (
	"errors"

	"devctl/internal/device"
)

// ambiguity is why a number cannot be determined on this machine, and what to try.
type ambiguity struct{ why, next string }

const (
	useFixedName = "use a name that does not depend on it, such as the PCI address or the UUID"
	saveAgain    = `save it again on the machine, with this release's "devctl list -o json"`
)

func ambiguityOfVariable(name, effect string) *ambiguity {
	return &ambiguity{name + " is set, which " + effect, "unset " + name + ", or " + useFixedName}
}

// ambiguityOfFilter is for a number that counts other devices.
func ambiguityOfFilter(inv *device.Inventory) *ambiguity {
	if !inv.IsFiltered() {
		return nil
	}
	return filteredInventory
}

var filteredInventory = &ambiguity{
	"the inventory was saved through a filter, and may lack devices that count",
	`save it again with "devctl list -o json", and no --kind, --vendor or name`,
}

// unsureError is a name that a device may have, but that cannot be told.
type unsureError struct {
	subject string
	*ambiguity
}

func (e *unsureError) Error() string { return e.subject + " cannot be determined here: " + e.why }
func (e *unsureError) Hint() string  { return e.next }

// IsUnsure reports whether NameOf refused a name that is not sure here, as opposed to one that does not exist.
func IsUnsure(err error) bool {
	_, is := errors.AsType[*unsureError](err)
	return is
}
