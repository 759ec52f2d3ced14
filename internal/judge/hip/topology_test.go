//go:build conformance && linux

package hip

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const topology = "sys/class/kfd/kfd/topology"

// gpuDefaults are properties without which ROCr takes no GPU, and which a made-up machine leaves out.
var gpuDefaults = map[string]string{
	"vendor_id": "4098", "device_id": "29711", "simd_id_base": "2147487744", "capability": "671326848",
	"simd_per_cu": "4", "array_count": "2", "simd_arrays_per_engine": "1", "cu_per_simd_array": "12",
	"max_waves_per_simd": "8", "wave_front_size": "64", "lds_size_in_kb": "64", "max_slots_scratch_cu": "32",
}

// tree is a machine's root directory, while a test edits it.
type tree struct {
	t    *testing.T
	root string
}

func (r tree) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r tree) mkdir(path string) {
	r.check(os.MkdirAll(filepath.Join(r.root, path), 0o755))
}

func (r tree) has(path string) bool {
	_, err := os.Stat(filepath.Join(r.root, path))
	return err == nil
}

func (r tree) write(path string, lines ...string) {
	r.mkdir(filepath.Dir(path))
	r.check(os.WriteFile(filepath.Join(r.root, path), []byte(strings.Join(lines, "\n")+"\n"), 0o644))
}

// supply writes a file unless the machine has its own.
func (r tree) supply(path string, lines ...string) {
	if !r.has(path) {
		r.write(path, lines...)
	}
}

func (r tree) list(path string) []os.DirEntry {
	r.mkdir(path)
	entries, err := os.ReadDir(filepath.Join(r.root, path))
	r.check(err)
	return entries
}

func (r tree) readProperties(node string) map[string]string {
	text, err := os.ReadFile(filepath.Join(r.root, node, "properties"))
	r.check(err)
	properties := map[string]string{}
	for line := range strings.Lines(string(text)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		properties[name] = value
	}
	return properties
}

func (r tree) writeProperties(node string, properties map[string]string) {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		lines = append(lines, name+" "+properties[name])
	}
	r.write(node+"/properties", lines...)
}

// complete adds what a running system has and a capture lacks. The order of the nodes, and each GPU's address,
// unique ID and memory, stay as they are.
func (r tree) complete() {
	r.completeHost()
	r.supply(topology+"/generation_id", "1")
	r.supply(topology+"/system_properties", "platform_oem 0", "platform_id 0", "platform_rev 0")
	r.supply(topology+"/nodes/0/properties", "simd_count 0")
	for number := range r.list(topology + "/nodes") {
		r.completeNode(number)
	}
	// ROCr reads the topology here, and devctl through the class.
	if !r.has("sys/devices/virtual/kfd") {
		r.mkdir("sys/devices/virtual")
		r.check(os.Symlink("../../class/kfd", filepath.Join(r.root, "sys/devices/virtual/kfd")))
	}
}

// completeHost gives the machine one processor, on which ROCr's three sources agree, and a loaded driver.
func (r tree) completeHost() {
	r.write("proc/cpuinfo", "processor\t: 0", "vendor_id\t: AuthenticAMD", "model name\t: Made-up CPU", "apicid\t: 0")
	r.write("sys/devices/system/cpu/online", "0")
	r.mkdir("sys/devices/system/node/node0/cpu0/cache")
	r.supply("proc/meminfo", "MemTotal: 134217728 kB", "MemAvailable: 100663296 kB")
	r.mkdir("proc/driver")
	r.mkdir("dev/shm")
	r.supply("dev/kfd")
	r.supply("sys/module/amdgpu/initstate", "live")
}

func (r tree) completeNode(number int) {
	node := fmt.Sprintf("%s/nodes/%d", topology, number)
	properties := r.readProperties(node)
	if properties["simd_count"] == "0" {
		r.completeCPU(node, properties)
	} else {
		r.completeGPU(node, number, properties)
	}
	r.supply(node + "/name")
	for _, directory := range []string{"mem_banks", "caches", "io_links", "p2p_links"} {
		properties[directory+"_count"] = strconv.Itoa(len(r.list(node + "/" + directory)))
	}
	r.writeProperties(node, properties)
}

func (r tree) completeCPU(node string, properties map[string]string) {
	properties["cpu_cores_count"] = "1"
	properties["cpu_core_id_base"] = "0"
	r.supply(node+"/gpu_id", "0")
	r.supply(node+"/mem_banks/0/properties", "heap_type 0", "size_in_bytes 137438953472")
}

func (r tree) completeGPU(node string, number int, properties map[string]string) {
	for name, value := range gpuDefaults {
		if properties[name] == "" {
			properties[name] = value
		}
	}
	r.supply("dev/dri/renderD" + properties["drm_render_minor"])
	r.supply(node+"/gpu_id", strconv.Itoa(1000+number))
	// Sizes differ from node to node, so that one GPU's memory cannot pass for another's.
	r.supply(node+"/mem_banks/0/properties", "heap_type 1", fmt.Sprint("size_in_bytes ", 24<<30+number<<20))
	r.supply(node+"/io_links/0/properties",
		"type 2", fmt.Sprint("node_from ", number), "node_to 0", "weight 20", "flags 1")
	r.supply(node+"/caches/0/properties",
		"processor_id_low "+properties["simd_id_base"], "level 1", "size 16", "cache_line_size 64", "type 9")
}
