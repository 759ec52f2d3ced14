/* A fake DXGI that lists every GPU of the spec. */
#define LIBRARY "dxgi"
#define INITGUID
#include <windows.h>
#include <dxgi.h>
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
static IDXGIAdapter1Vtbl adapter_table = {.GetDesc1 = get_desc};

static HRESULT WINAPI enumerate(IDXGIFactory1 *self, UINT i, IDXGIAdapter1 **out) {
  if (i >= (UINT)ngpus) return DXGI_ERROR_NOT_FOUND;
  adapter *a = malloc(sizeof *a);
  *a = (adapter){{&adapter_table}, &gpus[i]};
  *out = &a->base;
  return S_OK;
}
static IDXGIFactory1Vtbl factory_table = {.EnumAdapters1 = enumerate};
static IDXGIFactory1 factory = {&factory_table};

HRESULT WINAPI CreateDXGIFactory1(REFIID iid, void **out) {
  *out = &factory;
  return IsEqualGUID(iid, &IID_IDXGIFactory1) ? S_OK : E_NOINTERFACE;
}
