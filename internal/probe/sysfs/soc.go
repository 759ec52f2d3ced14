//go:build unix

package sysfs

import (
	"slices"
	"strings"

	"devctl/internal/device"
	"devctl/internal/probe/source"
)

// socFamily recognises the GPU of a system on a chip. A render node is no
// evidence of one by itself, since many display controllers have one too.
type socFamily struct {
	vendor device.Vendor
	name   string

	compatible []string // prefixes of the GPU's device-tree names
	drivers    []string // that bind nothing but the GPU
	// renderDrivers bind a device that stands for several parts, which has a render node only if one is a GPU.
	renderDrivers []string
	// displayDrivers bind the display controller, which holds the GPU's render node.
	displayDrivers []string
}

var socFamilies = []socFamily{
	{
		vendor: device.NVIDIA, name: "Tegra", drivers: []string{"nvgpu", "gk20a"},
		compatible: []string{"nvidia,ga10b", "nvidia,gv11b", "nvidia,gp10b", "nvidia,gm20b", "nvidia,gk20a"},
	},
	{
		vendor: "arm", name: "Mali", drivers: []string{"panfrost", "panthor", "lima", "mali"},
		compatible: []string{"arm,mali-4", "arm,mali-t", "arm,mali-b", "arm,mali-v", "arm,mali-mid", "arm,mali-utgard"},
	},
	{
		vendor: "qualcomm", name: "Adreno", drivers: []string{"adreno"}, compatible: []string{"qcom,adreno"},
		displayDrivers: []string{"msm", "msm_dpu", "msm_mdp", "mdp4", "msm-mdss"},
	},
	{vendor: "broadcom", name: "VideoCore", renderDrivers: []string{"v3d", "vc4-drm"}},
	{vendor: "vivante", name: "Vivante GC", renderDrivers: []string{"etnaviv"}},
	{vendor: "imagination", name: "PowerVR", drivers: []string{"powervr"}, compatible: []string{"img,img-"}},
	{vendor: device.Apple, name: "Apple GPU", drivers: []string{"asahi"}, compatible: []string{"apple,agx"}},
}

// displayOnly are the display controllers of the Raspberry Pi 4 and 5, whose driver runs the GPU on earlier models.
var displayOnly = []string{"brcm,bcm2711-vc5", "brcm,bcm2712"}

// appleModels are by the device-tree name of the GPU, which gives the chip's number or the GPU's generation.
var appleModels = map[string]string{
	"agx-t8103": "M1", "agx-t6000": "M1 Pro", "agx-t6001": "M1 Max", "agx-t6002": "M1 Ultra",
	"agx-g13g": "M1", "agx-g13s": "M1 Pro", "agx-g13c": "M1 Max", "agx-g13d": "M1 Ultra",
	"agx-t8112": "M2", "agx-t6020": "M2 Pro", "agx-t6021": "M2 Max", "agx-t6022": "M2 Ultra",
	"agx-g14g": "M2", "agx-g14s": "M2 Pro", "agx-g14c": "M2 Max", "agx-g14d": "M2 Ultra",
}

// familyOf returns nil for a device that is no GPU.
func familyOf(p platformDevice) *socFamily {
	for i := range socFamilies {
		if socFamilies[i].has(p) {
			return &socFamilies[i]
		}
	}
	return nil
}

func (f *socFamily) has(p platformDevice) bool {
	if slices.Contains(f.renderDrivers, p.driver) {
		return p.render != nil && p.compatibleWith(displayOnly) == ""
	}
	return slices.Contains(f.drivers, p.driver) || p.compatibleWith(f.compatible) != ""
}

// model names a GPU as exactly as its device-tree names allow.
func (f *socFamily) model(p platformDevice) string {
	_, chip, _ := strings.Cut(p.compatibleWith(f.compatible), ",")
	if model, ok := appleModels[chip]; ok {
		return model
	}
	if revision, ok := strings.CutPrefix(chip, "adreno"); ok {
		// adreno-630.2 is a model and its patch level; newer GPUs have only a chip ID there.
		number, _, isModel := strings.Cut(strings.TrimPrefix(revision, "-"), ".")
		if !isModel {
			return f.name
		}
		chip = number
	}
	if series, ok := strings.CutPrefix(chip, "mali-"); ok && series != "" { // as in mali-t860 and mali-valhall-csf
		chip, _, _ = strings.Cut(strings.ToUpper(series[:1])+series[1:], "-")
	}
	return strings.TrimSpace(f.name + " " + chip)
}

func (s *scan) socGPU(p platformDevice, family *socFamily, all []platformDevice) source.Reading {
	d := p.reading()
	d.Vendor = family.vendor
	d.Name = family.model(p)
	d.Kind = device.Integrated
	d.Nodes = p.render
	d.Memory = device.Memory{Unified: true, Total: s.ram.Total, Free: s.ram.Free}
	d.Asleep = isAsleep(s.root, p.path)
	d.Unbound = p.driver == ""
	if d.Unbound {
		return d
	}
	if d.Nodes == nil && family.displayDrivers != nil {
		d.Nodes = family.displayRenderNode(all)
		d.Labels.RenderMissing = d.Nodes.Any(device.Missing)
		if d.Nodes == nil {
			d.Health.Add(device.FaultUnseen, "its driver is bound, but lists no render node")
		}
	}
	if family.vendor == device.NVIDIA && p.driver != "nouveau" {
		d.OpenTo = append(d.OpenTo, device.CUDA)
	}
	return d
}

func (f *socFamily) displayRenderNode(all []platformDevice) device.Nodes {
	for _, p := range all {
		if p.render != nil && slices.Contains(f.displayDrivers, p.driver) {
			return p.render
		}
	}
	return nil
}

// hasOnlyVivanteCoresWithout3D reports whether etnaviv, which has one DRM device for all its cores,
// drives nothing but NPUs and 2D engines.
func (s *scan) hasOnlyVivanteCoresWithout3D() bool {
	found := false
	for _, name := range s.root.list("sys/bus/platform/drivers/etnaviv-gpu") {
		if !strings.Contains(name, ".") { // not a device: bind, unbind, module
			continue
		}
		if core := nodeName(name); !strings.Contains(core, "npu") && !strings.Contains(core, "2d") {
			return false
		}
		found = true
	}
	return found
}
