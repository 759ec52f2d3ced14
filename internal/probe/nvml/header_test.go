package nvml

import (
	"os"
	"slices"
	"testing"
	"unsafe"

	"devctl/internal/device"
	"devctl/internal/testbed/cheader"
)

// checkHeader holds Go structs and constants to the C types and expressions of nvml.h.
func checkHeader(t *testing.T, structs, constants map[string]any) {
	t.Helper()
	flags := []string{"-I", os.Getenv("CUDA_INCLUDE")}
	cheader.Header{Include: []string{"nvml.h"}, Flags: flags, Structs: structs, Constants: constants}.Check(t)
}

func TestReturnCodesMatchTheHeader(t *testing.T) {
	checkHeader(t, map[string]any{"nvmlReturn_t": success}, map[string]any{
		"NVML_SUCCESS":                         success,
		"NVML_ERROR_INVALID_ARGUMENT":          invalidArgument,
		"NVML_ERROR_NOT_FOUND":                 notFound,
		"NVML_ERROR_FUNCTION_NOT_FOUND":        functionNotFound,
		"NVML_ERROR_NO_DATA":                   noData,
		"NVML_ERROR_ARGUMENT_VERSION_MISMATCH": unknownLayout,
		"NVML_ERROR_DEPRECATED":                deprecated,
		"NVML_ERROR_CORRUPTED_INFOROM":         corruptInfoROM,
		"NVML_ERROR_MEMORY":                    outOfMemory,
		"NVML_ERROR_NOT_SUPPORTED":             notSupported,
		"NVML_ERROR_NO_PERMISSION":             noPermission,
		"NVML_ERROR_INSUFFICIENT_POWER":        insufficientPower,
		"NVML_ERROR_DRIVER_NOT_LOADED":         driverNotLoaded,
		"NVML_ERROR_TIMEOUT":                   timeout,
		"NVML_ERROR_IRQ_ISSUE":                 interruptIssue,
		"NVML_ERROR_GPU_IS_LOST":               gpuIsLost,
		"NVML_ERROR_RESET_REQUIRED":            resetRequired,
		"NVML_ERROR_OPERATING_SYSTEM":          blockedBySystem,
		"NVML_ERROR_LIB_RM_VERSION_MISMATCH":   versionMismatch,
	})
}

func TestIdentityMatchesTheHeader(t *testing.T) {
	checkHeader(t, map[string]any{"nvmlPciInfo_t": pciInfo{}, "nvmlDevice_t": gpu{}.handle}, map[string]any{
		"NVML_DEVICE_NAME_V2_BUFFER_SIZE": textSize,
		"NVML_DEVICE_UUID_V2_BUFFER_SIZE": textSize,
		"NVML_DEVICE_MIG_ENABLE":          migEnabled,
	})
}

func TestMemoryMatchesTheHeader(t *testing.T) {
	checkHeader(t,
		map[string]any{"nvmlMemory_t": memoryV1{}, "nvmlMemory_v2_t": memoryV2{}},
		map[string]any{"nvmlMemory_v2": structVersion[memoryV2](2)})
}

func TestUsageMatchesTheHeader(t *testing.T) {
	checkHeader(t, map[string]any{
		"nvmlUtilization_t":    utilization{},
		"nvmlProcessInfo_t":    processInfo{},
		"nvmlProcessInfo_v2_t": processInfo{},
	}, map[string]any{
		"NVML_TEMPERATURE_GPU":                         dieSensor,
		"(unsigned long long)NVML_VALUE_NOT_AVAILABLE": valueNotAvailable,
	})
}

func TestFieldsMatchTheHeader(t *testing.T) {
	checkHeader(t, map[string]any{"nvmlFieldValue_t": fieldValue{}}, map[string]any{
		"NVML_VALUE_TYPE_UNSIGNED_INT": unsignedInt,
		"NVML_VALUE_TYPE_SIGNED_INT":   signedInt,
	})
}

