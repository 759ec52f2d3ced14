schema: 1
host: "ws1"
os: "linux"
revision: 2
devices:
  - id: "0000:01:00.0"
    vendor: "amd"
    vendor_id: "0x1002"
    device_id: "0x15bf"
    name: "Radeon 780M"
    kind: "integrated"
    state: "ready"
    pci: "0000:01:00.0"
    driver: "amdgpu"
    arch: "gfx1103"
    memory:
      total_bytes: 31457280000
      free_bytes: 31457280000
      unified: true
      dedicated_bytes: 536870912
      shared_bytes: 31457280000
    names:
      number: "amd-smi:0"
      torch: "cuda:0"
      dlpack: "10:0"
      wgpu: "IntegratedGpu(0)"
    runtimes:
      hip:
        index: 0
        basis: "derived"
        mask_entry: "0"
    kfd_node: 8
    nodes:
      - path: "/dev/kfd"
        access: "ok"
      - path: "/dev/dri/renderD128"
        access: "ok"
    labels:
      drm_card: 128
      drm_render: 128
      cdi_spec: "none"
    usage:
      load_percent: 0
      temperature_celsius: 45
      power_watts: 35
      processes_seen: "compute"
    health: {}
    partitions: []
  - id: "0000:02:00.0"
    vendor: "nvidia"
    vendor_id: "0x10de"
    device_id: "0x2684"
    name: "GeForce RTX 4090"
    kind: "discrete"
    state: "ready"
    pci: "0000:02:00.0"
    uuid: "GPU-a0100000-1111-2222-3333-444455556666"
    driver: "nvidia"
    driver_version: "580.65.06"
    arch: "sm_80"
    memory:
      total_bytes: 25757220864
      free_bytes: 25757220864
      unified: false
    names:
      number: "nvml:0"
      torch: "cuda:0"
      dlpack: "2:0"
      wgpu: "DiscreteGpu(0)"
    runtimes:
      cuda:
        index: 0
        basis: "reported"
        mask_entry: "0"
      nvml:
        index: 0
        basis: "reported"
    minor: 0
    nodes:
      - path: "/dev/nvidia0"
        access: "ok"
    labels:
      drm_card: 136
      drm_render: 136
      cdi_spec: "none"
      multiprocessors: 80
    usage:
      load_percent: 0
      temperature_celsius: 41
      power_watts: 72.5
      processes_seen: "all"
    link:
      width: 16
      max_width: 16
      slot_width: 16
      generation: 4
      max_generation: 4
    health:
      ecc_uncorrected: 0
      recovery_answered: true
    partitions: []
  - id: "0000:03:00.0"
    vendor: "intel"
    vendor_id: "0x8086"
    device_id: "0xe20b"
    name: "Arc B580"
    kind: "discrete"
    state: "ready"
    pci: "0000:03:00.0"
    uuid: "GPU-a0200000-1111-2222-3333-444455556600"
    driver: "xe"
    memory:
      total_bytes: 12809404416
      free_bytes: 12809400320
      unified: false
    names:
      number: "xpu:0"
      torch: "xpu:0"
      dlpack: "14:0"
      wgpu: "DiscreteGpu(1)"
    runtimes:
      level_zero:
        index: 0
        basis: "reported"
        mask_entry: "0"
        adapters:
          - index: 0
            platform: 0
    nodes:
      - path: "/dev/dri/renderD144"
        access: "ok"
    labels:
      drm_card: 144
      drm_render: 144
      cdi_spec: "none"
    usage:
      processes_seen: "all"
    health: {}
    partitions: []
  - id: "cpu"
    name: "Made-up CPU"
    kind: "cpu"
    state: "ready"
    memory:
      total_bytes: 68719476736
      free_bytes: 51539607552
      unified: false
    names:
      torch: "cpu"
      dlpack: "1:0"
      wgpu: "Cpu"
    runtimes: {}
    partitions: []
probes:
  - name: "nvml"
    status: "ok"
    path: "/usr/lib/libnvidia-ml.so.1"
    cuda_version: "13.0"
  - name: "cuda"
    status: "ok"
    path: "/usr/lib/libcuda.so.1"
    cuda_version: "13.0"
  - name: "hip"
    status: "skipped"
  - name: "level_zero"
    status: "ok"
    path: "/usr/lib/libze_loader.so.1"
  - name: "vulkan"
    status: "absent"
    detail: "the loader found no driver with a device to offer"
  - name: "opencl"
    status: "skipped"
findings: []
