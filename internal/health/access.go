package health

import (
	"cmp"
	"strings"

	"devctl/internal/advice"
	"devctl/internal/device"
	"devctl/internal/stack"
	"devctl/internal/stack/kit"
)

func passthrough(_ *device.Inventory, d *device.Device) device.Verdict {
	v := device.Verdict{Code: device.CodePassthrough, Severity: device.Info, State: device.Unusable}
	switch {
	case d.Reserved():
		v.Text = "reserved for a virtual machine by " + d.Driver
		v.Fix = "nothing, if that is intended; to use it here, remove its ID from " + d.Driver +
			"'s options (kernel command line, /etc/modprobe.d) and reboot"
	case d.Unbound && d.Partition == device.VirtualFunction:
		v.Text, v.Fix = "a virtual function with no driver, ready for a virtual machine", "nothing, if that is intended"
	default:
		return device.Verdict{}
	}
	return v
}

// revoked is a container that has lost the GPUs that it was given, as when systemd reloads and resets its cgroup.
func revoked(inv *device.Inventory, d *device.Device) device.Verdict {
	wasNeverGiven := d.Nodes.Any(device.Missing) || d.Health.Has(device.FaultBlocked) || inv.InSlurmJob
	if d.Health.RevokedNode == "" || wasNeverGiven {
		return device.Verdict{}
	}
	return device.Broken(device.CodeNoPermission,
		"this container has its device nodes, but its cgroup denies even "+d.Health.RevokedNode,
		"recreate the container, with the nodes as --device options or through CDI, "+
			"so that a systemctl daemon-reload on the host cannot take them away")
}

func notInContainer(inv *device.Inventory, d *device.Device) device.Verdict {
	if !d.NotPassedIn() {
		return device.Verdict{}
	}
	if !inv.InContainer && d.Nodes.With(device.Missing).OnlyKFD() && !d.Nodes.Any(device.Denied) {
		return device.Broken(device.CodeCannotCompute, "there is no "+device.KFDNode+", so ROCm cannot use it",
			"see why in: sudo dmesg | grep kfd").In(device.HIP)
	}
	option := cmp.Or(stack.Of(d).Advice.ContainerOption, "--device /dev/dri")
	v := device.Warn(device.CodeNotInContainer, "on the host, but "+howItIsKeptOut(d),
		"if this job should have it, "+advice.For(inv).GrantGPU(option))
	if d.Nodes.With(device.Missing, device.Denied).OnlyKFD() && d.Nodes.Any(device.Open) {
		v.Text += ", so " + d.Vendor.TorchBuild() + " cannot use it" // graphics programs still can
		v.Runtime = device.HIP
	} else {
		v.State = device.Hidden
	}
	return v
}

func howItIsKeptOut(d *device.Device) string {
	path := func(n device.Node) string { return n.Path }
	switch {
	case d.Nodes.Any(device.Denied):
		return "this job's device cgroup denies " + listNodes(d.Nodes.With(device.Denied), path, " and ")
	case d.Nodes.Any(device.Missing):
		return "not passed into this container: there is no " + listNodes(d.Nodes.With(device.Missing), path, " and ")
	}
	evidence, _ := d.Health.Evidence(device.FaultBlocked)
	return "not granted to this process: " + evidence
}

func listNodes(nodes device.Nodes, describe func(device.Node) string, between string) string {
	texts := make([]string, len(nodes))
	for i, n := range nodes {
		texts[i] = describe(n)
	}
	return strings.Join(texts, between)
}

// excuseOtherJobsGPUs takes the GPUs that were not passed in for other jobs', where this one was granted any.
func excuseOtherJobsGPUs(inv *device.Inventory) {
	isGranted := func(d *device.Device) bool {
		isOpen := d.State.Usable() || d.MaskedBy != ""
		lacksKFD := d.NotPassedIn() && stack.IsBoughtToCompute(d) // an integrated GPU is often passed in just for video
		return d.Kind.IsGPU() && isOpen && !lacksKFD
	}
	if !inv.Has(isGranted) {
		return
	}
	for i := range inv.Findings {
		if f := &inv.Findings[i]; f.Code == device.CodeNotInContainer {
			f.Severity = device.Info
		}
	}
}

func noPermission(inv *device.Inventory, d *device.Device) device.Verdict {
	if forbidden := d.Nodes.With(device.NoPermission); len(forbidden) > 0 {
		v := device.Broken(device.CodeNoPermission,
			"this user may not open "+listNodes(forbidden, device.Node.Describe, " or "), kit.GrantNode(inv, forbidden[0]))
		if forbidden.OnlyKFD() {
			v.Runtime = device.HIP
		}
		return v
	}
	if text, refused := evidence(inv, d, device.FaultPermission); refused {
		fix := "check the owner and mode of its nodes: " + cmp.Or(stack.Of(d).Advice.ListNodes, "ls -l /dev/dri")
		if advice.For(inv).HasWindowsDriver() {
			fix = "try again as an administrator of Windows; if that works, reinstall the graphics driver"
		}
		return device.Broken(device.CodeNoPermission, "the driver refuses this user: "+text, fix)
	}
	return device.Verdict{}
}

// unseen is a device of which the files do not say enough.
func unseen(_ *device.Inventory, d *device.Device) device.Verdict {
	text, found := d.Health.Evidence(device.FaultUnseen)
	if !found || !d.Kind.TakesJobs() {
		return device.Verdict{}
	}
	return device.Verdict{
		Code: device.CodeIncomplete, Severity: device.Info, State: device.Unknown, Text: text, Fix: askOnTheMachine,
	}
}