func TestHealthMatchesTheHeader(t *testing.T) {
	checkHeader(t, nil, map[string]any{
		"NVML_MEMORY_ERROR_TYPE_UNCORRECTED":       uncorrectedErrors,
		"NVML_MEMORY_ERROR_TYPE_CORRECTED":         correctedErrors,
		"NVML_GPU_VIRTUALIZATION_MODE_HOST_VGPU":   vGPUHost,
		"NVML_VOLATILE_ECC":                        sinceDriverLoad,
		"NVML_FI_DEV_PCIE_REPLAY_COUNTER":          pcieReplaysField,
		"NVML_COMPUTEMODE_PROHIBITED":              modeProhibited,
		"NVML_COMPUTEMODE_EXCLUSIVE_PROCESS":       modeExclusive,
		"NVML_FI_DEV_GET_GPU_RECOVERY_ACTION":      recoveryActionField,
		"NVML_FI_DEV_RESET_STATUS":                 resetField,
		"NVML_FI_DEV_DRAIN_AND_RESET_STATUS":       drainAndResetField,
		"NVML_GPU_RECOVERY_ACTION_NONE":            slices.Index(recoveries, ""),
		"NVML_GPU_RECOVERY_ACTION_GPU_RESET":       slices.Index(recoveries, device.RecoverByReset),
		"NVML_GPU_RECOVERY_ACTION_NODE_REBOOT":     slices.Index(recoveries, device.RecoverByReboot),
		"NVML_GPU_RECOVERY_ACTION_DRAIN_P2P":       slices.Index(recoveries, device.RecoverByDrain),
		"NVML_GPU_RECOVERY_ACTION_DRAIN_AND_RESET": slices.Index(recoveries, device.RecoverByDrainAndReset),
	})
}

func TestFabricMatchesTheHeader(t *testing.T) {
	checkHeader(t, map[string]any{
		"nvmlGpuFabricInfo_v3_t": fabricInfo{},
	}, map[string]any{
		"NVML_GPU_FABRIC_HEALTH_SUMMARY_UNHEALTHY":        summaryUnhealthy,
		"NVML_GPU_FABRIC_HEALTH_SUMMARY_LIMITED_CAPACITY": summaryLimited,

		"offsetof(nvmlGpuFabricInfo_t, status)":        unsafe.Offsetof(fabricInfo{}.Status) - unsafe.Offsetof(fabricInfo{}.ClusterUUID),
		"offsetof(nvmlGpuFabricInfo_t, state)":         unsafe.Offsetof(fabricInfo{}.State) - unsafe.Offsetof(fabricInfo{}.ClusterUUID),
		"sizeof(nvmlGpuFabricInfo_t)":                  unsafe.Offsetof(fabricInfo{}.HealthMask) - unsafe.Offsetof(fabricInfo{}.ClusterUUID),
		"nvmlGpuFabricInfo_v3":                         fabricLayouts[0],
		"nvmlGpuFabricInfo_v2":                         fabricLayouts[1],
		"offsetof(nvmlGpuFabricInfo_v2_t, healthMask)": unsafe.Offsetof(fabricInfo{}.HealthMask),
		"NVML_GPU_FABRIC_STATE_NOT_SUPPORTED":          fabricInfo{}.State,
		"NVML_GPU_FABRIC_STATE_NOT_STARTED":            fabricNotStarted,
		"NVML_GPU_FABRIC_STATE_IN_PROGRESS":            fabricInProgress,
		"NVML_GPU_FABRIC_STATE_COMPLETED":              fabricCompleted,
	})
}

func TestNVLinkMatchesTheHeader(t *testing.T) {
	checkHeader(t, nil, map[string]any{
		"NVML_FI_DEV_NVLINK_LINK_COUNT":             linkCountField,
		"NVML_FI_DEV_NVSWITCH_CONNECTED_LINK_COUNT": switchLinksField,
		"NVML_FI_DEV_NVLINK_GET_STATE":              linkStateField,
		"NVML_FI_DEV_NVLINK_ERROR_DL_REPLAY":        replaysField,
		"NVML_FI_DEV_NVLINK_ERROR_DL_RECOVERY":      recoveriesField,
		"NVML_FI_DEV_NVLINK_ERROR_DL_CRC":           crcErrorsField,
		"NVML_NVLINK_ERROR_DL_RECOVERY":             recoveryCounter,
		"NVML_NVLINK_ERROR_DL_CRC_DATA":             counterCount - 1,
		"NVML_NVLINK_STATE_ACTIVE":                  linkActive,
		"NVML_NVLINK_STATE_SLEEP":                   linkAsleep,
		"NVML_NVLINK_DEVICE_TYPE_GPU":               remoteGPU,
		"NVML_NVLINK_DEVICE_TYPE_SWITCH":            remoteSwitch,
		"NVML_NVLINK_DEVICE_TYPE_UNKNOWN":           remoteUnknown,

		"NVML_FI_DEV_NVLINK_COUNT_LINK_RECOVERY_FAILED_EVENTS": failedRecoveriesField,
	})
}

