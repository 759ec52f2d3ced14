/* A fake HIP: the spec's order, filtered by HIP_VISIBLE_DEVICES. It takes only integers and strings, so it needs no header.
   It leaves out a GPU with nohip=1, except with -DWHEEL, which makes it the one that torch's wheel brings. */
#define LIBRARY "hip"
#include "scenario.h"

static line *visible[MAX];

int hipGetDeviceCount(int *count) {
  INJECT(&host);
  note_start();
  line *all[MAX];
  const char *mask = getenv("HIP_VISIBLE_DEVICES");
  *count = 0;
  int n = gpus_of(0x1002, all);
#ifndef WHEEL
  for (int i = n - 1; i >= 0; i--)
    if (get(all[i], "nohip")) memmove(&all[i], &all[i + 1], (--n - i) * sizeof *all);
#endif
  for (int i = 0; i < n; i++)
    if (!mask || (*mask != '-' && strchr(mask, '0' + i))) visible[(*count)++] = all[i];
  return *count ? 0 : 100;
}
int hipDeviceGetName(char *s, int n, int d) {
  INJECT(visible[d]);
  snprintf(s, n, "%s", text(visible[d], "name"));
  return 0;
}
int hipDeviceGetPCIBusId(char *s, int n, int d) {
  INJECT(visible[d]);
  snprintf(s, n, "%s", text(visible[d], "pci"));
  return 0;
}
int hipDeviceTotalMem(size_t *bytes, int d) {
  INJECT(visible[d]);
  *bytes = mib(visible[d], "mem");
  return 0;
}
