//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"devctl/internal/device"
	"devctl/internal/testbed"
)

// condition is a machine with fake drivers, and its kernel's log.
type condition struct {
	spec string
	log  []string
}

// checked is what check says: its status, and the findings that are no information.
type checked struct {
	Status   string           `json:"status"`
	Findings []device.Finding `json:"findings"`
}

func (c condition) check(t *testing.T, options ...string) (result checked) {
	t.Helper()
	m := madeUp{T: t, root: testbed.Root(t, c.spec)}
	m.env = []string{"LD_LIBRARY_PATH=" + needFakes(t), "OCL_ICD_VENDORS=/nonexistent", "PATH=/usr/bin:/bin"}
	var records []byte
	for i, line := range c.log {
		records = fmt.Appendf(records, "4,%d,%d,-;%s\n", i, i*1e6, line)
	}
	if err := os.WriteFile(filepath.Join(m.root, "dev/kmsg"), records, 0o644); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(m.live(append([]string{"check", "-o", "json"}, options...)...)), &result); err != nil {
		t.Fatal(err)
	}
	result.Findings = slices.DeleteFunc(result.Findings, func(f device.Finding) bool { return f.Severity == device.Info })
	return result
}

// codes gives the status, and then the codes in order, each once.
func (c checked) codes() string {
	var codes []string
	for _, f := range c.Findings {
		codes = append(codes, string(f.Code))
	}
	slices.Sort(codes)
	return strings.Join(append([]string{c.Status}, slices.Compact(codes)...), " ")
}

const (
	xid          = "NVRM: Xid (PCI:0000:01:00): "
	asksForReset = xid + "154, GPU recovery action changed from 0x0 (None) to 0x1 (GPU Reset Required)"
	asksForIMEX  = xid + "154, GPU recovery action changed from 0x0 (None) to 0x5 (Recover IMEX Domain)"
	doubleBit    = xid + "48, pid=7, name=python, An uncorrectable double bit error"
	moduleLoads  = "NVRM: loading NVIDIA UNIX Open Kernel Module"
)

// Each fix that is a reset or a setting ends its alarm. The second machine is the first after that fix.
func TestFollowingTheAdviceEndsTheAlarm(t *testing.T) {
	const (
		reset = "--gpu-reset -i 0000:01:00.0"
		seven = "\nh100 copies=7 power_limit=700"
	)
	contained := []string{xid + "94, pid=7, Contained", asksForReset}
	uncontained := []string{xid + "95, pid=7, Uncontained", xid + "119, Timeout", asksForReset}
	for title, c := range map[string]struct {
		before condition
		fix    string
		after  condition
	}{
		"ECC errors":       {condition{spec: "h100 ecc=2"}, reset, condition{spec: "h100 ecc=0"}},
		"SRAM errors":      {condition{spec: "h100 sram=1"}, reset, condition{spec: "h100"}},
		"a pending repair": {condition{spec: "h100 repair=pending remapped=1"}, reset, condition{spec: "h100 remapped=1"}},
		"a requested reset": {
			condition{"h100 recovery=1", contained}, reset, condition{"h100 recovery=0", contained},
		},
		"errors and a requested reset": {
			condition{"h100 recovery=1 ecc=1", uncontained}, reset, condition{"h100 recovery=0", uncontained},
		},
		"an IMEX domain": {
			condition{"h100 recovery=5", []string{asksForIMEX}}, "nvidia-imex",
			condition{"h100 recovery=0", []string{asksForIMEX}},
		},
		"an event with no request": {
			condition{"h100", []string{doubleBit}}, "reload its driver", condition{"h100", []string{doubleBit, moduleLoads}},
		},
		"a compute mode":    {condition{spec: "h100 mode=prohibited"}, "-i 0000:01:00.0 --compute-mode=DEFAULT", condition{spec: "h100"}},
		"MIG with no slice": {condition{spec: "h100 mig=1"}, "-i 0000:01:00.0 -mig 0", condition{spec: "h100"}},
		"a power limit": {
			condition{spec: "h100 power_limit=300" + seven}, "-i 0000:01:00.0 -pl 700$",
			condition{spec: "h100 power_limit=700" + seven},
		},
		"ECC off": {
			condition{spec: "h100 ecc=off power_limit=700" + seven}, "-i 0000:01:00.0 -e 1$",
			condition{spec: "h100 power_limit=700" + seven},
		},
		"an excluded card": {condition{spec: "h100 excluded=Yes"}, "NVreg_ExcludedGpus", condition{spec: "h100"}},
		"AMD's failed reset": {
			condition{"mi210", []string{"amdgpu 0000:01:00.0: amdgpu: GPU reset(1) failed"}}, "reload its driver",
			condition{"mi210", []string{
				"amdgpu 0000:01:00.0: amdgpu: GPU reset(1) failed", "amdgpu 0000:01:00.0: amdgpu: amdgpu: finishing device.",
				"[drm] Initialized amdgpu 3.57.0 for 0000:01:00.0 on minor 1",
			}},
		},
	} {
		t.Run(title, func(t *testing.T) {
			t.Parallel()
			before := c.before.check(t)
			advises := func(f device.Finding) bool { return regexp.MustCompile(c.fix).MatchString(f.Fix) }
			if !slices.ContainsFunc(before.Findings, advises) {
				t.Errorf("no fix has %q: %+v", c.fix, before)
			}
			if after := c.after.check(t); after.codes() != "ok" {
				t.Errorf("after the fix: %+v", after)
			}
		})
	}
}

