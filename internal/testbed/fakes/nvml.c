/* A fake NVML. With -DOLD it lacks the functions that old drivers lack.
 * Besides the words in its parts, fieldN=CODE makes the field with that number fail. */
#define LIBRARY "nvml"
#define NVML_LIB_EXPORT
#define NVML_NO_UNVERSIONED_FUNC_DEFS
#include <nvml.h>
#include "scenario.h"

#define G ((line *)d)
#define API nvmlReturn_t DECLDIR
static line *all[MAX];
static int count;

API nvmlInit_v2(void) { INJECT(&host); note_start(); count = gpus_of(0x10de, all); return NVML_SUCCESS; }
API nvmlSystemGetDriverVersion(char *s, unsigned n) {
  INJECT(&host);
  snprintf(s, n, "%s", text(&host, "nvidia"));
  return NVML_SUCCESS;
}
API nvmlSystemGetNVMLVersion(char *s, unsigned n) {
  INJECT(&host);
  snprintf(s, n, "11.%s", text(&host, "library"));
  return NVML_SUCCESS;
}
API nvmlSystemGetCudaDriverVersion_v2(int *v) {
  INJECT(&host);
  *v = get(&host, "cuda") ? num(&host, "cuda") : 13000;
  return NVML_SUCCESS;
}
/* With live=1 on the host, each request sees the spec as it is by then. */
API nvmlDeviceGetCount_v2(unsigned *n) { if (get(&host, "live")) read_spec(); INJECT(&host); *n = count; return NVML_SUCCESS; }

/* With fails=CODE, a GPU gives its handle and then answers every call with that code. */
#undef INJECT
#define INJECT(l) do { \
    int code = inject((const line *)(l), __func__); \
    if (!code && !strstr(__func__, "GetHandle")) code = num((const line *)(l), "fails"); \
    if (code) return code; \
  } while (0)

#include "nvml/identity.h"
#include "nvml/memory.h"
#include "nvml/mig.h"
#include "nvml/usage.h"
#include "nvml/processes.h"
#include "nvml/health.h"
#include "nvml/fabric.h"
#include "nvml/clocks.h"
#include "nvml/virtual.h"
#include "nvml/nvlink.h"
#include "nvml/fields.h"
#include "nvml/link.h"
