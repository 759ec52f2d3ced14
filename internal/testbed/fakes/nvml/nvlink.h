/* Part of the fake NVML: NVLinks. A GPU's links are numbered in the order of these words:
 *
 *   nvswitch=18      live links to NVSwitches
 *   nvlink=1:4,2:2   live direct links: four to the spec's GPU 1 (counted from 0, after copies) and two to GPU 2.
 *                    Entries for the GPU itself are skipped, so that copies can share a line
 *   nvlink_down=N    further links that are down, as all are on a card with no bridge
 *
 *   nvlink_states=uudu   instead, whether each link is up or down, with its far end unknown unless nvlink_remote=TYPE
 *   nvlink_switched=N    with that, how many the driver counts as leading to NVSwitches
 *   nvlink_uncounted=1   the count of links leaves out those of nvlink_down
 *   nvlink_asleep=1  the live links are saving power
 *   nvlink_replays, nvlink_recoveries, nvlink_crc   the counters of the last live link
 */
static unsigned live_links(const line *g, const line **peers) {
  unsigned n = 0, peer, links;
  while (n < num(g, "nvswitch")) peers[n++] = NULL;
  int used;
  for (const char *s = text(g, "nvlink"); sscanf(s, "%u:%u%n", &peer, &links, &used) == 2; s += used + (s[used] == ','))
    while (&gpus[peer] != g && links--) peers[n++] = &gpus[peer];
  return n;
}
static unsigned link_count(const line *g) {
  const line *peers[MAX];
  return strlen(text(g, "nvlink_states")) + live_links(g, peers) + num(g, "nvlink_down");
}
static unsigned link_state(const line *g, unsigned link) {
  const line *peers[MAX];
  if (get(g, "nvlink_states")) return text(g, "nvlink_states")[link] == 'u';
  if (link >= live_links(g, peers)) return NVML_NVLINK_STATE_INACTIVE;
  return get(g, "nvlink_asleep") ? NVML_NVLINK_STATE_SLEEP : NVML_NVLINK_STATE_ACTIVE;
}
static unsigned long long link_errors(const line *g, unsigned link, const char *counter) {
  const line *peers[MAX];
  return link + 1 == live_links(g, peers) ? num(g, counter) : 0;
}

API nvmlDeviceGetNvLinkErrorCounter(nvmlDevice_t d, unsigned link, nvmlNvLinkErrorCounter_t counter, unsigned long long *n) {
  INJECT(d);
  const char *words[] = {"nvlink_replays", "nvlink_recoveries", "nvlink_crc", "", ""};
  *n = link_errors(G, link, words[counter]);
  return NVML_SUCCESS;
}
API nvmlDeviceGetNvLinkState(nvmlDevice_t d, unsigned link, nvmlEnableState_t *active) {
  INJECT(d);
  if (link >= link_count(G)) return link_count(G) ? NVML_ERROR_INVALID_ARGUMENT : NVML_ERROR_NOT_SUPPORTED;
  *active = link_state(G, link) == NVML_NVLINK_STATE_ACTIVE;
  return NVML_SUCCESS;
}
API nvmlDeviceGetNvLinkRemotePciInfo_v2(nvmlDevice_t d, unsigned link, nvmlPciInfo_t *p) {
  INJECT(d);
  const line *peers[MAX];
  if (link >= live_links(G, peers)) return NVML_ERROR_NOT_SUPPORTED;
  address a = peers[link] ? pci(peers[link]) : (address){0xffffffff, 0xff, 0xff};
  *p = (nvmlPciInfo_t){.domain = a.domain, .bus = a.bus, .device = a.device};
  snprintf(p->busId, sizeof p->busId, NVML_DEVICE_PCI_BUS_ID_FMT, NVML_DEVICE_PCI_BUS_ID_FMT_ARGS(p));
  return NVML_SUCCESS;
}

#ifndef OLD
API nvmlDeviceGetNvLinkRemoteDeviceType(nvmlDevice_t d, unsigned link, nvmlIntNvLinkDeviceType_t *type) {
  INJECT(d);
  const line *peers[MAX];
  if (link >= live_links(G, peers)) *type = num_or(G, "nvlink_remote", NVML_NVLINK_DEVICE_TYPE_UNKNOWN);
  else *type = peers[link] ? NVML_NVLINK_DEVICE_TYPE_GPU : NVML_NVLINK_DEVICE_TYPE_SWITCH;
  return NVML_SUCCESS;
}
#endif
