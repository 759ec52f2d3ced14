package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"devctl/internal/advice"
	"devctl/internal/device"
	"devctl/internal/notation"
	"devctl/internal/stack"
)

func lookInPython(inv *device.Inventory) string {
	return "look for a visibility variable, CUDA_DEVICE_ORDER or a change to " + advice.For(inv).LibraryPath() + " that this Python sets for itself " +
		"(sitecustomize, a wrapper)"
}

// judgeView compares what a framework saw when it was imported with the machine. buildFix is that of its build, or "".
func judgeView(inv *device.Inventory, f device.Installed, buildFix string) []device.Finding {
	switch {
	case f.View == nil:
		return nil
	case !f.View.Imported:
		return []device.Finding{notImported(f, f.Title())}
	}
	mayBeSeen := inv.Select(func(d *device.Device) bool {
		return d.Kind.IsGPU() && stack.IsBuiltFor(f, d) && d.State != device.Hidden && !d.Split()
	})
	// JAX has masks of its own and TensorFlow skips small GPUs, which their notations know.
	names, _ := notation.Named(string(f.Framework))
	index := notation.NewIndex(inv, f.Vendor)
	expected := slices.DeleteFunc(slices.Clone(mayBeSeen), func(d *device.Device) bool {
		_, err := index.NameOf(d, names)
		mayHaveName := err == nil || notation.IsUnsure(err) && !f.SeesGPUs()
		return !d.State.Usable() || !mayHaveName
	})
	seen := len(f.View.GPUs)
	isCPUBuild := f.Vendor == "" || f.KeptToCPUBy() != "" // which judgeBuild has judged
	hasReason := len(expected) == 0 && f.View.Error != ""
	if isCPUBuild || len(expected) <= seen && seen <= len(mayBeSeen) && !hasReason {
		return misnumbered(inv, f, mayBeSeen)
	}
	text := fmt.Sprintf("%s in %s sees %d of the GPUs, where devctl sees %d", f.Title(), f.View.Python, seen, len(expected))
	if f.View.Error != "" {
		text += ": " + f.View.Error
	}
	found := device.Finding{Code: f.ViewCode(), Severity: device.Warning, Text: text, Fix: lookInPython(inv)}
	switch {
	case seen > 0:
	case hasReason: // it is right, and the other findings say what to do
		found.Severity, found.Fix = device.Info, "nothing, unless this machine or job should have a GPU for it"
	default: // most often, it lacks its libraries
		found.Fix = "see that " + advice.For(inv).LibraryPath() + " has no other release of its libraries; then " +
			stack.Install(inv, f, expected[0])
	}
	found.Fix = cmp.Or(buildFix, found.Fix)
	return []device.Finding{found}
}

func notImported(f device.Installed, what string) device.Finding {
	fix := "give --python the interpreter that your job uses; if this is it, install what it lacks, " +
		"or raise --timeout if it is only slow"
	if f.View.HasNone {
		fix = "give --python the interpreter or environment that your job uses, or leave it out to check only the GPUs"
	}
	return device.Finding{
		Code: f.ViewCode(), Severity: device.Error, Fix: fix,
		Text: "cannot import " + what + " in " + f.View.Python + ": " + f.View.Error,
	}
}

// misnumbered objects to each GPU whose torch name leads to another one.
func misnumbered(inv *device.Inventory, f device.Installed, gpus []*device.Device) (findings []device.Finding) {
	for _, d := range gpus {
		name := d.Names.Torch
		if !name.Known() || name.Index < 0 || name.Index >= len(f.View.GPUs) {
			continue
		}
		if other := otherIdentity(d, f.View.GPUs[name.Index]); other != "" {
			text := fmt.Sprintf("it should be %s, but in %s that is %s", name, f.View.Python, other)
			findings = append(findings, device.Warn(f.ViewCode(), text, lookInPython(inv)).On(d))
		}
	}
	return findings
}

// otherIdentity names the GPU that torch saw, if that is surely not the device.
func otherIdentity(d *device.Device, seen device.SeenGPU) string {
	uuid := strings.TrimPrefix(strings.TrimPrefix(seen.UUID, "GPU-"), "MIG-")
	switch {
	case d.Partition != "": // torch may give its card's identity
		return ""
	case seen.PCI != 0 && d.PCI != 0:
		if seen.PCI != d.PCI.Slot() {
			return "the GPU at " + seen.PCI.String()
		}
	case uuid != "" && d.UUID != "" && stack.Of(d).GivesUUIDs:
		if !strings.HasSuffix(d.UUID, uuid) {
			return "GPU-" + uuid
		}
	}
	return ""
}
