package notation

import (
	"fmt"
	"testing"

	"devctl/internal/device"
)

// streams are names as they come on standard input, which need no lookup.
var streams = []struct {
	title, line string
	to          *Notation
}{
	{"common/torch", "cuda:1", DLPack},
	{"common/dlpack", "(2, 1)", Torch},
	{"common/cpu", "cpu", DLPack},
	{"common/train-station", "cuda:3", TrainStation},
	{"long/torch", "device(type='cuda', index=1)", DLPack},
	{"long/dlpack", "(<DLDeviceType.kDLCUDA: 2>, 1)", Torch},
	{"other/dlpack-name", "(2, 3)", DLPackName},
	{"other/wgpu", "DiscreteGpu(1)", Wgpu},
}

func convertLine(tb testing.TB, translator *Translator, b []byte, line string, to *Notation) []byte {
	n, err := Parse(line, nil)
	if err != nil {
		tb.Fatal(err)
	}
	if n, err = translator.Translate(n, to); err != nil {
		tb.Fatal(err)
	}
	return n.AppendTo(b[:0])
}

func TestConvertingDoesNotAllocate(t *testing.T) {
	translator, buf := translatorFor(machines()["two vendors"], Auto), make([]byte, 0, 64)
	for _, s := range streams {
		line := s.line
		convert := func() { buf = convertLine(t, translator, buf, line, s.to) }
		if allocs := testing.AllocsPerRun(20, convert); allocs > 0 {
			t.Errorf("%s: %v allocations", line, allocs)
		}
	}
}

func BenchmarkConvert(b *testing.B) {
	for _, s := range streams {
		b.Run(s.title, func(b *testing.B) {
			translator := translatorFor(machines()["two vendors"], Auto)
			var buf []byte
			for b.Loop() {
				buf = convertLine(b, translator, buf, s.line, s.to)
			}
		})
	}
}

// BenchmarkEveryUUID looks up each device of a machine; its time should grow as the machine does.
func BenchmarkEveryUUID(b *testing.B) {
	for _, count := range []int{4_000, 40_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			cards := make([]device.Device, count)
			for i := range cards {
				cards[i] = cardAt(i, device.NVIDIA, fmt.Sprintf("GPU-%08x-0000-0000-0000-000000000000", i))
			}
			inv := machineOf(cards...)
			for b.Loop() {
				translator := translatorFor(inv, Auto)
				var buf []byte
				for i := range cards {
					buf = convertLine(b, translator, buf, cards[i].UUID, PCI)
				}
			}
		})
	}
}
