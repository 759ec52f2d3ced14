//go:build linux

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"devctl/internal/testbed"
)

// kindOfHost is a made-up server, and the number of hosts that are like it.
type kindOfHost struct {
	count int
	spec  []string
	xid   string // that the kernel has logged for each of its first GPUs
}

const healthyCard = "h100 nvswitch=18 power_limit=700 power_default=700 lanes=16/16/16"

// withOdd is a server of eight GPUs, of which one has further words.
func withOdd(place int, words string) []string {
	cards := slices.Repeat([]string{healthyCard}, 8)
	cards[place] += " " + words
	return cards
}

// thirtyFaults is 500 hosts. Three more than these are down, and one says nothing.
var thirtyFaults = []kindOfHost{
	{count: 470, spec: withOdd(0, "")},
	{count: 2, spec: withOdd(0, ""), xid: "119, pid=%d, name=python, Timeout waiting for RPC from GSP"},
	{count: 1, spec: withOdd(0, ""), xid: "119, pid=%d, name=nvidia-smi, Timeout waiting for RPC from GSP"},
	{count: 2, spec: withOdd(1, "ecc=2")}, {count: 2, spec: withOdd(5, "ecc=31")},
	{count: 2, spec: withOdd(2, "nvmlDeviceGetHandleByIndex_v2=15")}, {count: 2, spec: withOdd(7, "nvmlDeviceGetHandleByIndex_v2=15")},
	{count: 2, spec: withOdd(3, "lanes=8/16/16")}, {count: 1, spec: withOdd(4, "lanes=4/16/16")},
	{count: 2, spec: withOdd(6, "nvswitch=16 nvlink_down=2")},
	{count: 2, spec: withOdd(0, "throttle=0x48 celsius=93")}, {count: 1, spec: withOdd(3, "throttle=0x48 celsius=95")},
	{count: 2, spec: withOdd(4, "recovery=1")},
	{count: 1, spec: withOdd(0, "")[:7]},
	{count: 3, spec: append(withOdd(0, ""), "host nvidia=570.86.15")},
	{count: 1, spec: []string{healthyCard + " copies=8 power_limit=300"}},
}

func (s kindOfHost) inventory(t *testing.T, fakes string) string {
	root := testbed.Root(t, s.spec...)
	var log strings.Builder
	for gpu := 1; gpu <= 8 && s.xid != ""; gpu++ {
		fmt.Fprintf(&log, "3,%d,%[1]d1000000,-;NVRM: Xid (PCI:0000:%02[1]x:00): %s\n", gpu, fmt.Sprintf(s.xid, 100+gpu))
	}
	if err := os.WriteFile(filepath.Join(root, "dev/kmsg"), []byte(log.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	list := exec.Command(testbed.Repository("scripts/on-machine"), root, program, "list", "--probe", "check", "-o", "jsonl")
	list.Env = []string{"PATH=/usr/sbin:/usr/bin:/sbin:/bin", "LD_LIBRARY_PATH=" + fakes, "DEVCTL_LOCK_DIR=" + t.TempDir()}
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func TestAMorningsReportIsShortAndInOrder(t *testing.T) {
	fakes := needFakes(t)
	random := rand.New(rand.NewPCG(1, 2))
	numbers := random.Perm(500)
	var answers []string
	add := func(answer string) {
		host := fmt.Sprintf("gpu%03d", numbers[len(answers)]+1)
		answers = append(answers, host+": "+strings.ReplaceAll(answer, "HOST", host))
	}
	for _, sort := range thirtyFaults {
		inventory := sort.inventory(t, fakes)
		for range sort.count {
			add(inventory)
		}
	}
	for range 3 {
		add("ssh: connect to host HOST port 22: No route to host\n")
	}
	check := func(format string) string {
		random.Shuffle(len(answers), func(i, j int) { answers[i], answers[j] = answers[j], answers[i] })
		cmd := exec.Command(program, "check", "--inventory", "-", "--hosts", "gpu[001-500]", "-o", format)
		cmd.Stdin = strings.NewReader(strings.Join(answers, ""))
		out, _ := cmd.Output()
		return string(out)
	}
	for _, format := range []string{"table", "json", "csv", "prom"} {
		if one, other := check(format), check(format); one != other {
			t.Errorf("-o %s depends on the order of the input:\n%s\n%s", format, one, other)
		}
	}

	report := check("table")
	t.Log("\n" + report)
	// A terminal's lines are wrapped under their first word, which takes up to nine columns.
	if lines := strings.Count(ansi.Wrap(report, 120-len("warning: "), ""), "\n"); lines > 60 {
		t.Errorf("it has %d lines at 120 columns", lines)
	}
	for pattern, want := range map[string]int{
		`\Aerror: attention needed on 30 of 500 hosts`: 1,
		`\[kernel-log\]`: 1, `24 × H100`: 1, `\[memory-errors\]`: 1, `\[lost\]`: 1, `\[link-degraded\]`: 1, `\[nvlink\]`: 1,
		`\[unreachable\]`: 2, `\[outlier\]`: 3, `gpu\d+: has 7 GPUs`: 1, `torch`: 0,
	} {
		if got := len(regexp.MustCompile(pattern).FindAllString(report, -1)); got != want {
			t.Errorf("%s is there %d times, not %d", pattern, got, want)
		}
	}
}

// A limit is of use only if all that it allows can be read in the memory that a shared host may grant.
func TestInventoriesAtTheLimitsFitInLittleMemory(t *testing.T) {
	repeated := func(count int, format string) string {
		items := make([]string, count)
		for i := range items {
			items[i] = strings.ReplaceAll(format, "#", fmt.Sprint(i))
		}
		return strings.Join(items, ",")
	}
	const card = `{"id":"d#","name":"H100","kind":"discrete","state":"ready","vendor":"nvidia"}`
	for name, c := range map[string]struct {
		devices, findings string
		isRefused         bool
	}{
		"most devices":      {devices: repeated(10_000, card)},
		"most findings":     {findings: repeated(99_000, `{"code":"#"}`)},
		"too many devices":  {devices: repeated(49_000, card), isRefused: true},
		"too many findings": {findings: repeated(5_000_000, "{}"), isRefused: true},
	} {
		file := filepath.Join(t.TempDir(), "inventory")
		if err := os.WriteFile(file, []byte(`{"schema":1,"devices":[`+c.devices+`],"findings":[`+c.findings+`]}`), 0o644); err != nil {
			t.Fatal(err)
		}
		for _, command := range []string{"check", "check -o json", "list", "list -o yaml"} {
			var said strings.Builder
			cmd := exec.Command("sh", "-c", `ulimit -v 2000000; exec "$0" `+command+` --inventory "$1"`, program, file)
			cmd.Stderr = &said
			_ = cmd.Run()
			if isRefused := strings.Contains(said.String(), "at most 10,000 devices"); isRefused != c.isRefused || said.Len() > 300 {
				t.Errorf("%s, %s: %.300s", name, command, said.String())
			}
		}
	}
}
