schema: 1
host: "word"
os: "word"
wsl: true
revision: 2
masks:
  word: "word"
torch:
  version: "word"
  vendor: "word"
  toolkit: "word"
  for_arm: true
  path: "word"
  python: "word"
  installer: "word"
  archs:
    - "word"
  flaw: "word"
  overrides:
    word: "word"
  view:
    python: "word"
    imported: true
    error: "word"
    gpus:
      - uuid: "word"
        pci: "0000:01:00.0"
jax:
  version: "word"
  vendor: "word"
  toolkit: "word"
  for_arm: true
  path: "word"
  python: "word"
  installer: "word"
  archs:
    - "word"
  flaw: "word"
  overrides:
    word: "word"
  view:
    python: "word"
    imported: true
    error: "word"
    gpus:
      - uuid: "word"
        pci: "0000:01:00.0"
tensorflow:
  version: "word"
  vendor: "word"
  toolkit: "word"
  for_arm: true
  path: "word"
  python: "word"
  installer: "word"
  archs:
    - "word"
  flaw: "word"
  overrides:
    word: "word"
  view:
    python: "word"
    imported: true
    error: "word"
    gpus:
      - uuid: "word"
        pci: "0000:01:00.0"
cuda_owner: "word"
unchecked:
  - what: "word"
    why: "word"
    failed: true
nics:
  - name: "word"
    pci: "0000:01:00.0"
    numa_node: 1
    pcie: "word"
    ports:
      - number: 1
        state: "word"
        rate_gbps: 1.5
devices:
  - id: "word"
    vendor: "word"
    vendor_id: "0x10de"
    device_id: "0x10de"
    name: "word"
    kind: "word"
    state: "word"
    pci: "0000:01:00.0"
    path: "word"
    uuid: "word"
    luid: "word"
    driver: "word"
    driver_version: "word"
    unbound: true
    sleeps: true
    arch: "word"
    serial: "word"
    vbios: "word"
    memory:
      total_bytes: 7
      free_bytes: 7
      unified: true
      reserved_bytes: 7
      dedicated_bytes: 7
      shared_bytes: 7
    names:
      number: "word"
      torch: "cuda:1"
      dlpack: "2:1"
      wgpu: "DiscreteGpu(1)"
    runtimes:
      word:
        index: 1
        basis: "word"
        derived_index: 1
        mask_entry: "word"
        adapters:
          - index: 1
            driver: "word"
            platform: 1
            kind: "word"
            nth: 1
            layered: true
            low_power: true
            wgpu: "DiscreteGpu(1)"
            traits:
              driver_id: 7
              "storage_16": true
              same_as: 1
              desktop: true
    masked_by: "word"
    minor: 1
    kfd_node: 1
    nodes:
      - path: "word"
        access: "word"
        group: "word"
        mode: "word"
    boot_vga: true
    labels:
      drm_card: 1
      drm_render: 1
      drm_render_missing: true
      cdi:
        - "word"
      cdi_spec: "word"
      multiprocessors: 1
      launcher: "word"
    numa_node: 1
    cpus: "word"
    topology:
      pcie: "word"
      one_node: true
      hive: "word"
      nvlinks:
        - peer: "0000:01:00.0"
          count: 1
      nvswitch_links: 1
    usage:
      load_percent: 1
      temperature_celsius: 1.5
      power_watts: 1.5
      processes:
        - pid: 1
          user: "word"
          command: "word"
          script: "word"
          elapsed_seconds: 1
          memory_bytes: 7
          job: "word"
          role: "word"
      processes_seen: "word"
    link:
      width: 1
      max_width: 1
      slot_width: 1
      generation: 1
      max_generation: 1
      wiring: "word"
    health:
      fault: "word"
      evidence: "word"
      other_faults:
        - fault: "word"
          evidence: "word"
      ecc_uncorrected: 7
      ecc_off: true
      sram_uncorrected: 7
      sram_worn_out: true
      repair_pending: true
      repair_failed: true
      remapped_rows: 1
      banks_nearly_spent: 1
      retired_pages: 1
      unrepairable_memory: true
      channel_repair_pending: true
      tpc_repair_pending: true
      inforom_corrupt: true
      recovery: "word"
      recovery_answered: true
      compute_mode: "word"
      unlicensed: true
      failed_query: "word"
      unread:
        - what: "word"
          why: "word"
          failed: true
      slowdown: "word"
      power_brake: true
      slowdown_seconds: 1
      power_limit_watts: 1
      default_power_limit_watts: 1
      pcie_replays: 7
      nvlink:
        links: 1
        down: 1
        switched: true
        recoveries: 7
        errors: 7
        fabric:
          - "word"
      hot_sensor:
        name: "word"
        celsius: 1.5
        critical_celsius: 1.5
        critical_assumed: true
      heat_throttles:
        - "word"
      block_errors:
        word: 7
      pcie_errors:
        - port: "word"
          shared: true
          fatal: 7
          nonfatal: 7
          corrected: 7
      deferred_errors: 7
      power_error: true
      kernel_log:
        - effect: "word"
          meaning: "word"
          line: "word"
          seconds_after_boot: 7
          recovery_requested: true
      failed_start:
        effect: "word"
        meaning: "word"
        line: "word"
        seconds_after_boot: 7
        recovery_requested: true
      unassigned_bar: true
      module: "word"
      module_version: "word"
      missing_node: "word"
      revoked_node: "word"
    claim:
      pid: 1
      user: "word"
      command: "word"
      script: "word"
      elapsed_seconds: 1
      ended: true
      problem: "word"
    mig: true
    partition: "word"
    partitions: []
probes:
  - name: "word"
    status: "word"
    fault: "word"
    detail: "word"
    path: "word"
    folder: "word"
    version: "word"
    cuda_version: "word"
finding_count: 1
findings:
  - code: "word"
    severity: "word"
    host: "word"
    device: "word"
    number: "word"
    message: "word (word): word"
    fix: "word"