func TestFabricHealthMatchesTheHeader(t *testing.T) {
	const mask = "NVML_GPU_FABRIC_HEALTH_MASK_"
	constants := map[string]any{
		mask + "SHIFT_INCORRECT_CONFIGURATION": configurationShift,
		mask + "WIDTH_INCORRECT_CONFIGURATION": configurationBits,
		mask + "INCORRECT_CONFIGURATION_NONE":  configurationCorrect,
	}
	for answer, shift := range map[string]int{
		"DEGRADED_BW":             degradedShift,
		"ROUTE_RECOVERY":          reroutingShift,
		"ROUTE_UNHEALTHY":         routeUnhealthyShift,
		"ACCESS_TIMEOUT_RECOVERY": accessTimeoutShift,
	} {
		constants[mask+"SHIFT_"+answer] = shift
		constants[mask+"WIDTH_"+answer] = answerBits
		constants[mask+answer+"_TRUE"] = answerYes
	}
	checkHeader(t, nil, constants)
}

func TestECCMatchesTheHeader(t *testing.T) {
	checkHeader(t, map[string]any{
		"nvmlEccSramErrorStatus_v1_t":       sramErrors{},
		"nvmlRowRemapperHistogramValues_t":  spareRows{},
		"nvmlRepairStatus_v1_t":             unitRepairs{},
		"nvmlUnrepairableMemoryStatus_v1_t": uint32(0),
	}, map[string]any{
		"nvmlRepairStatus_v1":       structVersion[unitRepairs](1),
		"nvmlEccSramErrorStatus_v1": structVersion[sramErrors](1),
		"NVML_FEATURE_DISABLED":     featureDisabled,
		"NVML_FI_DEV_RETIRED_SBE":   retiredForCorrectedField,
		"NVML_FI_DEV_RETIRED_DBE":   retiredForUncorrectedField,
	})
}

func TestClocksMatchTheHeader(t *testing.T) {
	checkHeader(t, nil, map[string]any{
		"nvmlClocksEventReasonGpuIdle":                            gpuIdle,
		"nvmlClocksThrottleReasonHwSlowdown":                      hardwareSlowdown,
		"nvmlClocksEventReasonSwThermalSlowdown":                  softwareThermal,
		"nvmlClocksThrottleReasonHwThermalSlowdown":               hardwareThermal,
		"nvmlClocksThrottleReasonHwPowerBrakeSlowdown":            powerBrake,
		"NVML_FI_DEV_CLOCKS_EVENT_REASON_HW_THERM_SLOWDOWN":       hardwareThermalTimeField,
		"NVML_FI_DEV_CLOCKS_EVENT_REASON_HW_POWER_BRAKE_SLOWDOWN": powerBrakeTimeField,

		"NVML_FI_PWR_SMOOTHING_PRIV_LVL":              hardwareThermalTimeField580,
		"NVML_FI_PWR_SMOOTHING_IMM_RAMP_DOWN_ENABLED": powerBrakeTimeField580,
	})
}

func TestVirtualGPUsMatchTheHeader(t *testing.T) {
	checkHeader(t, map[string]any{
		"nvmlGridLicensableFeature_t":  licensableFeature{},
		"nvmlGridLicensableFeatures_t": licensableFeatures{},
	}, map[string]any{
		"NVML_GPU_VIRTUALIZATION_MODE_PASSTHROUGH": passedThrough,
		"NVML_GPU_VIRTUALIZATION_MODE_VGPU":        virtualGPU,
	})
}

func TestHeatLimitsMatchTheHeader(t *testing.T) {
	checkHeader(t, map[string]any{"nvmlMarginTemperature_v1_t": heatMargin{}}, map[string]any{
		"nvmlMarginTemperature_v1":                structVersion[heatMargin](1),
		"NVML_TEMPERATURE_THRESHOLD_SLOWDOWN":     slowdownThreshold,
		"NVML_FI_DEV_TEMPERATURE_SLOWDOWN_TLIMIT": slowdownMarginField,
	})
}
