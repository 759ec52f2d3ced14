/* A fake NVML. With -DOLD it lacks the functions that old drivers lack. */
#define LIBRARY "nvml"
#define NVML_LIB_EXPORT
#define NVML_NO_UNVERSIONED_FUNC_DEFS
#include <nvml.h>
#include "scenario.h"

#define G ((line *)d)
#define API nvmlReturn_t DECLDIR
static line *all[MAX];
static int count;

static int slices_of(const line *g, line **out) {
  int n = 0;
  for (int i = 0; i < nmigs; i++)
    if (&gpus[num(&migs[i], "parent")] == g) out[n++] = &migs[i];
  return n;
}
static unsigned part(const line *g, const char *key, int nth, unsigned fallback) {
  unsigned v[3];
  return sscanf(text(g, key), "%u/%u/%u", v, v + 1, v + 2) == 3 ? v[nth] : fallback;
}

API nvmlInit_v2(void) { INJECT(&host); count = gpus_of(0x10de, all); return NVML_SUCCESS; }
API nvmlSystemGetDriverVersion(char *s, unsigned n) { snprintf(s, n, "%s", text(&host, "nvidia")); return NVML_SUCCESS; }
API nvmlSystemGetNVMLVersion(char *s, unsigned n) { snprintf(s, n, "11.%s", text(&host, "library")); return NVML_SUCCESS; }
API nvmlSystemGetCudaDriverVersion_v2(int *v) { *v = get(&host, "cuda") ? num(&host, "cuda") : 13000; return NVML_SUCCESS; }
API nvmlDeviceGetCount_v2(unsigned *n) { *n = count; return NVML_SUCCESS; }
API nvmlDeviceGetHandleByIndex_v2(unsigned i, nvmlDevice_t *d) { INJECT(all[i]); *d = (nvmlDevice_t)all[i]; return NVML_SUCCESS; }
API nvmlDeviceGetName(nvmlDevice_t d, char *s, unsigned n) { INJECT(d); snprintf(s, n, "%s", text(G, "name")); return NVML_SUCCESS; }
API nvmlDeviceGetUUID(nvmlDevice_t d, char *s, unsigned n) { INJECT(d); snprintf(s, n, "%s", text(G, "uuid")); return NVML_SUCCESS; }
API nvmlDeviceGetMinorNumber(nvmlDevice_t d, unsigned *n) { INJECT(d); *n = num(G, "minor"); return NVML_SUCCESS; }
API nvmlDeviceGetCudaComputeCapability(nvmlDevice_t d, int *major, int *minor) { *major = num(G, "speed"); *minor = 0; return NVML_SUCCESS; }
API nvmlDeviceGetComputeMode(nvmlDevice_t d, nvmlComputeMode_t *m) {
  *m = is(G, "mode", "prohibited") ? NVML_COMPUTEMODE_PROHIBITED : is(G, "mode", "exclusive") ? NVML_COMPUTEMODE_EXCLUSIVE_PROCESS : NVML_COMPUTEMODE_DEFAULT;
  return NVML_SUCCESS;
}
API nvmlDeviceGetPciInfo_v3(nvmlDevice_t d, nvmlPciInfo_t *p) {
  INJECT(d);
  address a = pci(G);
  *p = (nvmlPciInfo_t){.domain = a.domain, .bus = a.bus, .device = a.device, .pciDeviceId = device_id(G) << 16 | 0x10de};
  snprintf(p->busId, sizeof p->busId, NVML_DEVICE_PCI_BUS_ID_FMT, NVML_DEVICE_PCI_BUS_ID_FMT_ARGS(p));
  return NVML_SUCCESS;
}
API nvmlDeviceGetMemoryInfo(nvmlDevice_t d, nvmlMemory_t *m) {
  INJECT(d);
  *m = (nvmlMemory_t){.total = mib(G, "mem"), .free = mib(G, get(G, "free") ? "free" : "mem")};
  return NVML_SUCCESS;
}
API nvmlDeviceGetUtilizationRates(nvmlDevice_t d, nvmlUtilization_t *u) { INJECT(d); *u = (nvmlUtilization_t){.gpu = num(G, "load"), .memory = 99}; return NVML_SUCCESS; }
API nvmlDeviceGetTemperature(nvmlDevice_t d, nvmlTemperatureSensors_t s, unsigned *t) { INJECT(d); *t = s == NVML_TEMPERATURE_GPU ? 41 : 0; return NVML_SUCCESS; }
API nvmlDeviceGetPowerUsage(nvmlDevice_t d, unsigned *milliwatts) { INJECT(d); *milliwatts = 72500; return NVML_SUCCESS; }
API nvmlDeviceGetCurrPcieLinkWidth(nvmlDevice_t d, unsigned *n) { *n = part(G, "lanes", 0, 16); return NVML_SUCCESS; }
API nvmlDeviceGetMaxPcieLinkWidth(nvmlDevice_t d, unsigned *n) { *n = part(G, "lanes", 1, 16); return NVML_SUCCESS; }
API nvmlDeviceGetCurrPcieLinkGeneration(nvmlDevice_t d, unsigned *n) { *n = 3; return NVML_SUCCESS; }
API nvmlDeviceGetMaxPcieLinkGeneration(nvmlDevice_t d, unsigned *n) { *n = 4; return NVML_SUCCESS; }
API nvmlDeviceGetTotalEccErrors(nvmlDevice_t d, nvmlMemoryErrorType_t type, nvmlEccCounterType_t counter, unsigned long long *n) {
  INJECT(d);
  *n = type == NVML_MEMORY_ERROR_TYPE_UNCORRECTED && counter == NVML_VOLATILE_ECC ? num(G, "ecc") : 777;
  return NVML_SUCCESS;
}
API nvmlDeviceGetRetiredPagesPendingStatus(nvmlDevice_t d, nvmlEnableState_t *p) { *p = is(G, "repair", "pending"); return NVML_SUCCESS; }
API nvmlDeviceGetComputeRunningProcesses_v2(nvmlDevice_t d, unsigned *n, nvmlProcessInfo_v2_t *p) {
  *n = num(G, "procs");
  for (unsigned i = 0; i < *n; i++) p[i] = (nvmlProcessInfo_v2_t){.pid = 4000 + i, .usedGpuMemory = i ? NVML_VALUE_NOT_AVAILABLE : 1ull << 30, ~0u, ~0u};
  return NVML_SUCCESS;
}

