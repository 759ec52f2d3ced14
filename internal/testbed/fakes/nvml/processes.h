/* Part of the fake NVML: the processes on a GPU or a MIG slice.
 *
 *   procs=N, firstpid    N compute processes without names, of which the first holds 1 GiB
 *   programs=NAME:LISTS:MIB[:PID],...   LISTS has C for compute, G for graphics and M for MPS; MIB may be -
 *   wddm=1               as on Windows, no process has a size, and those that draw are in the compute list too
 *   r535=1               of the host: entries are as wide as early R535 drivers wrote them
 */
typedef struct { char name[256], lists[4]; nvmlProcessInfo_t info; } program;

static int programs_of(const line *g, program *out) {
  int n = 0;
  unsigned first = get(g, "firstpid") ? num(g, "firstpid") : NO_SUCH_PID;
  for (; n < num(g, "procs"); n++)
    out[n] = (program){"", "C", {first + n, n ? NVML_VALUE_NOT_AVAILABLE : 1ull << 30, ~0u, ~0u}};
  unsigned own_pids = NO_SUCH_PID + 1000 * (get(g, "parent") ? MAX + (g - migs) : 1 + (g - gpus));
  for (const char *s = text(g, "programs"); *s; s += strcspn(s, ","), s += *s == ',', n++) {
    char size[16] = "-";
    out[n] = (program){.info = {own_pids + n, NVML_VALUE_NOT_AVAILABLE, ~0u, ~0u}};
    sscanf(s, "%255[^:]:%3[CGM]:%15[-0-9]:%u", out[n].name, out[n].lists, size, &out[n].info.pid);
    if (get(g, "wddm") && strchr(out[n].lists, 'G')) strcpy(out[n].lists, "CG");
    if (*size != '-' && !get(g, "wddm")) out[n].info.usedGpuMemory = strtoull(size, NULL, 10) << 20;
  }
  return n;
}

/* A card lists its slices' processes too, as it does for a privileged caller. */
static int programs_with_slices(const line *g, program *out) {
  line *slices[MAX];
  int n = programs_of(g, out);
  for (int i = slices_of(g, slices); i--;) n += programs_of(slices[i], out + n);
  return n;
}

static nvmlReturn_t list_processes(const line *g, char list, unsigned *n, void *out, size_t entry_size) {
  program listed[MAX];
  unsigned room = *n;
  *n = 0;
  for (int i = 0, all = programs_with_slices(g, listed); i < all; i++)
    if (strchr(listed[i].lists, list) && (*n)++ < room) memcpy((char *)out + (*n - 1) * entry_size, &listed[i].info, sizeof listed[i].info);
  return *n > room ? NVML_ERROR_INSUFFICIENT_SIZE : NVML_SUCCESS;
}

API nvmlSystemGetProcessName(unsigned pid, char *s, unsigned n) {
  INJECT(&host);
  program listed[MAX];
  for (int g = 0; g < ngpus; g++)
    for (int i = programs_with_slices(&gpus[g], listed); i--;)
      if (listed[i].info.pid == pid && *listed[i].name) return snprintf(s, n, "%s", listed[i].name), NVML_SUCCESS;
  return NVML_ERROR_NOT_FOUND;
}

#define PROCESS_LIST(function, list, size) \
  API function(nvmlDevice_t d, unsigned *n, nvmlProcessInfo_t *p) { INJECT(d); return list_processes(G, list, n, p, size); }

PROCESS_LIST(nvmlDeviceGetComputeRunningProcesses_v2, 'C', sizeof *p)
PROCESS_LIST(nvmlDeviceGetGraphicsRunningProcesses_v2, 'G', sizeof *p)
PROCESS_LIST(nvmlDeviceGetMPSComputeRunningProcesses_v2, 'M', sizeof *p)

#ifndef OLD
#define V3_SIZE (sizeof *p + (get(&host, "r535") ? sizeof(unsigned long long) : 0))
PROCESS_LIST(nvmlDeviceGetComputeRunningProcesses_v3, 'C', V3_SIZE)
PROCESS_LIST(nvmlDeviceGetGraphicsRunningProcesses_v3, 'G', V3_SIZE)
PROCESS_LIST(nvmlDeviceGetMPSComputeRunningProcesses_v3, 'M', V3_SIZE)
#endif
