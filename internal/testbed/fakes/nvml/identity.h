/* Part of the fake NVML: which GPU a handle is. Its compute capability is sm=86, or else speed. */
API nvmlDeviceGetHandleByIndex_v2(unsigned i, nvmlDevice_t *d) {
  INJECT(all[i]);
  *d = (nvmlDevice_t)all[i];
  return NVML_SUCCESS;
}
API nvmlDeviceGetName(nvmlDevice_t d, char *s, unsigned n) {
  INJECT(d);
  snprintf(s, n, "%s", text(G, "name"));
  return NVML_SUCCESS;
}
API nvmlDeviceGetUUID(nvmlDevice_t d, char *s, unsigned n) {
  INJECT(d);
  snprintf(s, n, "%s", text(G, "uuid") + (get(G, "bareuuid") ? strlen("GPU-") : 0)); /* as on a Jetson Orin */
  return NVML_SUCCESS;
}
API nvmlDeviceGetMinorNumber(nvmlDevice_t d, unsigned *n) { INJECT(d); *n = num(G, "minor"); return NVML_SUCCESS; }
API nvmlDeviceGetCudaComputeCapability(nvmlDevice_t d, int *major, int *minor) {
  INJECT(d);
  *major = get(G, "sm") ? num(G, "sm") / 10 : num(G, "speed");
  *minor = num(G, "sm") % 10;
  return NVML_SUCCESS;
}
API nvmlDeviceGetPciInfo_v3(nvmlDevice_t d, nvmlPciInfo_t *p) {
  INJECT(d);
  address a = pci(G);
  *p = (nvmlPciInfo_t){.domain = a.domain, .bus = a.bus, .device = a.device, .pciDeviceId = device_id(G) << 16 | 0x10de};
  snprintf(p->busId, sizeof p->busId, NVML_DEVICE_PCI_BUS_ID_FMT, NVML_DEVICE_PCI_BUS_ID_FMT_ARGS(p));
  return NVML_SUCCESS;
}
/* With drained=1 and unlisted=1, an operator has drained the GPU. */
API nvmlDeviceQueryDrainState(nvmlPciInfo_t *p, nvmlEnableState_t *state) {
  INJECT(&host);
  for (line *g = gpus; g < gpus + ngpus; g++) {
    address a = pci(g);
    if (a.domain == p->domain && a.bus == p->bus && a.device == p->device) return *state = num(g, "drained"), NVML_SUCCESS;
  }
  return NVML_ERROR_INVALID_ARGUMENT;
}
static nvmlReturn_t optional_text(const line *g, const char *key, char *s, unsigned n) {
  snprintf(s, n, "%s", text(g, key));
  return get(g, key) ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
}
API nvmlDeviceGetSerial(nvmlDevice_t d, char *s, unsigned n) { INJECT(d); return optional_text(G, "serial", s, n); }
API nvmlDeviceGetVbiosVersion(nvmlDevice_t d, char *s, unsigned n) { INJECT(d); return optional_text(G, "vbios", s, n); }
/* Persistence mode is on, unless persistence=0. */
API nvmlDeviceGetPersistenceMode(nvmlDevice_t d, nvmlEnableState_t *mode) {
  INJECT(d);
  *mode = num_or(G, "persistence", 1) ? NVML_FEATURE_ENABLED : NVML_FEATURE_DISABLED;
  return NVML_SUCCESS;
}
