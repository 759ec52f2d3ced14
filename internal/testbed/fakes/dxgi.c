/* A fake DXGI that lists each GPU of the spec that has no problem=N. Under other names it is also pdh.dll, for the GPU
 * counters; the D3DKMT part of gdi32.dll; and cfgmgr32.dll, for the GPUs that have a service=NAME or a problem. */
#define LIBRARY "dxgi"
#define INITGUID
#include <windows.h>
#include <dxgi.h>
#pragma GCC diagnostic ignored "-Wattributes" /* the header declares its functions as imports */
#include <cfgmgr32.h>
#include <pdh.h>
#include <pdhmsg.h>
#include "scenario.h"

typedef struct { IDXGIAdapter1 base; line *g; } adapter;

static HRESULT WINAPI get_desc(IDXGIAdapter1 *self, DXGI_ADAPTER_DESC1 *desc) {
  line *g = ((adapter *)self)->g;
  *desc = (DXGI_ADAPTER_DESC1){.VendorId = vendor_id(g), .DeviceId = device_id(g), .SharedSystemMemory = mib(g, "gtt")};
  desc->DedicatedVideoMemory = mib(g, get(g, "carveout") ? "carveout" : "mem");
  desc->Flags = is(g, "type", "cpu") ? DXGI_ADAPTER_FLAG_SOFTWARE : 0;
  luid_bytes(g, &desc->AdapterLuid);
  mbstowcs(desc->Description, text(g, "name"), 127);
  return S_OK;
}
static ULONG WINAPI release_adapter(IDXGIAdapter1 *self) { free(self); return 0; }
static IDXGIAdapter1Vtbl adapter_table = {.GetDesc1 = get_desc, .Release = release_adapter};

static HRESULT WINAPI enumerate(IDXGIFactory1 *self, UINT i, IDXGIAdapter1 **out) {
  for (line *g = gpus; g < gpus + ngpus; g++) {
    if (get(g, "problem") || i-- > 0) continue;
    adapter *a = malloc(sizeof *a);
    *a = (adapter){{&adapter_table}, g};
    *out = &a->base;
    return S_OK;
  }
  return DXGI_ERROR_NOT_FOUND;
}
static ULONG WINAPI release_factory(IDXGIFactory1 *self) { return 0; }
static IDXGIFactory1Vtbl factory_table = {.EnumAdapters1 = enumerate, .Release = release_factory};
static IDXGIFactory1 factory = {&factory_table};

HRESULT WINAPI CreateDXGIFactory1(REFIID iid, void **out) {
  *out = &factory;
  return IsEqualGUID(iid, &IID_IDXGIFactory1) ? S_OK : E_NOINTERFACE;
}

/* A GPU's counters come from dedicated_used=MIB, shared_used=MIB, load and programs=NAME:C|G:MIB:PID,...
 * A query's handle points to the number of its collections, and a counter's to its path. */
typedef struct { char path[128]; int *collections; } counter;
PDH_STATUS WINAPI PdhOpenQueryW(LPCWSTR source, DWORD_PTR data, PDH_HQUERY *query) { *query = calloc(1, sizeof(int)); return 0; }
PDH_STATUS WINAPI PdhCollectQueryData(PDH_HQUERY query) { INJECT(&host); ++*(int *)query; return 0; }
PDH_STATUS WINAPI PdhAddEnglishCounterW(PDH_HQUERY query, LPCWSTR path, DWORD_PTR data, PDH_HCOUNTER *handle) {
  counter *c = *handle = malloc(sizeof *c);
  c->collections = query;
  wcstombs(c->path, path, sizeof c->path);
  return 0;
}

typedef struct { char name[128]; long long value; } instance;
static int instances_of(const char *path, instance *out) {
  int n = 0;
  for (line *g = gpus; g < gpus + ngpus; g++) {
    char luid[64];
    snprintf(luid, sizeof luid, "luid_0x%08X_0x%08X_phys_0", (unsigned)(num(g, "luid") >> 32), (unsigned)num(g, "luid"));
    const char *pool = strstr(path, "\\Dedicated Usage") ? "dedicated_used" : strstr(path, "\\Shared Usage") ? "shared_used" : "";
    if (strstr(path, "\\GPU Adapter Memory(*)\\") && get(g, pool)) strcpy(out[n].name, luid), out[n++].value = mib(g, pool);
    long long load = num(g, "load"); /* the first program causes all of it */
    for (const char *s = text(g, "programs"); *s; s += strcspn(s, ","), s += *s == ',', load = 0) {
      char sort;
      long long size, pid;
      if (sscanf(s, "%*[^:]:%c:%lld:%lld", &sort, &size, &pid) != 3) continue;
      int length = sprintf(out[n].name, "pid_%lld_%s", pid, luid);
      if (strstr(path, "\\GPU Process Memory(*)\\") && get(g, pool)) out[n++].value = size << 20;
      if (!strstr(path, "\\GPU Engine(*)\\")) continue;
      strcpy(out[n].name + length, sort == 'C' ? "_eng_1_engtype_Compute 0" : "_eng_0_engtype_3D");
      out[n++].value = strstr(path, "\\Running Time") ? 1000 : load;
    }
  }
  return n;
}

