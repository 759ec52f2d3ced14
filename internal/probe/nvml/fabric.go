package nvml

import (
	"fmt"
	"structs"
	"unsafe"

	"devctl/internal/device"
)

// fabricState is how far a GPU has come in joining the NVLink fabric.
type fabricState uint8

const (
	fabricNotStarted fabricState = 1
	fabricInProgress fabricState = 2
	fabricCompleted  fabricState = 3
)

// fabricInfo is the third layout. The second lacks its last field, and the first also its version and health mask.
type fabricInfo struct {
	_             structs.HostLayout
	Version       uint32
	ClusterUUID   [16]byte `c:"clusterUuid"`
	Status        returnCode
	CliqueID      uint32 `c:"cliqueId"`
	State         fabricState
	HealthMask    uint32
	HealthSummary uint8
}

// fabricLayouts has the newest first.
var fabricLayouts = []uint32{structVersion[fabricInfo](3), 2<<24 | uint32(unsafe.Offsetof(fabricInfo{}.HealthSummary))}

// The summaries that are not healthy.
const (
	summaryUnhealthy = 2
	summaryLimited   = 3
)

// The health mask holds answers of two bits each, and then a code for the configuration.
const (
	degradedShift       = 0
	reroutingShift      = 2
	routeUnhealthyShift = 4
	accessTimeoutShift  = 6
	answerBits          = 0x3
	answerYes           = 1

	configurationShift   = 8
	configurationBits    = 0xf
	configurationCorrect = 1 // each higher code is a mistake
)

func readFabric(g *gpu) {
	info := g.fabricInfo()
	switch {
	case g.Health.Faulty(): // which explains this too
		return
	case info.State == fabricNotStarted, info.State == fabricInProgress:
		g.Health.Add(device.FaultFabric, "NVML says that it has not yet joined the NVLink fabric")
		g.Health.IsJoiningFabric = info.State == fabricInProgress
	case info.State != fabricCompleted: // it is on none
		return
	case info.Status == notSupported:
		// The driver ends with this, without asking the fabric manager, for a GPU that is
		// degraded or has found no links: see gpu_fabric_probe.c in NVIDIA's open kernel modules.
		g.Health.NVLink.Fabric = []device.FabricProblem{device.FabricLeftOut}
	case info.Status != success:
		evidence := fmt.Sprintf("NVML says that joining the NVLink fabric ended with code %d", info.Status)
		g.Health.Add(device.FaultFabric, evidence)
	default:
		g.hasJoinedFabric = true
		g.Health.NVLink.Fabric = fabricProblems(info.HealthMask, info.HealthSummary)
	}
}

// fabricInfo asks in the newest layout that the driver knows.
func (g *gpu) fabricInfo() fabricInfo {
	for _, layout := range fabricLayouts {
		if info := (fabricInfo{Version: layout}); g.get("nvmlDeviceGetGpuFabricInfoV", &info) {
			return info
		}
	}
	var info fabricInfo
	if !g.get("nvmlDeviceGetGpuFabricInfo", &info.ClusterUUID) { // where the first layout starts
		return fabricInfo{}
	}
	return info
}

// fabricProblems also takes the summary, which also covers conditions that are newer than these.
func fabricProblems(mask uint32, summary uint8) (problems []device.FabricProblem) {
	note := func(shift int, problem device.FabricProblem) {
		if mask>>shift&answerBits == answerYes {
			problems = append(problems, problem)
		}
	}
	note(degradedShift, device.FabricDegraded)
	note(reroutingShift, device.FabricRerouting)
	note(routeUnhealthyShift, device.FabricRouteUnhealthy)
	note(accessTimeoutShift, device.FabricAccessTimeout)
	if mask>>configurationShift&configurationBits > configurationCorrect {
		problems = append(problems, device.FabricMisconfigured)
	}
	switch {
	case summary == summaryUnhealthy:
		problems = append(problems, device.FabricUnhealthy)
	case summary == summaryLimited && len(problems) == 0:
		problems = append(problems, device.FabricDegraded)
	}
	return problems
}
