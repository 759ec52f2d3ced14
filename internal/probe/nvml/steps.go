package nvml

import "devctl/internal/device"

// step reads one kind of fact.
type step struct {
	from device.Detail // the first level that takes it
	what string        // for the user, if it cannot be read
	read func(*gpu)
	// isVital is set if no GPU can be called healthy after the step has failed.
	// Others fail on healthy cards too, as the power sensor of some laptops does.
	isVital bool
}

// cardSteps is all that is asked about a whole GPU, in order.
var cardSteps = []step{
	{device.DetailIdentity, "the MIG mode", readMIGMode, true},
	{device.DetailIdentity, "the architecture", readArchitecture, false},
	{device.DetailIdentity, "the memory", readMemory, true}, // which also tells the kind
	{device.DetailIdentity, device.TheMIGSlices, readSlices, true},

	{device.DetailState, "the ECC errors", readMemoryErrors, true},
	{device.DetailState, "the memory repairs", readRepairs, true},
	{device.DetailState, "the unrepairable memory", readUnrepairable, false},
	{device.DetailState, "the need for a reset", readRecoveryAction, true},
	{device.DetailState, "the compute mode", readComputeMode, true},
	{device.DetailState, "the NVLink fabric", readFabric, true},

	{device.DetailRow, "the load", readLoad, false},
	{device.DetailRow, "the persistence mode", readPersistenceMode, false},
	{device.DetailRow, "the temperature", readTemperature, true},
	{device.DetailRow, "the slowdown", readSlowdown, true},
	{device.DetailRow, "the heat limit", readHeatLimit, false},
	{device.DetailRow, "the power draw", readPower, false},
	{device.DetailRow, "the processes", readProcesses, false},

	// These change no GPU's state, so a table can do without them.
	{device.DetailInventory, device.TheNVLinks, readNVLinks, false},
	{device.DetailInventory, "the serial number and VBIOS", readBoard, false},
	{device.DetailInventory, "the PCIe link", readLink, false},
	{device.DetailInventory, "the corrected ECC errors", readCorrectedErrors, false},
	{device.DetailInventory, "the spare memory", readWear, false},
	{device.DetailInventory, "the channel and TPC repairs", readUnitRepairs, false},
	{device.DetailInventory, "the ECC mode", readECCMode, false},
	{device.DetailInventory, "the past slowdowns", readPastSlowdowns, false},
	{device.DetailInventory, "the power limit", readPowerLimit, false},
	{device.DetailInventory, "the vGPU licence", readVirtualization, false},
	{device.DetailInventory, "the NVLink errors", readLinkErrors, false},
	{device.DetailInventory, device.TheNVLinks, readSwitchWiring, false},
	// This reads the card's flash, which NVIDIA's DCGM does at most once an hour.
	{device.DetailCheck, "the InfoROM", readInfoROM, false},
}

var sliceSteps = []step{
	{device.DetailIdentity, "the name", readName, false},
	{device.DetailRow, "the memory", readMemory, false},
	{device.DetailRow, "the processes", readProcesses, false},
}

func (g *gpu) take(steps []step) {
	for _, g.step = range steps {
		if g.detail >= g.step.from {
			g.step.read(g)
		}
	}
}
