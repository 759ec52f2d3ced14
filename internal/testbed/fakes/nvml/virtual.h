/* Part of the fake NVML: a GPU in a virtual machine, with guest=passthrough, guest=licensed or guest=unlicensed.
 * With guest=host, it is divided among such machines. */
API nvmlDeviceGetVirtualizationMode(nvmlDevice_t d, nvmlGpuVirtualizationMode_t *mode) {
  INJECT(d);
  *mode = NVML_GPU_VIRTUALIZATION_MODE_NONE;
  if (get(G, "guest")) *mode = NVML_GPU_VIRTUALIZATION_MODE_VGPU;
  if (is(G, "guest", "passthrough")) *mode = NVML_GPU_VIRTUALIZATION_MODE_PASSTHROUGH;
  if (is(G, "guest", "host")) *mode = NVML_GPU_VIRTUALIZATION_MODE_HOST_VGPU;
  return NVML_SUCCESS;
}

#ifndef OLD
API nvmlDeviceGetGridLicensableFeatures_v4(nvmlDevice_t d, nvmlGridLicensableFeatures_t *all) {
  INJECT(d);
  *all = (nvmlGridLicensableFeatures_t){.isGridLicenseSupported = 1, .licensableFeaturesCount = 2};
  all->gridLicensableFeatures[1] = (nvmlGridLicensableFeature_t){
    .featureCode = NVML_GRID_LICENSE_FEATURE_CODE_COMPUTE, .featureEnabled = 1, .featureState = is(G, "guest", "licensed")};
  return NVML_SUCCESS;
}
#endif
