package machine

import (
	"slices"

	"devctl/internal/device"
	"devctl/internal/probe/source"
	"devctl/internal/stack"
)

// systemLibraries are to their systems what the files are to Linux.
var systemLibraries = map[device.Runtime]string{device.DXGI: "windows", device.Metal: "darwin"}

// plan returns the libraries to ask, given what is known so far.
func (s Selection) plan(situation stack.Situation, wake device.Wake) (libraries []device.Runtime) {
	if s.exactly {
		return s.runtimes
	}
	var wanted []device.Runtime
	if situation.Need.Detail >= device.DetailIdentity || situation.FilesLackGPUs() {
		wanted = stack.Wants(situation)
	}
	isAsked := func(r device.Runtime) bool {
		if goos, ok := systemLibraries[r]; ok {
			return goos == situation.OS
		}
		if s.all {
			return true
		}
		return slices.Contains(wanted, r) && !disturbsSleeper(situation.Inventory, r, wake)
	}
	for _, r := range device.Runtimes {
		if isAsked(r) {
			libraries = append(libraries, r)
		}
	}
	return libraries
}

// disturbsSleeper reports whether a library would wake a GPU that may not be woken.
func disturbsSleeper(inv *device.Inventory, library device.Runtime, wake device.Wake) bool {
	return inv.Has(func(d *device.Device) bool {
		return d.State == device.Asleep && stack.Opens(inv, library, d) && !mayWake(inv, d, wake)
	})
}

func mayWake(inv *device.Inventory, sleeper *device.Device, wake device.Wake) bool {
	if wake != device.WakeRivals {
		return wake == device.WakeAll
	}
	// Without a rival of its kind, a sleeper wins or loses on its kind alone.
	return sleeper.Partition == "" && inv.Has(func(other *device.Device) bool {
		return other != sleeper && other.Partition == "" && other.Kind == sleeper.Kind && other.State.Usable()
	})
}

// namedByFiles returns the runtimes that have devices, all of which the files name in full.
func namedByFiles(files []source.Reading) map[device.Runtime]bool {
	named := map[device.Runtime]bool{}
	for i := range files {
		for _, r := range files[i].OpenTo {
			soFar, isKnown := named[r]
			named[r] = files[i].Named && (soFar || !isKnown)
		}
	}
	return named
}
