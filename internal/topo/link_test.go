package topo

import (
	"strings"
	"testing"

	"devctl/internal/device"
	lit "devctl/internal/testbed/literal"
)

const noNode = -1

func at(path device.PCIePath, node int) lit.Change {
	return func(d *device.Device) {
		d.Topology.PCIe = path
		if node != noNode {
			d.NUMANode = &node
		}
	}
}

func onOneNode(d *device.Device) { d.Topology.OneNode = true }

func onSwitch(links int) lit.Change {
	return func(d *device.Device) {
		d.Topology.SwitchLinks = links
		lit.Reported(device.NVML, 0)(d)
	}
}

func wiredTo(bus uint32, links int) lit.Change {
	return func(d *device.Device) {
		d.Topology.NVLinks = []device.PeerLinks{{Peer: device.NewPCIAddr(0, bus, 0, 0), Count: links}}
	}
}

func inHive(hive string) lit.Change { return func(d *device.Device) { d.Topology.Hive = hive } }

func TestBetween(t *testing.T) {
	type is = []lit.Change
	const port = "0000:15/01.0"
	for title, c := range map[string]struct {
		a, b is
		want string
	}{
		"one switch":             {is{at(port+"/00.0/00.0", 0)}, is{at(port+"/00.0/04.0", 0)}, "PIX"},
		"one slot":               {is{at(port, 0)}, is{at(port, 0)}, "PIX"},
		"a switch below another": {is{at(port+"/00.0/00.0", 0)}, is{at(port+"/00.0/04.0/00.0/00.0", 0)}, "PXB"},
		"two root ports":         {is{at(port, noNode)}, is{at("0000:15/02.0", noNode)}, "PHB"},
		"in the processor":       {is{at(port, noNode)}, is{at("0000:15", noNode)}, "PHB"},
		"two host bridges":       {is{at(port, 0)}, is{at("0000:3d/01.0", 0)}, "NODE"},
		"two domains":            {is{at(port, 0)}, is{at("0001:15/01.0", 0)}, "NODE"},
		"the only node":          {is{at(port, noNode), onOneNode}, is{at("0000:3d/01.0", noNode), onOneNode}, "NODE"},
		"two nodes":              {is{at(port, 0)}, is{at("0000:97/01.0", 1)}, "SYS"},
		"two nodes and no paths": {is{at("", 0)}, is{at("", 1)}, "SYS"},
		"paths and no nodes":     {is{at(port, noNode)}, is{at("0000:97/01.0", noNode)}, ""},
		"one node and no paths":  {is{at("", 0)}, is{at("", 0)}, ""},
		"nothing":                {nil, nil, ""},
		"a bridge of NVLinks":    {is{at("", 0), wiredTo(2, 4)}, is{at("", 1), wiredTo(1, 4)}, "NV4"},
		"seen from one end":      {is{wiredTo(2, 12)}, nil, "NV12"},
		"wired to a third":       {is{at("", 0), wiredTo(3, 4)}, is{at("", 1)}, "SYS"},
		"NVSwitch, a link down":  {is{onSwitch(18)}, is{onSwitch(17)}, "NV17"},
		"off the NVSwitch":       {is{at("", 0), onSwitch(18)}, is{at("", 1), onSwitch(0)}, "SYS"},
		"hidden from NVML":       {is{at("", 0), onSwitch(18)}, is{at("", 1)}, ""},
		"one hive":               {is{inHive("a")}, is{inHive("a")}, "XGMI"},
		"two hives":              {is{inHive("a")}, is{inHive("b")}, ""},
	} {
		cards := lit.Machine(nil, lit.NVIDIA(c.a...), lit.NVIDIA(c.b...)).Devices
		there, back := Between(&cards[0], &cards[1]), Between(&cards[1], &cards[0])
		if there.String() != c.want || back != there {
			t.Errorf("%s: got %q there and %q back, want %q", title, there, back, c.want)
		}
	}
}

func TestNearestNICs(t *testing.T) {
	near := device.NIC{Name: "near", PCIe: "0000:15/01.0/00.0/04.0", NUMANode: new(0)}
	identicalCard := device.NIC{Name: "identical card", PCIe: near.PCIe, NUMANode: new(0)}
	far := device.NIC{Name: "far", PCIe: "0000:97/01.0", NUMANode: new(1)}
	local, anywhere := device.NIC{Name: "local", NUMANode: new(0)}, device.NIC{Name: "anywhere"}
	card := lit.NVIDIA(at("0000:15/01.0/00.0/00.0", 0))
	for want, nics := range map[string][]device.NIC{
		"near identical card PIX": {far, near, anywhere, identicalCard},
		"far SYS":                 {far},
		"local ":                  {far, local},
		"":                        {far, anywhere},
	} {
		nearest, class := NearestNICs(&card, nics)
		var words []string
		for _, nic := range nearest {
			words = append(words, nic.Name)
		}
		if got := strings.Join(append(words, class.String()), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
