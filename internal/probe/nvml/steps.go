package nvml

import "devctl/internal/device"

// step reads one kind of fact.
type step struct {
	need device.Need // all of which must be needed
	what string      // for the user, if it cannot be read
	read func(*gpu)
	// isVital is set if no GPU can be called healthy after the step has failed.
	// Others fail on sound cards too, as the power sensor of some laptops does.
	isVital bool
}

const (
	always device.Need = 0
	// NeedHealth alone serves NVML's own numbers, which it gives to a broken GPU too.
	forStates = device.NeedHealth | device.NeedCompute
	forTables = forStates | device.NeedTemperature // which have findings under them
	// What only a verdict uses changes no GPU's state, so a table can do without.
	forVerdicts = device.NeedInventory
)

// cardSteps is all that is asked about a whole GPU, in order.
var cardSteps = []step{
	{always, "the MIG mode", readMIGMode, true},
	{always, "the architecture", readArchitecture, false},
	{always, "the memory", readMemory, true}, // which also tells the kind
	{always, device.TheMIGSlices, readSlices, true},

	{forStates, "the ECC errors", readMemoryErrors, true},
	{forStates, "the memory repairs", readRepairs, true},
	{forStates, "the unrepairable memory", readUnrepairable, false},
	{forStates, "the need for a reset", readRecoveryAction, true},
	{forStates, "the compute mode", readComputeMode, true},
	{forStates, "the NVLink fabric", readFabric, true},

	{device.NeedLoad, "the load", readLoad, false},
	{device.NeedPersistence, "the persistence mode", readPersistenceMode, false},
	{device.NeedTemperature, "the temperature", readTemperature, true},
	{forTables, "the slowdown", readSlowdown, true},
	{forTables, "the heat limit", readHeatLimit, false},
	{device.NeedPower, "the power draw", readPower, false},
	{device.NeedTopology, device.TheNVLinks, readNVLinks, false},
	{device.NeedBoard, "the serial number and VBIOS", readBoard, false},
	{device.NeedUsers, "the processes", readProcesses, false},

	{forVerdicts, "the PCIe link", readLink, false},
	{forVerdicts, "the corrected ECC errors", readCorrectedErrors, false},
	{forVerdicts, "the spare memory", readWear, false},
	{forVerdicts, "the channel and TPC repairs", readUnitRepairs, false},
	{forVerdicts, "the ECC mode", readECCMode, false},
	{forVerdicts, "the past slowdowns", readPastSlowdowns, false},
	{forVerdicts, "the power limit", readPowerLimit, false},
	{forVerdicts, "the vGPU licence", readVirtualization, false},
	{forVerdicts, "the NVLink errors", readLinkErrors, false},
	{forVerdicts, device.TheNVLinks, readSwitchWiring, false},
	// This reads the card's flash, which NVIDIA's DCGM does at most once an hour.
	{device.NeedCheck, "the InfoROM", readInfoROM, false},
}

var sliceSteps = []step{
	{always, "the name", readName, false},
	{device.NeedMemory, "the memory", readMemory, false},
	{device.NeedUsers, "the processes", readProcesses, false},
}

func (g *gpu) take(steps []step) {
	for _, g.step = range steps {
		if g.need.Covers(g.step.need) {
			g.step.read(g)
		}
	}
}
