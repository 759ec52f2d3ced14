package nvml

import (
	"cmp"
	"reflect"

	"devctl/internal/device"
	"devctl/internal/probe/dl"
	"devctl/internal/probe/source"
)

// gpu is a GPU or MIG slice while it is being asked.
// What a call leaves in its outputs means nothing unless it succeeded.
type gpu struct {
	*source.Reading
	nvml   dl.Lib
	handle uintptr
	detail device.Detail
	step   step // the one that is being taken

	// What earlier answers say of which later questions are worth asking.
	generation      int // the major compute capability
	hasJoinedFabric bool
	liveLinks       []int
}

// call calls a function that takes the handle first. Every question about a GPU goes through it, so that no failure is dropped.
func (g *gpu) call(function string, args ...any) returnCode {
	code := returnCode(g.nvml.Call(function, append([]any{g.handle}, args...)...))
	g.note(function, code)
	return code
}

// getAt asks about a slot or a link that need not exist.
func (g *gpu) getAt(function string, index int, output any) bool {
	code := returnCode(g.nvml.Call(function, g.handle, index, output))
	if code != notFound && code != invalidArgument {
		g.note(function, code)
	}
	return code == success
}

// note records what a code says of the GPU, or else that the step has not learnt all that it is for.
func (g *gpu) note(call string, code returnCode) {
	if !code.isFailure() {
		return
	}
	switch fault, evidence := failures.Explain(call, code, errorName(g.nvml, code)); {
	case code == resetRequired:
		g.Health.Recovery = cmp.Or(g.Health.Recovery, device.RecoverByReset)
	case fault == device.FaultLost:
		g.Health.Add(fault, evidence)
	case g.step.isVital && !code.isRefusal():
		g.Health.FailedQuery = cmp.Or(g.Health.FailedQuery, evidence)
	case code == corruptInfoROM:
		g.Health.InfoROMCorrupt = true
	default:
		g.Health.AddUnread(g.step.what, evidence)
	}
}

// get is call for those who only need to know whether it succeeded.
func (g *gpu) get(function string, args ...any) bool {
	return g.call(function, args...) == success
}

// number asks for one 32-bit value, which comes last among the arguments. A failure gives zero and false.
func (g *gpu) number(function string, args ...any) (int, bool) {
	var value uint32
	if !g.get(function, append(args, &value)...) {
		return 0, false
	}
	return int(value), true
}

// text asks for a string. A failure gives "".
func (g *gpu) text(function string) string {
	buffer := make([]byte, textSize)
	if !g.get(function, buffer, len(buffer)) {
		return ""
	}
	return dl.Text(buffer)
}

// structVersion is NVML_STRUCT_VERSION: the first field of a struct that has had several layouts.
func structVersion[T any](version uint32) uint32 {
	return version<<24 | uint32(reflect.TypeFor[T]().Size())
}
