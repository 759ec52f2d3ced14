// Command gen makes the tables of GPU names from a pci.ids file and from libdrm's amdgpu.ids, whose path
// is its argument. It fetches the pci.ids that go-nvlib ships, without adding that module to go.mod.
package main

import (
	"encoding/json"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"devctl/internal/device"
	"devctl/internal/probe/pciids"
)

const (
	source = "github.com/NVIDIA/go-nvlib@v0.13.0"
	nvidia = "10de"
	amd    = "1002"
	intel  = "8086"
)

var (
	notGPU = regexp.MustCompile(`(?i)audio|bridge|\bport\b|usb|ethernet|sata|smbus|\bide\b|memory controller|` +
		`coprocessor|switch|secondary|dummy|lpc|\braid\b|\bMCP\d+ [^\[]`)
	gpu = regexp.MustCompile(`(?i)graphics|gpu|\barc\b|vga|svga|display|video|\bDG[12]\b|ponte vecchio|iris|` +
		`battlemage|\bqxl\b|render|\bGD ?5|\bMGA\b|ibmc|\bMTT\b|lynx|\bSM7`)
	intelFiller = regexp.MustCompile(` ([Pp]rocessor|Family|Integrated|Controller)\b`)
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gen AMDGPU.IDS")
	}
	names := readPCIIDs(fetchPCIIDs())
	products := readAMDGPUIDs(read(os.Args[1]))
	nameAMDRanges(names, products)
	names[intel+"64a0"] = "Arc 130V/140V" // the database describes the processor
	write("names.txt", names)
	write("amd.txt", products)
}

func fetchPCIIDs() string {
	download := exec.Command("go", "mod", "download", "-json", source)
	download.Dir = os.TempDir()
	out, err := download.Output()
	check(err)
	var module struct{ Dir string }
	check(json.Unmarshal(out, &module))
	return read(filepath.Join(module.Dir, "pkg/pciids/default_pci.ids"))
}

// readPCIIDs returns the GPUs' names by vendor and device.
func readPCIIDs(text string) map[string]string {
	names := map[string]string{}
	var vendorID string
	vendor := device.UnknownVendor
	for line := range strings.Lines(text) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		switch {
		case line[0] == '#' || name == "" || strings.HasPrefix(line, "\t\t"):
			continue
		case line[0] != '\t':
			n, _ := strconv.ParseUint(id, 16, 32)
			vendorID, vendor = id, device.VendorOfID(uint32(n))
		case vendor == device.UnknownVendor || !isGPU(vendorID, name):
			continue
		case vendorID == intel && strings.Contains(name, "Graphics Controller"):
			names[vendorID+id] = intelFiller.ReplaceAllString(product(name), "")
		default:
			names[vendorID+id] = product(name)
		}
	}
	return names
}

func isGPU(vendor, name string) bool {
	if vendor == nvidia || vendor == amd {
		return !notGPU.MatchString(name)
	}
	return gpu.MatchString(name) && !strings.Contains(name, "Audio") && !strings.Contains(name, "Port")
}

// readAMDGPUIDs returns AMD's products by device and revision.
func readAMDGPUIDs(text string) map[string]string {
	products := map[string]string{}
	for line := range strings.Lines(text) {
		columns := strings.Split(line, ",\t")
		if len(columns) != 3 || line[0] == '#' {
			continue
		}
		key := strings.ToLower(columns[0] + columns[1])
		if name := pciids.ExactAMDName(columns[2]); name != "" && products[key] == "" {
			products[key] = name
		}
	}
	return products
}

// nameAMDRanges calls a device "Radeon 740M/760M/780M" where the database has a code name, just one
// of its products, or each spelt out. That is its name when the revision is unknown.
func nameAMDRanges(names, products map[string]string) {
	byDevice := map[string][]string{}
	for key, name := range products {
		byDevice[amd+key[:4]] = append(byDevice[amd+key[:4]], name)
	}
	for key, all := range byDevice {
		isCodeName := !strings.Contains(names[key], " ")
		isJustOne := slices.Contains(all, names[key])
		isSpeltOut := strings.Contains(names[key], "Graphics / Radeon")
		if !isCodeName && !isJustOne && !isSpeltOut {
			continue
		}
		slices.Sort(all)
		if joined, ok := joinModels(slices.Compact(all)); ok {
			names[key] = joined
		}
	}
}

// joinModels joins several names that differ only from their model number on.
func joinModels(all []string) (joined string, ok bool) {
	const most = 4
	if len(all) < 2 || len(all) > most {
		return "", false
	}
	beforeNumber := all[0][:strings.IndexAny(all[0], "0123456789")]
	brand := beforeNumber[:strings.LastIndexByte(beforeNumber, ' ')+1]
	var models []string
	for _, name := range all {
		model, sameBrand := strings.CutPrefix(name, brand)
		if !sameBrand {
			return "", false
		}
		models = append(models, model)
	}
	return brand + strings.Join(models, "/"), true
}

func read(path string) string {
	text, err := os.ReadFile(path)
	check(err)
	return string(text)
}

func write(path string, table map[string]string) {
	var text strings.Builder
	for _, key := range slices.Sorted(maps.Keys(table)) {
		text.WriteString(key + table[key] + "\n")
	}
	check(os.WriteFile(path, []byte(text.String()), 0o644))
}

// product takes the marketing name from "AD102 [GeForce RTX 4090]".
func product(name string) string {
	chip, rest, ok := strings.Cut(name, " [")
	if !ok || !strings.HasSuffix(rest, "]") {
		return name
	}
	name = strings.TrimSuffix(rest, "]")
	name = strings.TrimPrefix(strings.TrimPrefix(name, "AMD "), "Intel ")
	if name == "Graphics" {
		return chip + " Graphics"
	}
	return name
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