#ifndef OLD
API nvmlDeviceGetComputeRunningProcesses_v3(nvmlDevice_t d, unsigned *n, nvmlProcessInfo_t *p) {
  if (!get(&host, "r535")) return nvmlDeviceGetComputeRunningProcesses_v2(d, n, p);
  struct { nvmlProcessInfo_t info; unsigned long long protected_memory; } *wide = (void *)p;
  nvmlProcessInfo_t narrow[MAX];
  nvmlDeviceGetComputeRunningProcesses_v2(d, n, narrow);
  for (unsigned i = 0; i < *n; i++) wide[i].info = narrow[i];
  return NVML_SUCCESS;
}
API nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t d, nvmlMemory_v2_t *m) {
  nvmlMemory_t old;
  if (m->version != nvmlMemory_v2) abort();
  nvmlReturn_t code = nvmlDeviceGetMemoryInfo(d, &old);
  *m = (nvmlMemory_v2_t){.total = old.total, .free = old.free, .reserved = 1, .used = 2};
  return code;
}
API nvmlDeviceGetMigMode(nvmlDevice_t d, unsigned *current, unsigned *pending) {
  line *slices[MAX];
  *current = slices_of(G, slices) || get(G, "mig") ? NVML_DEVICE_MIG_ENABLE : NVML_DEVICE_MIG_DISABLE;
  *pending = !*current;
  return NVML_SUCCESS;
}
API nvmlDeviceGetMaxMigDeviceCount(nvmlDevice_t d, unsigned *n) { *n = 16; return NVML_SUCCESS; }
API nvmlDeviceGetMigDeviceHandleByIndex(nvmlDevice_t d, unsigned i, nvmlDevice_t *slice) {
  line *slices[MAX];
  if (i % 2 == 0 || (int)i / 2 >= slices_of(G, slices)) return NVML_ERROR_NOT_FOUND; /* slots are sparse */
  *slice = (nvmlDevice_t)slices[i / 2];
  return NVML_SUCCESS;
}
API nvmlDeviceGetRemappedRows(nvmlDevice_t d, unsigned *corrected, unsigned *uncorrected, unsigned *pending, unsigned *failed) {
  *corrected = *uncorrected = 5;
  *pending = is(G, "repair", "pending");
  *failed = is(G, "repair", "failed");
  return NVML_SUCCESS;
}
API nvmlDeviceGetFieldValues(nvmlDevice_t d, int n, nvmlFieldValue_t *v) {
  if (n != 1 || v->fieldId != NVML_FI_DEV_GET_GPU_RECOVERY_ACTION) abort();
  v->valueType = NVML_VALUE_TYPE_UNSIGNED_INT;
  v->value.uiVal = get(G, "reboot") ? NVML_GPU_RECOVERY_ACTION_NODE_REBOOT : NVML_GPU_RECOVERY_ACTION_NONE;
  return v->nvmlReturn = NVML_SUCCESS;
}
API nvmlDeviceGetGpuFabricInfoV(nvmlDevice_t d, nvmlGpuFabricInfoV_t *info) {
  INJECT(d);
  if (info->version != nvmlGpuFabricInfo_v2) abort();
  *(nvmlGpuFabricInfo_v2_t *)info = (nvmlGpuFabricInfo_v2_t){.state = num(G, "fabric"), .status = num(G, "fabric_status"), .cliqueId = 7};
  return NVML_SUCCESS;
}
API nvmlDeviceGetGpuFabricInfo(nvmlDevice_t d, nvmlGpuFabricInfo_t *info) {
  *info = (nvmlGpuFabricInfo_t){.state = num(G, "fabric"), .status = num(G, "fabric_status"), .cliqueId = 7};
  return NVML_SUCCESS;
}
#endif
