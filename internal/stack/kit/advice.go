package kit

import (
	"slices"

	"devctl/internal/advice"
	"devctl/internal/device"
)

// Rules is a stack's part in judging its devices: the rules that only its vendor's can meet, or that name its tools.
// Each rule runs, whatever the others have found.
type Rules struct {
	// Causes are its own reasons why a device cannot be used. They see devices before these have numbers.
	Causes []device.Rule
	// Remarks are its own findings about devices that have their numbers.
	Remarks []device.Rule
	Advice  Advice
}

// Advice is the stack's part in the fixes of findings that all stacks share.
type Advice struct {
	InstallRuntime  func(advice.Place) string // the whole fix for a missing runtime
	RemoveStub      string                    // a whole fix, for a library that loads and has no driver behind it
	ContainerOption string                    // what gives a container the devices
	ListNodes       string                    // a command that shows the device nodes
	CreateNode      string                    // how the host gets a node that is made on demand
	Reset           string                    // a command that resets the device whose address follows it
	Restart         string                    // how to restart the driver without a reboot
	// Set has, by the name of a fact that identical cards share, the format of a command. It takes an address and a value.
	Set map[string]string
	// TorchBringsRuntime is set if torch's build for the stack needs none of the system's libraries.
	TorchBringsRuntime bool

	// LoadDriver is the whole fix for a device that has no kernel driver.
	LoadDriver func(*device.Device) string
	// WrongDriver objects to a loaded kernel driver that cannot run the device.
	WrongDriver device.Rule
	// Unhide says how to show a masked device, or gives "" if unsetting the mask is the way.
	Unhide func(*device.Inventory, *device.Device) string
}

// Unanswered returns, of a runtime and its managers, those whose failure to start would
// concern d. One that has described the device was failing on another.
func Unanswered(d *device.Device, runtime device.Runtime, managers ...device.Runtime) []device.Runtime {
	if !d.In(runtime) || d.Reported(runtime) {
		return nil
	}
	return slices.DeleteFunc(append(slices.Clone(managers), runtime), d.Reported)
}

// Evidence returns what shows a fault in the device itself, or in one of the given libraries.
func Evidence(inv *device.Inventory, d *device.Device, fault device.Fault, libraries []device.Runtime) (string, bool) {
	if evidence, found := d.Health.Evidence(fault); found {
		return evidence, true
	}
	// No library could have opened such a device, so its failure is about the others.
	if d.NotPassedIn() || d.Health.Has(device.FaultLost) {
		return "", false
	}
	for _, r := range libraries {
		p := inv.Probe(r)
		if p.Fault != fault {
			continue
		}
		detail := p.Detail
		if fault == device.FaultHung || fault == device.FaultCrashed { // these details have no subject
			detail = r.Title() + " " + detail
		}
		if fault == device.FaultInit && p.Path != "" { // it may be a stray copy
			detail += " in " + p.Path
		}
		return detail, true
	}
	return "", false
}

// Fixes that the rules of several stacks give.
const (
	Reboot  = "when its jobs end, reboot or reload its driver; have the card inspected if this recurs"
	Replace = "have the card replaced"
)

// HowToReset offers a reset of the card alone, with a stack's Reset command, unless the driver asks for more.
func HowToReset(inv *device.Inventory, d *device.Device, command string) string {
	place := advice.For(inv)
	switch d.Health.Recovery {
	case "", device.RecoverByReset, device.RecoverByDrain, device.RecoverByDrainAndReset:
		if command != "" && d.PCI != 0 && !place.HasWindowsDriver() { // nvidia-smi resets only on Linux
			return "when its jobs end, reset it with " + place.AsAdmin(command+" "+d.PCI.String()) + ", or reboot"
		}
	}
	return "when its jobs end, reboot"
}

// GrantNode is the fix for a device node whose mode forbids this user.
func GrantNode(inv *device.Inventory, n device.Node) string {
	switch place := advice.For(inv); {
	case n.Group == "root" || !n.GroupMayWrite():
		return "have an administrator give the node to a group of GPU users with mode 0660, by a udev rule"
	case place == advice.Container:
		return "start the container with --group-add " + n.Group
	case place == advice.SlurmJob:
		return "have your account added to the group " + n.Group
	}
	return "join the group and log in again: sudo usermod -aG " + n.Group + " $USER"
}
