//go:build unix

package main

import (
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"devctl/internal/notation"
	"devctl/internal/testbed"
)

// The three core vocabularies, from dlpack.h 1.3, c10/core/Device.cpp and CubeCL's WgpuDevice.
var (
	dlpackTypes = []struct {
		code        int
		enum, torch string
	}{
		{1, "kDLCPU", "cpu"}, {2, "kDLCUDA", "cuda:0"}, {3, "kDLCUDAHost", ""}, {4, "kDLOpenCL", "opencl:0"},
		{7, "kDLVulkan", ""}, {8, "kDLMetal", "mps:0"}, {9, "kDLVPI", ""}, {10, "kDLROCM", "cuda:0"},
		{11, "kDLROCMHost", ""}, {12, "kDLExtDev", "privateuseone:0"}, {13, "kDLCUDAManaged", ""},
		{14, "kDLOneAPI", "xpu:0"}, {15, "kDLWebGPU", ""}, {16, "kDLHexagon", ""}, {17, "kDLMAIA", "maia:0"}, {18, "kDLTrn", ""},
	}
	torchTypes = strings.Fields(`cpu cuda hip xpu mps opencl maia privateuseone
		meta ipu mkldnn opengl ideep ve fpga xla lazy vulkan hpu mtia`)
	torchCodes = map[string]string{
		"cpu": "1:0", "cuda": "2:0", "hip": "10:0", "xpu": "14:0", "mps": "8:0", "opencl": "4:0", "maia": "17:0",
		"privateuseone": "12:0",
	}
	wgpuVariants = []struct{ name, torch string }{
		{"DiscreteGpu(0)", "cuda:0"}, {"IntegratedGpu(0)", "mps"}, {"Cpu", "cpu"},
		{"VirtualGpu(0)", ""}, {"BestAvailable", ""}, {"DefaultDevice", ""}, {"Existing(0)", ""},
	}
)

// convertEach returns each name in a notation, or "" for one that is refused with a reason.
func convertEach(t *testing.T, from, to string, names []string) map[string]string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(program, "convert", "--resolve=never", "-k", "--from", from, "--to", to)
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(names, "\n")), &stderr
	out, _ := cmd.Output()
	lines := strings.Split(strings.TrimSuffix(string(out), "\n"), "\n")
	if len(lines) != len(names) {
		t.Fatalf("%s to %s: %d answers for %d names\n%s", from, to, len(lines), len(names), &stderr)
	}
	answers := map[string]string{}
	for i, name := range names {
		answers[name] = lines[i]
		isExplained := strings.Contains(stderr.String(), fmt.Sprintf("line %d: ", i+1))
		if isExplained != (lines[i] == "") {
			t.Errorf("%s in %s is %q, with these complaints:\n%s", name, to, lines[i], &stderr)
		}
	}
	return answers
}

// walk converts the names into every notation. Each answer must be a name in that notation.
func walk(t *testing.T, from string, names []string) map[string]map[string]string {
	answers := map[string]map[string]string{}
	for _, to := range notation.All {
		answers[to.Name] = convertEach(t, from, to.Name, names)
		for name, answer := range answers[to.Name] {
			if _, err := notation.Parse(answer, to); answer != "" && err != nil {
				t.Errorf("%s in %s does not read back: %v", name, to.Name, err)
			}
		}
	}
	for _, name := range names {
		if answers[from][name] == "" {
			t.Errorf("%s is not read as %s", name, from)
		}
	}
	return answers
}

func tableRow(cells ...string) string {
	row := "|"
	for _, c := range cells {
		if c == "" {
			row += " – |"
		} else {
			row += " `" + c + "` |"
		}
	}
	return row + "\n"
}

func dlpackTable(t *testing.T) string {
	var names []string
	for _, typ := range dlpackTypes {
		names = append(names, fmt.Sprint(typ.code, ":0"))
	}
	in := walk(t, "dlpack", names)
	cmd := exec.Command(program, append([]string{"parse", "-o", "csv", "--no-header"}, names...)...)
	out, _ := cmd.Output()
	parsed, _ := csv.NewReader(strings.NewReader(string(out))).ReadAll()
	table := "| DLPack | Its type's name | torch | wgpu |\n|---|---|---|---|\n"
	for i, typ := range dlpackTypes {
		name, code := names[i], parsed[i][5]
		if in["torch"][name] != typ.torch || in["dlpack-name"][name] != typ.enum+":0" || code != fmt.Sprint(typ.code) {
			t.Errorf("%s is %q and %q, with the code %s", name, in["torch"][name], in["dlpack-name"][name], code)
		}
		table += tableRow(name, typ.enum, in["torch"][name], in["wgpu"][name])
	}
	return table
}

func torchTable(t *testing.T) string {
	var names, others []string
	for _, typ := range torchTypes {
		names = append(names, typ+":0")
	}
	in := walk(t, "torch", names)
	table := "| torch | DLPack | wgpu |\n|---|---|---|\n"
	for i, typ := range torchTypes {
		dlpack, wgpu := in["dlpack"][names[i]], in["wgpu"][names[i]]
		if dlpack != torchCodes[typ] {
			t.Errorf("%s is %q in DLPack, want %q", typ, dlpack, torchCodes[typ])
		}
		if dlpack == "" && wgpu == "" {
			others = append(others, typ)
		} else {
			table += tableRow(names[i], dlpack, wgpu)
		}
	}
	return table + tableRow(strings.Join(others, "`, `"), "", "")
}

func wgpuTable(t *testing.T) string {
	var names []string
	for _, variant := range wgpuVariants {
		names = append(names, variant.name)
	}
	in := walk(t, "wgpu", names)
	table := "| wgpu | torch | DLPack |\n|---|---|---|\n"
	for _, variant := range wgpuVariants {
		if got := in["torch"][variant.name]; got != variant.torch {
			t.Errorf("%s is %q in torch, want %q", variant.name, got, variant.torch)
		}
		table += tableRow(variant.name, in["torch"][variant.name], in["dlpack"][variant.name])
	}
	return table
}

// The manual's conversion tables are what this walk finds.
func TestEveryCoreNameThroughEveryConversion(t *testing.T) {
	tables := dlpackTable(t) + "\n" + torchTable(t) + "\n" + wgpuTable(t)
	page := testbed.Repository("docs/convert.md")
	text, _ := os.ReadFile(page)
	const begin, end = "<!-- generated: conversions -->\n", "<!-- end -->"
	generated := regexp.MustCompile("(?s)" + begin + ".*?" + end)
	if !generated.Match(text) {
		t.Fatal("the manual has no place for the tables")
	}
	golden(t, page, generated.ReplaceAllLiteralString(string(text), begin+tables+end))
}
