package pick

import (
	"cmp"
	"slices"

	"devctl/internal/device"
)

// keepToOneVendor rules out the GPUs of every vendor but the job's. A program is built for one
// vendor's runtime, and given another's GPU it would run on a claimed one, or on the CPU.
func (c *chooser) keepToOneVendor(ranking []Entry) {
	isJob := c.Confine || c.Exclusive
	runsAnywhere := c.nameNeed().Vulkan || c.nameNeed().OpenCL || c.nameNeed().Wgpu
	if !isJob || runsAnywhere || c.Vendor != "" {
		return
	}
	c.jobVendor = cmp.Or(c.StaysWith, c.chooseVendor(ranking))
	for i := range ranking {
		e := &ranking[i]
		if c.jobVendor != "" && e.Kind.IsGPU() && e.Vendor != c.jobVendor && c.wouldDoIfFree(*e) {
			e.obstacle = otherVendor
			e.Reason = "the job stays with " + c.jobVendor.Title() + "'s GPUs, unless you pass --vendor " + string(e.Vendor)
		}
	}
}

// chooseVendor returns that of the job's framework, or else that of the GPU which would be best if all were free.
func (c *chooser) chooseVendor(ranking []Entry) device.Vendor {
	var gpus []*device.Device
	sizes := map[group]int{}
	for _, e := range ranking {
		if e.Kind.IsGPU() && c.wouldDoIfFree(e) {
			gpus = append(gpus, e.Device)
			sizes[c.groupOf(e.Device)]++
		}
	}
	for _, installed := range c.inv.AllInstalled() {
		isItsVendors := func(d *device.Device) bool { return d.Vendor == installed.Vendor }
		if c.MayUse(installed.Framework) && slices.ContainsFunc(gpus, isItsVendors) {
			return installed.Vendor
		}
	}
	gpus = slices.DeleteFunc(gpus, func(d *device.Device) bool { return sizes[c.groupOf(d)] < c.count })
	if len(gpus) == 0 {
		return ""
	}
	return slices.MinFunc(gpus, c.compareIfFree).Vendor
}

// wouldDoIfFree also holds for a GPU whose driver or pre-start test has just failed, which is no reason to move a job.
func (c *chooser) wouldDoIfFree(e Entry) bool {
	hasJustFailed := e.obstacle == unavailable && e.State.Usable()
	return slices.Contains(temporary, e.obstacle) || hasJustFailed
}

// compareIfFree is the part of the ranking that no work on a GPU changes, as far as it can tell vendors apart.
func (c *chooser) compareIfFree(a, b *device.Device) int {
	size := func(d *device.Device) uint64 { return nearestGiB(*cmp.Or(d.Memory.Total, new(uint64(0)))) }
	return cmp.Or(
		cmp.Compare(a.Kind.Rank(), b.Kind.Rank()),
		falseFirst(c.hasError(a), c.hasError(b)),
		cmp.Compare(size(b), size(a)),
		cmp.Compare(vendorRank(a), vendorRank(b)),
	)
}
