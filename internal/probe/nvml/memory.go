package nvml

import (
	"structs"

	"devctl/internal/device"
	"devctl/internal/probe/source"
)

type memoryV1 struct {
	_                 structs.HostLayout
	Total, Free, Used uint64
}

type memoryV2 struct {
	_                           structs.HostLayout
	Version                     uint32
	Total, Reserved, Free, Used uint64
}

func readMemory(g *gpu) {
	v2 := memoryV2{Version: structVersion[memoryV2](2)}
	if g.get("nvmlDeviceGetMemoryInfo_v2", &v2) {
		g.Memory.Total = &v2.Total
		g.Memory.Free = &v2.Free
		g.Memory.Reserved = source.Size(v2.Reserved)
		return
	}
	const getMemory = "nvmlDeviceGetMemoryInfo"
	var v1 memoryV1
	isUndivided := !g.MIG && g.Partition == ""
	switch code := g.call(getMemory, &v1); {
	case code == success:
		g.Memory.Total, g.Memory.Free = &v1.Total, &v1.Free
	case code == notSupported && isUndivided: // it has no memory of its own
		g.Kind, g.Memory.Unified = device.Integrated, true
	case code.isFailure() && g.UUID == "" && !g.Health.Faulty() && g.Health.Recovery == "":
		// It answers not even what every GPU can, for no known cause.
		g.Health.Add(failures.Explain(getMemory, code, errorName(g.nvml, code)))
	}
}
