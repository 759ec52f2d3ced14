/* Part of the fake NVML: memory errors, repairs and the compute mode.
 *
 *   ecc=N, ecc=off         uncorrected errors; or ECC is switched off
 *   corrected=N            corrected errors
 *   sram=N, sram_worn=1    uncorrected SRAM errors; they are past the threshold
 *   repair                 pending or failed
 *   remapped, spent_banks, low_banks, retired   rows remapped, banks with no spare row and with one, pages retired
 *   recovery=N, reboot=1   the action that the driver asks for
 *   reset_required=1, drain_and_reset=1   the same, from a driver that lacks that field: add field230=3
 *   channel_repair=1, tpc_repair=1, unrepairable=1
 *   mode                   prohibited or exclusive
 */
API nvmlDeviceGetEccMode(nvmlDevice_t d, nvmlEnableState_t *current, nvmlEnableState_t *pending) {
  INJECT(d);
  *current = !is(G, "ecc", "off");
  *pending = !*current;
  return NVML_SUCCESS;
}
API nvmlDeviceGetComputeMode(nvmlDevice_t d, nvmlComputeMode_t *m) {
  INJECT(d);
  *m = is(G, "mode", "prohibited") ? NVML_COMPUTEMODE_PROHIBITED : is(G, "mode", "exclusive") ? NVML_COMPUTEMODE_EXCLUSIVE_PROCESS : NVML_COMPUTEMODE_DEFAULT;
  return NVML_SUCCESS;
}
API nvmlDeviceGetTotalEccErrors(nvmlDevice_t d, nvmlMemoryErrorType_t type, nvmlEccCounterType_t counter, unsigned long long *n) {
  INJECT(d);
  if (is(G, "ecc", "off")) return NVML_ERROR_NOT_SUPPORTED;
  *n = type == NVML_MEMORY_ERROR_TYPE_UNCORRECTED && counter == NVML_VOLATILE_ECC ? num(G, "ecc") : 777;
  if (type == NVML_MEMORY_ERROR_TYPE_CORRECTED && counter == NVML_VOLATILE_ECC) *n = num(G, "corrected");
  return NVML_SUCCESS;
}
API nvmlDeviceGetRetiredPagesPendingStatus(nvmlDevice_t d, nvmlEnableState_t *p) {
  INJECT(d);
  *p = is(G, "repair", "pending");
  return NVML_SUCCESS;
}
API nvmlDeviceValidateInforom(nvmlDevice_t d) { INJECT(d); return NVML_SUCCESS; }

#ifndef OLD
API nvmlDeviceGetRepairStatus(nvmlDevice_t d, nvmlRepairStatus_t *s) {
  INJECT(d);
  if (s->version != nvmlRepairStatus_v1) abort();
  s->bChannelRepairPending = num(G, "channel_repair");
  s->bTpcRepairPending = num(G, "tpc_repair");
  return NVML_SUCCESS;
}
API nvmlDeviceGetUnrepairableMemoryFlag_v1(nvmlDevice_t d, nvmlUnrepairableMemoryStatus_v1_t *s) {
  INJECT(d);
  s->bUnrepairableMemory = num(G, "unrepairable");
  return NVML_SUCCESS;
}
API nvmlDeviceGetRemappedRows(nvmlDevice_t d, unsigned *corrected, unsigned *uncorrected, unsigned *pending, unsigned *failed) {
  INJECT(d);
  *corrected = 5;
  *uncorrected = num(G, "remapped");
  *pending = is(G, "repair", "pending");
  *failed = is(G, "repair", "failed");
  return NVML_SUCCESS;
}
API nvmlDeviceGetRowRemapperHistogram(nvmlDevice_t d, nvmlRowRemapperHistogramValues_t *banks) {
  INJECT(d);
  *banks = (nvmlRowRemapperHistogramValues_t){.max = 2550, .high = 3, .partial = 1, .low = num(G, "low_banks"), .none = num(G, "spent_banks")};
  return NVML_SUCCESS;
}
API nvmlDeviceGetSramEccErrorStatus(nvmlDevice_t d, nvmlEccSramErrorStatus_t *s) {
  INJECT(d);
  if (s->version != nvmlEccSramErrorStatus_v1) abort();
  *s = (nvmlEccSramErrorStatus_t){
    .aggregateUncParity = 1, .volatileCor = 9, .volatileUncParity = num(G, "sram"), .bThresholdExceeded = num(G, "sram_worn")};
  return NVML_SUCCESS;
}
#endif
