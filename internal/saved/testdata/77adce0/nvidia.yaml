schema: 1
host: "ws1"
os: "linux"
revision: 2
devices:
  - id: "0000:01:00.0"
    vendor: "nvidia"
    vendor_id: "0x10de"
    device_id: "0x2330"
    name: "H100 80GB HBM3"
    kind: "discrete"
    state: "unusable"
    pci: "0000:01:00.0"
    uuid: "GPU-a0000000-1111-2222-3333-444455556666"
    driver: "nvidia"
    driver_version: "580.65.06"
    arch: "sm_90"
    memory:
      total_bytes: 85520809984
      free_bytes: 85520809984
      unified: false
    names:
      number: "nvml:0"
      torch: null
      dlpack: null
      wgpu: null
    runtimes:
      nvml:
        index: 0
        basis: "reported"
    minor: 0
    nodes:
      - path: "/dev/nvidia0"
        access: "ok"
    labels:
      drm_card: 128
      drm_render: 128
      cdi_spec: "none"
    usage:
      load_percent: 90
      temperature_celsius: 41
      power_watts: 72.5
      processes:
        - pid: 5000000
          memory_bytes: 1073741824
          role: "compute"
      processes_seen: "all"
    link:
      width: 16
      max_width: 16
      slot_width: 16
      generation: 4
      max_generation: 4
    health:
      ecc_uncorrected: 2
      recovery_answered: true
    partitions: []
  - id: "0000:02:00.0"
    vendor: "nvidia"
    vendor_id: "0x10de"
    device_id: "0x2330"
    name: "H100 80GB HBM3"
    kind: "discrete"
    state: "ready"
    pci: "0000:02:00.0"
    uuid: "GPU-a0100000-1111-2222-3333-444455556666"
    driver: "nvidia"
    driver_version: "580.65.06"
    arch: "sm_90"
    memory:
      total_bytes: 85520809984
      free_bytes: 85520809984
      unified: false
    names:
      number: "nvml:1"
      torch: null
      dlpack: null
      wgpu: null
    runtimes:
      nvml:
        index: 1
        basis: "reported"
    minor: 1
    nodes:
      - path: "/dev/nvidia1"
        access: "ok"
    labels:
      drm_card: 136
      drm_render: 136
      cdi_spec: "none"
    usage:
      load_percent: 0
      temperature_celsius: 41
      power_watts: 72.5
    link:
      width: 16
      max_width: 16
      slot_width: 16
      generation: 4
      max_generation: 4
    health:
      ecc_uncorrected: 0
      recovery_answered: true
    mig: true
    partitions:
      - id: "0000:02:00.0/MIG-50000000-aaaa-bbbb-cccc-ddddeeeeffff"
        vendor: "nvidia"
        name: "H100 80GB HBM3 MIG 1g.10gb"
        kind: "discrete"
        state: "ready"
        uuid: "MIG-50000000-aaaa-bbbb-cccc-ddddeeeeffff"
        driver: "nvidia"
        driver_version: "580.65.06"
        arch: "sm_90"
        memory:
          total_bytes: 10200547328
          free_bytes: 10200547328
          unified: false
        names:
          number: "nvml:1/0"
          torch: "cuda:0"
          dlpack: "2:0"
          wgpu: null
        runtimes:
          cuda:
            index: 0
            basis: "reported"
            mask_entry: "0"
        labels:
          cdi_spec: "none"
          multiprocessors: 80
        usage:
          processes_seen: "all"
        partition: "mig"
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
    status: "skipped"
  - name: "vulkan"
    status: "absent"
    detail: "the loader found no driver with a device to offer"
  - name: "opencl"
    status: "skipped"
finding_count: 1
findings:
  - code: "memory-errors"
    severity: "error"
    device: "0000:01:00.0"
    number: "nvml:0"
    message: "H100 80GB HBM3 (nvml:0): 2 uncorrected ECC errors since the driver was loaded"
    fix: "when its jobs end, reset it with sudo nvidia-smi --gpu-reset -i 0000:01:00.0, or reboot; replace it if errors return"
