/* A fake CUDA driver: fastest first, then the mask. A MIG slice hides all else, as before R570.
   A GPU's sms=N is its number of multiprocessors, sm=86 its capability, and nocuda=1 keeps it out of the list.
   With strictorder=1 on the host, an order that NVIDIA does not document makes the start fail.
   With mps=DIR, a daemon listens in that directory and in the default one. */
#define LIBRARY "cuda"
#include <cuda.h>
#include "scenario.h"
#undef cuDeviceGetUuid

static line *visible[MAX];
static int count;

static int is_slice(const line *l) { return get(l, "parent") != NULL; }
static line *card(int d) { return is_slice(visible[d]) ? &gpus[num(visible[d], "parent")] : visible[d]; }
static line *first_slice(line *g) {
  for (int i = 0; i < nmigs; i++)
    if (&gpus[num(&migs[i], "parent")] == g) return &migs[i];
  return g;
}

CUresult cuInit(unsigned flags) {
  INJECT(&host);
  note_start();
  const char *mps = getenv("CUDA_MPS_PIPE_DIRECTORY");
  if (get(&host, "mps") && (!mps || !strcmp(mps, text(&host, "mps")))) note_call("connect to MPS");
  if (is_joining()) return CUDA_ERROR_SYSTEM_NOT_READY;
  line *all[MAX];
  int n = gpus_of(0x10de, all);
  const char *order = getenv("CUDA_DEVICE_ORDER"), *mask = getenv("CUDA_VISIBLE_DEVICES");
  if (get(&host, "strictorder") && order && strcmp(order, "PCI_BUS_ID") && strcmp(order, "FASTEST_FIRST")) return CUDA_ERROR_INVALID_DEVICE;
  for (int i = n - 1; i >= 0; i--)
    if (get(all[i], "nocuda")) memmove(&all[i], &all[i + 1], (--n - i) * sizeof *all);
  for (int i = 1; i < n && !(order && !strcmp(order, "PCI_BUS_ID")); i++)
    for (int j = i; j > 0 && num(all[j], "speed") > num(all[j - 1], "speed"); j--) { line *t = all[j]; all[j] = all[j - 1]; all[j - 1] = t; }
  for (int i = 0; i < n && !mask; i++) visible[count++] = all[i];
  for (char *e = mask ? strtok(strdup(mask), ",") : NULL; e; e = strtok(NULL, ",")) {
    line *found = *e >= '0' && *e <= '9' && atoi(e) < n ? all[atoi(e)] : NULL;
    for (int i = 0; i < n + nmigs && (*e == 'G' || *e == 'M'); i++) /* the digits may be capitals */
      if (!strncasecmp(text(i < n ? all[i] : &migs[i - n], "uuid"), e, strlen(e))) found = i < n ? all[i] : &migs[i - n];
    if (!found) break;
    for (int i = 0; i < count; i++) if (visible[i] == found) return CUDA_ERROR_INVALID_DEVICE;
    visible[count++] = found;
  }
  for (int i = 0; i < count; i++)
    if (is_slice(first_slice(visible[i]))) { visible[0] = first_slice(visible[i]); count = 1; }
  return count ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}
#define NAME(code) if (error == code) return *name = #code, CUDA_SUCCESS
CUresult cuGetErrorName(CUresult error, const char **name) {
  NAME(CUDA_ERROR_OUT_OF_MEMORY);
  NAME(CUDA_ERROR_NOT_INITIALIZED);
  NAME(CUDA_ERROR_DEVICE_UNAVAILABLE);
  NAME(CUDA_ERROR_ECC_UNCORRECTABLE);
  NAME(CUDA_ERROR_MPS_SERVER_NOT_READY);
  return *name = NULL, CUDA_ERROR_INVALID_VALUE;
}
CUresult cuDriverGetVersion(int *v) { INJECT(&host); *v = get(&host, "cuda") ? num(&host, "cuda") : 13000; return CUDA_SUCCESS; }
CUresult cuDeviceGetCount(int *n) { INJECT(&host); *n = count; return CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice *d, int i) { INJECT(card(i)); *d = i; return CUDA_SUCCESS; }
CUresult cuDeviceGetName(char *s, int n, CUdevice d) {
  INJECT(card(d));
  snprintf(s, n, "%s", text(visible[d], "name"));
  return CUDA_SUCCESS;
}
CUresult cuDeviceGetUuid(CUuuid *u, CUdevice d) { INJECT(card(d)); uuid_bytes(card(d), u->bytes); return CUDA_SUCCESS; }
CUresult cuDeviceGetUuid_v2(CUuuid *u, CUdevice d) {
  INJECT(card(d));
  uuid_bytes(visible[d], u->bytes);
  return CUDA_SUCCESS;
}
CUresult cuDeviceGetLuid(char *luid, unsigned *mask, CUdevice d) {
  INJECT(card(d));
  return luid_bytes(card(d), luid) ? CUDA_SUCCESS : CUDA_ERROR_NOT_SUPPORTED;
}
CUresult cuDeviceGetPCIBusId(char *s, int n, CUdevice d) {
  INJECT(card(d));
  snprintf(s, n, "%s", text(card(d), "pci"));
  return CUDA_SUCCESS;
}
CUresult cuDeviceTotalMem(size_t *bytes, CUdevice d) {
  INJECT(card(d));
  *bytes = mib(visible[d], "mem");
  return CUDA_SUCCESS;
}
CUresult cuDeviceGetAttribute(int *v, CUdevice_attribute a, CUdevice d) {
  INJECT(card(d));
  switch (a) {
  case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: *v = get(card(d), "sms") ? num(card(d), "sms") : 80; return CUDA_SUCCESS;
  case CU_DEVICE_ATTRIBUTE_INTEGRATED: *v = is(card(d), "type", "integrated"); return CUDA_SUCCESS;
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *v = get(card(d), "sm") ? num(card(d), "sm") / 10 : num(card(d), "speed"); return CUDA_SUCCESS;
  case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *v = num(card(d), "sm") % 10; return CUDA_SUCCESS;
  default: abort();
  }
}
