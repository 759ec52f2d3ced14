package notation

import (
	"cmp"
	"slices"

	"devctl/internal/device"
)

// Wgpu is the WgpuDevice of burn and CubeCL.
var Wgpu = &Notation{
	Name: "wgpu", Example: "DiscreteGpu(1)", About: "wgpu, as Burn and CubeCL name its devices",
	nameTypes: wgpuTypes, list: listWgpu, need: device.Need{Wgpu: true},
}

var (
	wgpuDiscrete   = wgpuIndexed("discrete", "DiscreteGpu")
	wgpuIntegrated = wgpuIndexed("integrated", "IntegratedGpu")
	wgpuExisting   = wgpuIndexed("existing", "Existing")
	wgpuBest       = &nameType{
		typ: "best", written: "BestAvailable", words: []string{"BestAvailable", "DefaultDevice"},
		forms: []string{"@", "WgpuDevice::@"},
	}
	wgpuTypes = []*nameType{
		wgpuDiscrete, wgpuIntegrated, wgpuIndexed("virtual", "VirtualGpu"), wgpuExisting, wgpuBest,
		{typ: "cpu", written: "Cpu", forms: []string{"WgpuDevice::Cpu"}, api: device.DLCPU},
	}
)

func wgpuIndexed(typ, variant string) *nameType {
	return &nameType{
		typ: typ, written: variant + "(#)", words: []string{variant, typ},
		forms: []string{"@( # )", "@:#", "@( Id(#) )", "WgpuDevice::@( # )", "WgpuDevice::@( Id(#) )"},
	}
}

// wgpuTypeOf returns nil for a kind that WgpuDevice has no variant for.
func wgpuTypeOf(kind device.Kind) *nameType {
	return findType(wgpuTypes, func(s *nameType) bool { return s.typ == string(kind) })
}

func wgpuName(own device.WgpuName) Name { return wgpuTypeOf(own.Kind).at(int64(own.Index)) }

func listWgpu(l *listing) {
	// An adapter of kind Other stands in for any kind that lacks its index.
	standIns := map[int64][]*device.Device{}
	for d := range l.inv.All() {
		own := wgpuName(d.Names.Wgpu)
		l.add(d, own)
		for _, adapter := range d.Runtimes[device.Vulkan].Adapters {
			l.addUnprinted(d, wgpuName(adapter.Wgpu))
		}
		if own.Known() && d.Kind == device.Other && standIns[own.Index] == nil {
			standIns[own.Index] = []*device.Device{d}
		}
	}
	if best := bestAdapter(l.inv); best != nil {
		l.addUnprinted(best, wgpuBest.at(NoIndex))
	}
	l.findOther = func(n Name) []*device.Device {
		if n.nameType == wgpuExisting {
			return nil
		}
		return standIns[n.Index]
	}
}

// bestAdapter returns the first adapter of the highest kind, or nil if that is not known.
func bestAdapter(inv *device.Inventory) *device.Device {
	adapters := inv.Select(func(d *device.Device) bool {
		placeUnknown := d.In(device.Vulkan) && d.Runtimes[device.Vulkan].Index == nil
		return d.Names.Wgpu.Known() || placeUnknown
	})
	if len(adapters) == 0 {
		return nil
	}
	best := slices.MinFunc(adapters, func(a, b *device.Device) int {
		return cmp.Or(a.Kind.Rank()-b.Kind.Rank(), max(a.Names.Wgpu.Index, 0)-max(b.Names.Wgpu.Index, 0))
	})
	if !best.Names.Wgpu.Known() {
		return nil // one of several, in an order that is not known
	}
	return best
}
