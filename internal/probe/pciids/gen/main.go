// Command gen makes the table of GPU names from a pci.ids file. It fetches
// the copy that go-nvlib ships, without adding that module to go.mod.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"devctl/internal/device"
)

const source = "github.com/NVIDIA/go-nvlib@v0.13.0"

var (
	notGPU = regexp.MustCompile(`(?i)audio|bridge|\bport\b|usb|ethernet|sata|smbus|\bide\b|memory controller|coprocessor|switch|secondary|dummy|lpc|\braid\b|\bMCP\d+ [^\[]`)
	gpu    = regexp.MustCompile(`(?i)graphics|gpu|\barc\b|vga|svga|display|video|\bDG[12]\b|ponte vecchio|iris|battlemage|\bqxl\b|render|\bGD ?5|\bMGA\b|ibmc|\bMTT\b|lynx|\bSM7`)
)

func main() {
	download := exec.Command("go", "mod", "download", "-json", source)
	download.Dir = os.TempDir()
	out, err := download.Output()
	check(err)
	var module struct{ Dir string }
	check(json.Unmarshal(out, &module))
	ids, err := os.ReadFile(filepath.Join(module.Dir, "pkg/pciids/default_pci.ids"))
	check(err)

	var rows []string
	var vendorID string
	maker := device.UnknownVendor
	for line := range strings.Lines(string(ids)) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		switch {
		case line[0] == '#' || name == "" || strings.HasPrefix(line, "\t\t"):
		case line[0] != '\t':
			n, _ := strconv.ParseUint(id, 16, 32)
			vendorID, maker = id, device.VendorOfID(uint32(n))
		case maker == device.UnknownVendor:
		case vendorID == "10de" || vendorID == "1002":
			if !notGPU.MatchString(name) {
				rows = append(rows, vendorID+id+product(name))
			}
		case gpu.MatchString(name) && !strings.Contains(name, "Audio") && !strings.Contains(name, "Port"):
			rows = append(rows, vendorID+id+product(name))
		}
	}
	slices.Sort(rows)
	var table bytes.Buffer
	for _, row := range rows {
		fmt.Fprintln(&table, row)
	}
	check(os.WriteFile("names.txt", table.Bytes(), 0o644))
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
