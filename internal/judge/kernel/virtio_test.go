//go:build integration && linux

package kernel

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestVirtioGPU(t *testing.T) {
	t.Parallel()
	const address = "0000:00:02.0"
	g := boot(t, machine{qemu: "-device virtio-gpu-pci,addr=2", spare: "virtio_pci virtio_gpu"})

	hasNoDriver := func(t *testing.T) {
		list := g.report(t, "devctl list -o json")
		expect(t, "kind", list.device(t, address).Kind, "virtual")
		expect(t, "state", list.device(t, address).State, "unusable")
		expect(t, "findings", list.codes(address), "no-driver")
	}
	t.Run("with no module", hasNoDriver)
	g.run(t, "modprobe virtio_pci")
	t.Run("with only the transport's module", hasNoDriver)

	g.run(t, "modprobe virtio_gpu")
	path := g.renderNodeOf(t, address)
	g.run(t, "chown root:render "+path+"; chmod 660 "+path) // as udev would

	for _, c := range []struct {
		user, access, state, findings, best string
	}{
		{"root", "ok", "ready", "", address},
		{"member", "ok", "ready", "", address},
		{"outsider", "no-permission", "unusable", "no-permission", "cpu"},
	} {
		t.Run("as "+c.user, func(t *testing.T) {
			mayOpen := g.try(t, as(c.user, "true <>"+path)).status == 0
			expect(t, "the kernel opens the node", mayOpen, c.access == "ok")

			list := g.report(t, as(c.user, "devctl list -o json"))
			gpu := list.device(t, address)
			if want := (node{path, c.access}); !slices.Contains(gpu.Nodes, want) {
				t.Errorf("nodes: got %v, want %v among them", gpu.Nodes, want)
			}
			expect(t, "state", gpu.State, c.state)
			expect(t, "list's findings", list.codes(address), c.findings)
			check := g.report(t, as(c.user, "devctl check -o json"))
			expect(t, "check's findings", check.codes(address), c.findings)
			expect(t, "check passes", check.exitStatus == 0, mayOpen)
			expect(t, "best", g.best(t, c.user), c.best)
		})
	}

	t.Run("the fix names the node's group", func(t *testing.T) {
		check := g.report(t, as("outsider", "devctl check -o json"))
		if !slices.ContainsFunc(check.Findings, func(f finding) bool { return strings.Contains(f.Fix, "render") }) {
			t.Errorf("no fix names the group render: %s", check.text)
		}
	})

	g.run(t, "rm "+path)
	t.Run("without its node, as in a container", func(t *testing.T) {
		list := g.report(t, "devctl list -o json")
		expect(t, "state", list.device(t, address).State, "hidden")
		expect(t, "findings", list.codes(address), "not-in-container")
	})
}

// renderNodeOf returns the path of a device's render node. A virtio GPU's is under the PCI device in some kernels,
// and under its child in others.
func (g *guest) renderNodeOf(t *testing.T, address string) string {
	t.Helper()
	directory := g.run(t, "find "+sysfs(address, "")+" -name 'renderD*' | grep .")
	return "/dev/dri/" + filepath.Base(directory)
}
