package stack

import (
	"slices"
	"strconv"

	"devctl/internal/device"
	"devctl/internal/stack/rocm"
)

// NumberGPUs gives each GPU the one number by which devctl calls it: that of its vendor's tool, or else torch's name.
// The numbers are bare only if torch and the tools agree on all of them, so that a bare one cannot be misread.
func NumberGPUs(inv *device.Inventory) {
	gpus := inv.GPUs()
	for _, d := range gpus {
		if index, known := d.Index(device.NVML); known {
			d.Names.Number = numberAfter("nvml:", index)
		}
		if index, known := d.Index(device.Metal); known {
			d.Names.Number = numberAfter("metal:", index)
		}
	}
	for i, d := range rocm.SMIOrder(inv) {
		if rocm.WhySMIMaySkip(d) != "" || inv.IsFiltered() {
			break
		}
		d.Names.Number = numberAfter("amd-smi:", i)
	}
	areBare := !inv.IsFiltered() && numbersAgree(gpus)
	for _, d := range gpus { // each card before its slices
		switch names := &d.Names; {
		case d.Partition == device.MIGSlice:
		case areBare && (names.Number != "" || names.Torch.Known()):
			index, _ := names.Number.Index()
			names.Number = numberAfter("", index)
		case names.Number == "" && names.Torch.Type != device.TorchCUDA: // cuda:N may be another vendor's card
			names.Number = device.GPUNumber(names.Torch.String())
		}
		if index, known := d.Index(device.DXGI); known && d.Names.Number == "" { // only Windows itself counts it
			d.Names.Number = numberAfter("dxgi:", index)
			if len(gpus) == 1 && areBare {
				d.Names.Number = "0"
			}
		}
		for i := range d.Partitions {
			if slice := &d.Partitions[i]; slice.Partition == device.MIGSlice && d.Names.Number != "" {
				slice.Names.Number = numberAfter(d.Names.Number+"/", i)
			}
		}
	}
}

func numberAfter(prefix device.GPUNumber, index int) device.GPUNumber {
	return prefix + device.GPUNumber(strconv.Itoa(index))
}

// numbersAgree reports whether each number surely means one GPU, to torch and to every vendor's tool alike.
func numbersAgree(gpus []*device.Device) bool {
	taken := map[int]bool{}
	for _, d := range gpus {
		index, isCounted := d.Names.Number.Index()
		inTorch := d.Names.Torch.Known()
		isSibling := func(other *device.Device) bool { return other != d && other.Vendor == d.Vendor }
		switch {
		case MayHaveAnyNumber(d):
			return false
		case !isCounted && !inTorch:
			continue
		case !isCounted && slices.ContainsFunc(gpus, isSibling): // a vendor's only GPU is 0 to any tool
			return false
		case taken[index], inTorch && max(d.Names.Torch.Index, 0) != index:
			return false
		}
		taken[index] = true
	}
	return true
}

// MayHaveAnyNumber reports whether torch reaches a GPU by a number that is not known.
func MayHaveAnyNumber(d *device.Device) bool {
	_, isNumbered := d.Index(d.ComputeRuntime())
	return d.In(d.ComputeRuntime()) && !isNumbered
}