func TestThePresentOutranksThePast(t *testing.T) {
	const noAnswer = "h100 field230=3"
	cases := map[string]struct {
		condition
		want string
	}{
		"the driver still asks": {condition{"h100 recovery=1", []string{asksForReset}}, "error kernel-log needs-reset"},
		"the driver cannot say": {condition{noAnswer, []string{asksForReset}}, "error kernel-log"},
		"only a domain":         {condition{noAnswer, []string{asksForIMEX}}, "warning kernel-log"},
		"it is back on the bus": {condition{"h100", []string{xid + "79, GPU has fallen off the bus.", asksForReset}}, "ok"},
		"the event has returned": {
			condition{"h100", []string{xid + "119, Timeout", asksForReset, xid + "119, Timeout"}}, "error kernel-log",
		},
		"an old memory error": {condition{"h100", []string{doubleBit}}, "warning kernel-log"},
	}
	for _, later := range []string{"119", "120", "74", "64", "140"} {
		c := cases["the event has returned"]
		c.log = []string{doubleBit, xid + later + ", days later"}
		cases["an old memory error and Xid "+later] = c
	}
	for title, c := range cases {
		t.Run(title, func(t *testing.T) {
			t.Parallel()
			if got := c.check(t).codes(); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

// Of any two faults on one card, neither hides the other, even when it is ignored.
func TestFindingsAreIndependent(t *testing.T) {
	const healthy = " nvswitch=18 power_limit=700"
	faults := []struct {
		words, line string
		code        device.Code
	}{
		{"", xid + "119, Timeout", device.CodeKernelLog},
		{"ecc=2", "", device.CodeMemoryErrors},
		{"recovery=1", "", device.CodeNeedsReset},
		{"mode=prohibited", "", device.CodeNoPermission},
		{"nvswitch=0 nvlink_down=18", "", device.CodeNVLink},
		{"throttle=0x48", "", device.CodeOverheating},
		{"lanes=8/16/16", "", device.CodeLinkDegraded},
		{"power_limit=300", "", device.CodeOddCard},
	}
	for i, first := range faults {
		for _, second := range faults[:i] {
			t.Run(fmt.Sprint(first.code, " and ", second.code), func(t *testing.T) {
				t.Parallel()
				spec := fmt.Sprintf("h100%s %s %s\nh100 copies=3%[1]s", healthy, first.words, second.words)
				c := condition{spec, []string{first.line, second.line}}
				for ignored, left := range map[device.Code]device.Code{first.code: second.code, second.code: first.code} {
					if _, got, _ := strings.Cut(c.check(t, "--ignore", string(ignored)).codes(), " "); got != string(left) {
						t.Errorf("without %s, the findings are %q", ignored, got)
					}
				}
			})
		}
	}
}
