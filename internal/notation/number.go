package notation

import (
	"strconv"
	"strings"

	"devctl/internal/device"
	"devctl/internal/hint"
	"devctl/internal/stack"
)

// gpuNumber is a device.GPUNumber that no notation reads, as a column or a sentence has it: 1, GPU 1 or nvml:1/0.
var gpuNumber = matching(`(?:gpu +)?((?:nvml:|dxgi:)?\d+(?:/\d+)?)`)

// readNumber returns the id of the GPU that has a number. Where the
// numbers are not bare, a bare one is still taken if no numbering gives it to another GPU.
func (t *Translator) readNumber(number string) (Name, error) {
	ix, err := t.indexFor(device.NeedOrder)
	if err != nil {
		return Name{}, err
	}
	var meant Name
	var readings []string
	for d := range ix.inv.All() {
		called := string(d.Names.Number)
		_, withoutTool, _ := strings.Cut(called, ":")
		switch torch := d.Names.Torch; {
		case called == number, "nvml:"+called == number:
			return idOf(d), nil
		case withoutTool == number:
		case d.Kind.IsGPU() && torch.Known() && strconv.Itoa(max(torch.Index, 0)) == number:
			called = torch.String()
		default:
			continue
		}
		meant, readings = idOf(d), append(readings, called+" ("+d.Name+")")
	}
	const writeWhole = `write the whole name, as "devctl list" shows it; nvml:N is nvidia-smi's number, and cuda:N is torch's`
	isOfSlice := strings.Contains(number, "/") // which only nvidia-smi counts so
	switch number = device.Brief(number, 20); {
	case len(readings) == 0:
		return Name{}, hint.Errorf(seeList, "no GPU %s on this machine", number)
	case len(readings) > 1:
		return Name{}, hint.Errorf(writeWhole, "%s is ambiguous here: it may be %s", number, strings.Join(readings, " or "))
	case !isOfSlice && (ix.inv.Has(stack.MayHaveAnyNumber) || ix.inv.IsFiltered()):
		return Name{}, hint.Errorf(writeWhole, "%s may be %s, but not every GPU's numbers are known here", number, readings[0])
	}
	return meant, nil
}

// numberError is a bare number that names no one GPU here.
type numberError struct{ error }

func (e *numberError) Unwrap() error { return e.error }
