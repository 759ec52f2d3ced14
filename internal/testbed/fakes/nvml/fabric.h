/* Part of the fake NVML: joining the NVLink fabric, with the words fabric (its state), fabric_status,
 * fabric_health (the mask) and fabric_summary. Without the last, the driver is too old for a summary. */

#ifndef OLD
API nvmlDeviceGetGpuFabricInfoV(nvmlDevice_t d, nvmlGpuFabricInfoV_t *info) {
  INJECT(d);
  if (info->version == nvmlGpuFabricInfo_v3) {
    if (!get(G, "fabric_summary")) return NVML_ERROR_ARGUMENT_VERSION_MISMATCH;
    info->healthSummary = num(G, "fabric_summary");
  } else if (info->version != nvmlGpuFabricInfo_v2) abort();
  *(nvmlGpuFabricInfo_v2_t *)info = (nvmlGpuFabricInfo_v2_t){
    .state = is_joining() ? NVML_GPU_FABRIC_STATE_IN_PROGRESS : num(G, "fabric"), .status = num(G, "fabric_status"), .cliqueId = 7, .healthMask = num(G, "fabric_health")};
  return NVML_SUCCESS;
}
API nvmlDeviceGetGpuFabricInfo(nvmlDevice_t d, nvmlGpuFabricInfo_t *info) {
  INJECT(d);
  *info = (nvmlGpuFabricInfo_t){.state = is_joining() ? NVML_GPU_FABRIC_STATE_IN_PROGRESS : num(G, "fabric"), .status = num(G, "fabric_status"), .cliqueId = 7};
  return NVML_SUCCESS;
}
#endif
