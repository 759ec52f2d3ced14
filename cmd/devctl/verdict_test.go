//go:build linux

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"devctl/internal/device"
	"devctl/internal/testbed"
)

// troubles are added to random machines, with the finding that each must raise; a failed look has none.
// Some show only when CUDA starts, a sleeper wakes
// or the load is read.
var troubles = []struct{ spec, finding string }{
	{"h100\nhost cuInit=802", "error,fabric-not-ready"}, {"h100\nhost nvmlInit_v2=999", ""},
	{"h100\nhost cuInit=999", "error,unresponsive"}, {"mi300x gen=2.5/32/32 load=99", "warning,link-degraded"},
	{"rtx4090 asleep=1 ecc=1", "error,memory-errors"}, {"h100 lanes=8/16/16", "warning,link-degraded"},
	{"h100 driver=", "error,no-driver"}, {"mi210 ras=gfx:1", "error,needs-reset"},
}

// samples returns the sorted samples of one metric, without its name.
func samples(metrics, name string) (found []string) {
	for _, m := range regexp.MustCompile(`(?m)^`+name+`([{ ].*)$`).FindAllStringSubmatch(metrics, -1) {
		found = append(found, strings.TrimSpace(m[1]))
	}
	slices.Sort(found)
	return found
}

// A node's verdict is right, and the same on the node, through a fleet's check of its inventory, and in both kinds of metrics.
func TestVerdictIsTheSameByEveryWay(t *testing.T) {
	fakes, r := needFakes(t), rand.New(rand.NewPCG(13, 8))
	for i := range 2 * len(troubles) {
		trouble := troubles[i%len(troubles)]
		spec := append(randomSpec(r), trouble.spec)
		mask := maskChoices[r.IntN(len(maskChoices))]
		t.Run(fmt.Sprint("machine ", i), func(t *testing.T) {
			t.Parallel()
			m := madeUp{T: t, root: testbed.Root(t, spec...), saved: filepath.Join(t.TempDir(), "saved.jsonl")}
			m.env = []string{mask, "LD_LIBRARY_PATH=" + fakes, "OCL_ICD_VENDORS=/nonexistent", "PATH=/usr/bin:/bin"}
			t.Logf("on %q under %s", spec, mask)
			if err := os.WriteFile(m.saved, []byte(m.live("list", "--probe", "check", "-o", "jsonl")), 0o644); err != nil {
				t.Fatal(err)
			}
			verdict, _, _ := strings.Cut(m.both("check"), ":")
			level := slices.Index([]string{"ok", "warning", "error", "unknown"}, verdict)
			findings := m.both("check", "-o", "csv")
			if !strings.Contains(findings, trouble.finding) {
				t.Errorf("no finding is %s:\n%s", trouble.finding, findings)
			}
			if isError := strings.Contains(findings, "error,"); isError != (verdict == "error") || verdict == "ok" {
				t.Errorf("the verdict is %q, but the findings are\n%s", verdict, findings)
			}
			ofCheck, ofList := m.both("check", "-o", "prom"), m.live("list", "--probe", "check", "-o", "prom")
			if got := samples(ofCheck, "devctl_check_status"); !slices.Equal(got, []string{fmt.Sprint(level)}) {
				t.Errorf("the verdict is %q, but the metric is %v", verdict, got)
			}
			for _, name := range []string{"status", "finding", "unchecked"} {
				got, want := samples(ofList, "devctl_"+name), samples(ofCheck, "devctl_check_"+name)
				if !slices.Equal(got, want) {
					t.Errorf("list's %s is %v, but check's is %v", name, got, want)
				}
			}
		})
	}
}

// The manual's table, and the list that --ignore reads, have each code that the source declares.
func TestEveryCodeIsListedAndDocumented(t *testing.T) {
	matches := func(pattern, glob string) (found []device.Code) {
		files, _ := filepath.Glob(testbed.Repository(glob))
		for _, file := range files {
			text, _ := os.ReadFile(file)
			for _, m := range regexp.MustCompile(pattern).FindAllSubmatch(text, -1) {
				for code := range strings.SplitSeq(string(m[1]), ", ") {
					found = append(found, device.Code(strings.Trim(code, "`")))
				}
			}
		}
		slices.Sort(found)
		return found
	}
	listed := slices.Sorted(slices.Values(device.Codes))
	// A row may have several codes.
	if rows := matches("(?m)^\\| (`[a-z`, -]+`) \\| (?:error|warning|info)", "docs/reference/findings.md"); !slices.Equal(rows, listed) {
		t.Errorf("docs/reference/findings.md has rows for %v, but device.Codes has %v", rows, listed)
	}
}