PDH_STATUS WINAPI PdhGetFormattedCounterArrayW(PDH_HCOUNTER handle, DWORD format, LPDWORD size, LPDWORD count, PPDH_FMT_COUNTERVALUE_ITEM_W items) {
  counter *c = handle;
  instance all[MAX];
  if (format != PDH_FMT_LARGE) abort();
  if (strstr(c->path, "\\Utilization Percentage") && *c->collections < 2) return PDH_INVALID_DATA;
  if (!(*count = instances_of(c->path, all))) return PDH_NO_DATA;
  DWORD room = *size;
  *size = *count * (sizeof *items + sizeof all->name * sizeof(WCHAR));
  if (room < *size) return PDH_MORE_DATA;
  WCHAR *names = (WCHAR *)(items + *count);
  for (DWORD i = 0; i < *count; i++) {
    items[i] = (PDH_FMT_COUNTERVALUE_ITEM_W){names, {.CStatus = PDH_CSTATUS_VALID_DATA, .largeValue = all[i].value}};
    names += mbstowcs(names, all[i].name, sizeof all->name) + 1;
  }
  return 0;
}

/* These follow d3dkmthk.h, which mingw-w64 lacks. A GPU with nobus=1 has no address, and one without celsius no temperature. */
typedef struct { LUID luid; UINT adapter; } open_adapter;
typedef struct { UINT adapter, type; void *answer; UINT size; } adapter_query;
typedef struct { UINT index; ULONGLONG frequencies[3], bandwidths[2]; ULONG fan, power, temperature; UCHAR override; } performance;
LONG WINAPI D3DKMTOpenAdapterFromLuid(open_adapter *a) {
  for (a->adapter = 0; a->adapter < ngpus; a->adapter++)
    if (num(&gpus[a->adapter], "luid") == ((long long)a->luid.HighPart << 32 | a->luid.LowPart)) return 0;
  return STATUS_INVALID_PARAMETER;
}
LONG WINAPI D3DKMTCloseAdapter(void *a) { return 0; }
LONG WINAPI D3DKMTQueryAdapterInfo(adapter_query *q) {
  line *g = &gpus[q->adapter];
  if (q->type == 6 && q->size == 3 * sizeof(UINT) && !get(g, "nobus")) {
    memcpy(q->answer, (UINT[]){pci(g).bus, pci(g).device, pci(g).function}, q->size);
    return 0;
  }
  if (q->type != 62 || q->size != sizeof(performance)) return STATUS_INVALID_PARAMETER;
  if (get(g, "asleep")) abort(); /* this would wake it */
  ((performance *)q->answer)->temperature = 10 * num(g, "celsius");
  return 0;
}

/* A device's node is its place in the spec, with which its instance ID ends. */
CONFIGRET WINAPI CM_Get_Device_ID_List_SizeW(PULONG length, PCWSTR filter, ULONG flags) { *length = 64 * ngpus + 1; return CR_SUCCESS; }
CONFIGRET WINAPI CM_Get_Device_ID_ListW(PCWSTR filter, PWCHAR list, ULONG length, ULONG flags) {
  if (wcscmp(filter, L"PCI")) abort();
  for (int i = 0; i < ngpus; i++) {
    char id[64];
    snprintf(id, sizeof id, "PCI\\VEN_%04X&DEV_%04X&REV_A1\\%d", vendor_id(&gpus[i]), device_id(&gpus[i]), i);
    if (get(&gpus[i], "service") || get(&gpus[i], "problem")) list += mbstowcs(list, id, sizeof id) + 1;
  }
  *list = 0;
  return CR_SUCCESS;
}
CONFIGRET WINAPI CM_Locate_DevNodeW(PDEVINST node, DEVINSTID_W id, ULONG flags) { *node = _wtoi(wcsrchr(id, '\\') + 1); return CR_SUCCESS; }
CONFIGRET WINAPI CM_Get_DevNode_Status(PULONG status, PULONG problem, DEVINST node, ULONG flags) {
  *problem = num(&gpus[node], "problem");
  *status = *problem ? DN_HAS_PROBLEM : DN_STARTED;
  return CR_SUCCESS;
}
CONFIGRET WINAPI CM_Get_DevNode_Registry_PropertyW(DEVINST node, ULONG property, PULONG type, PVOID out, PULONG size, ULONG flags) {
  line *g = &gpus[node];
  char ids[64] = {0};
  switch (property) {
  case CM_DRP_BUSNUMBER: *(ULONG *)out = pci(g).domain << 8 | pci(g).bus; return CR_SUCCESS;
  case CM_DRP_ADDRESS: *(ULONG *)out = pci(g).device << 16 | pci(g).function; return CR_SUCCESS;
  case CM_DRP_SERVICE: return mbstowcs(out, text(g, "service"), *size / 2) ? CR_SUCCESS : CR_NO_SUCH_VALUE;
  case CM_DRP_DEVICE_POWER_DATA:
    if (*size < sizeof(CM_POWER_DATA)) return CR_BUFFER_SMALL;
    ((CM_POWER_DATA *)out)->PD_MostRecentPowerState = get(g, "asleep") ? PowerDeviceD3 : PowerDeviceD0;
    return CR_SUCCESS;
  case CM_DRP_COMPATIBLEIDS:
    snprintf(ids, sizeof ids, "PCI\\VEN_%04X%cPCI\\CC_%s", vendor_id(g), 0, text(g, "class"));
    MultiByteToWideChar(CP_ACP, 0, ids, sizeof ids, out, *size / 2);
    return CR_SUCCESS;
  }
  return CR_INVALID_PROPERTY;
}
