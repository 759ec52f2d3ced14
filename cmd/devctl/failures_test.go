//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"devctl/internal/device"
	"devctl/internal/testbed"
)

// fakeLibrary is a fake driver, with the healthy cards that between them are asked all that it serves.
type fakeLibrary struct {
	name    string
	sources string // of the fake
	prefix  string // a pattern for its functions' names
	cards   []string
	codes   []string
	// absent are the codes by which a card or a driver says that it has no such fact.
	absent []string
}

var fakeLibraries = []fakeLibrary{
	{
		name: "NVML", sources: "nvml.c nvml/*.h", prefix: "nvml|field",
		cards: []string{
			"h100 nvswitch=18 fabric=3 celsius=75 guest=licensed serial=1 programs=nvidia-cuda-mps-server:C:28",
			// Old drivers lack the newer functions and fields.
			"h100 nvlink_states=uuuuuuuuuuuuuuuuuu fabric=3 celsius=75 programs=nvidia-cuda-mps-server:C:28 " +
				"field230=3 field161=3 field162=3 field163=3 field165=3 nvmlDeviceGetTemperatureThreshold=3 nvmlDeviceGetRemappedRows=3 " +
				"nvmlDeviceGetMemoryInfo_v2=13 nvmlDeviceGetCurrentClocksEventReasons=13 nvmlDeviceGetGpuFabricInfoV=13 " +
				"nvmlDeviceGetComputeRunningProcesses_v3=13 nvmlDeviceGetGraphicsRunningProcesses_v3=13 " +
				"nvmlDeviceGetMPSComputeRunningProcesses_v3=13",
			"h100 nvlink_states=uuuuuuuuuuuuuuuuuu ecc=off power_limit=700",
			"h100\nmig name=slice mem=9984",
		},
		codes:  strings.Fields("1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 999"),
		absent: strings.Fields("3 13 25 26"),
	},
	{
		name: "CUDA", sources: "cuda.c", prefix: "cu[A-Z]", cards: []string{"h100"},
		codes: strings.Fields("1 2 3 4 34 46 100 101 304 801 802 803 804 805 999"), absent: []string{"801"},
	},
	{name: "HIP", sources: "hip.c", prefix: "hip", cards: []string{"mi210"}, codes: strings.Fields("1 2 3 35 100 101 999")},
	{
		name: "Level Zero", sources: "levelzero.c", prefix: "zes?[A-Z]", cards: []string{"b580", "b580 id=8086:0bd5 tiles=2"},
		codes: strings.Fields("0x70000001 0x70000002 0x70000003 0x70000006 0x70010000 0x70010001 " +
			"0x78000001 0x78000002 0x78000003 0x78000004 0x7ffffffe"),
		absent: strings.Fields("0x78000001 0x78000002 0x78000003"),
	},
}

// normalFailures says why a call, or one of its codes, may leave no trace in a check.
var normalFailures = map[string]string{
	"nvmlSystemGetDriverVersion":            "the version is then unknown, and no verdict rests on it",
	"nvmlSystemGetCudaDriverVersion_v2":     "likewise",
	"cuDriverGetVersion":                    "likewise",
	"nvmlSystemGetProcessName":              "a process may have ended, or be another namespace's; it is listed without a name",
	"nvmlDeviceGetMigDeviceHandleByIndex=6": "the slot is empty",
	"nvmlDeviceGetMigDeviceHandleByIndex=2": "likewise, in some drivers",
	"nvmlDeviceGetNvLinkState=6":            "the card has no link of that number",
	"nvmlDeviceGetNvLinkRemoteDeviceType=2": "the link has no far end, or one that its address tells",
	"nvmlDeviceGetNvLinkRemoteDeviceType=6": "likewise",
	"nvmlDeviceGetNvLinkState=2":            "the card has no link of that number",
	"field=2":                               "the driver is older than the field, or the card has no link of that number",
	"hipGetDeviceCount=100":                 "HIP works, and the kernel's files tell whether it should have a GPU",
}

// askedAfterAFault are the calls that only add to a finding which is there without them.
var askedAfterAFault = []string{"nvmlSystemGetNVMLVersion", "nvmlDeviceQueryDrainState", "cuGetErrorName"}

// A platform has the lines of its host, and the words that it adds to each card's.
var platforms = []struct{ name, host, card string }{
	{"Linux", "", ""},
	{"WSL", "host nodes=dxg\ngpu id=1414:008e class=030200 pci=4a2b:00:00.0 driver=dxgkrnl render=none", "nofiles=1"},
	{"a container", "host container=1\nrtx3090 not_passed=1 pci=4a2b:00:00.0", ""},
}

// For each call that a fake serves and each code that it can fail with, check has
// a finding or names something as not checked, unless the failure is normal.
func TestNoFailureThatWasSeenEndsAsOK(t *testing.T) {
	drivers := needFakes(t)
	for _, library := range fakeLibraries {
		for _, platform := range platforms {
			t.Run(library.name+" on "+platform.name, func(t *testing.T) {
				t.Parallel()
				trial := failureTrial{
					T: t, fakeLibrary: library, drivers: drivers, host: platform.host, words: platform.card,
					roots: map[string]string{},
				}
				tried := slices.Clone(askedAfterAFault)
				for _, trial.card = range library.cards {
					var calls []string
					trial.healthy, calls = trial.check("", "")
					if trial.healthy.Status != "ok" {
						t.Fatalf("%s is not healthy: %+v", trial.card, trial.healthy)
					}
					for _, call := range calls {
						// A call that the card's own line makes fail is tried on another card.
						if !slices.Contains(tried, call) && !strings.Contains(trial.card, call+"=") {
							tried = append(tried, call)
							trial.fail(call)
						}
					}
				}
				for _, call := range library.served(t) {
					if !slices.Contains(tried, call) {
						t.Errorf("no card of this test is asked %s", call)
					}
				}
			})
		}
	}
}

// served reads the names of the functions from the fake's source.
func (l fakeLibrary) served(t *testing.T) (functions []string) {
	definition := regexp.MustCompile(`(?m)^(?:API |PROCESS_LIST\(|CUresult |int |(?:ZE_DLLEXPORT )?ze_result_t )(\w+)`)
	for pattern := range strings.FieldsSeq(l.sources) {
		files, _ := filepath.Glob(testbed.Repository("internal/testbed/fakes/" + pattern))
		for _, file := range files {
			source, _ := os.ReadFile(file)
			for _, m := range definition.FindAllStringSubmatch(string(source), -1) {
				functions = append(functions, strings.Replace(m[1], "cuDeviceTotalMem", "cuDeviceTotalMem_v2", 1))
			}
		}
	}
	if len(functions) == 0 {
		t.Fatalf("%s defines no function", l.sources)
	}
	return functions
}

type checkReport struct {
	Status    string             `json:"status"`
	Findings  []device.Finding   `json:"findings"`
	Unchecked []device.Unchecked `json:"unchecked"`
}

// failureTrial makes the calls to one library fail, on one platform and for one sort of card.
type failureTrial struct {
	*testing.T
	fakeLibrary
	drivers, host, card, words string
	healthy                    checkReport
	roots                      map[string]string // by the number and sort of cards
}

// check runs on a machine with a card for each of cardWords, and returns the calls to the library if none is to fail.
func (f failureTrial) check(hostWords string, cardWords ...string) (report checkReport, calls []string) {
	spec := []string{"host " + hostWords}
	for _, words := range cardWords {
		card, slice, _ := strings.Cut(f.card, "\n")
		spec = append(spec, card+" "+f.words+" "+words, slice)
	}
	spec = append(spec, f.host)
	// Failures change no file, and writing the files takes most of the time.
	size := fmt.Sprint(len(cardWords), f.card)
	if f.roots[size] == "" {
		f.roots[size] = testbed.Root(f, spec...)
	}
	root := f.roots[size]
	log := filepath.Join(root, "calls")
	answers := testbed.Parse(strings.Join(spec, "\n")).String()
	if err := errors.Join(os.WriteFile(filepath.Join(root, "spec"), []byte(answers), 0o644), os.RemoveAll(log)); err != nil {
		f.Fatal(err)
	}
	cmd := exec.Command(testbed.Repository("scripts/on-machine"), root, program, "check", "-o", "json")
	if f.name == "HIP" { // which check does not start unasked
		cmd.Args = append(cmd.Args, "--probe", "hip")
	}
	cmd.Env = []string{"LD_LIBRARY_PATH=" + f.drivers, "OCL_ICD_VENDORS=/nonexistent", "PATH=/usr/bin:/bin"}
	if hostWords+strings.Join(cardWords, "") == "" {
		cmd.Env = append(cmd.Env, "FAKE_CALLS="+log)
	}
	out, _ := cmd.Output()
	if err := json.Unmarshal(out, &report); err != nil {
		f.Fatalf("on %q: %v", spec, err)
	}
	text, _ := os.ReadFile(log)
	return report, regexp.MustCompile(`(?m)^(`+f.prefix+`).*`).FindAllString(string(text), -1)
}

var concernsNoCard = regexp.MustCompile(`Init|System|Driver|^zes?DeviceGet$|Count(_v2)?$`)

// fail tries each code. To save time a machine has a card for each, and then one card fails beside a healthy identical card, and alone.
func (f failureTrial) fail(call string) {
	if normalFailures[call] != "" {
		return
	}
	var failures []string
	for _, code := range f.codes {
		kind := strings.TrimRight(call, "0123456789")
		isNormal := normalFailures[call+"="+code] != "" || normalFailures[kind+"="+code] != ""
		startsLibrary := strings.Contains(call, "Init") && call != "zesInit"
		if !isNormal && (startsLibrary || !slices.Contains(f.absent, code)) {
			failures = append(failures, call+"="+code)
		}
	}
	if concernsNoCard.MatchString(call) && !strings.Contains(call, "Mig") {
		for _, failure := range failures {
			report, _ := f.check(failure, "")
			f.expectNews(report, failure)
		}
		return
	}

	report, _ := f.check("", failures...)
	text := fmt.Sprint(report)
	for i, failure := range failures {
		_, code, _ := strings.Cut(failure, "=")
		isQuoted := regexp.MustCompile(`returned ` + code + `\b`).MatchString(text)
		isOnCard := func(found device.Finding) bool {
			return isFailure(found) && string(found.Device) == fmt.Sprintf("0000:%02x:00.0", i+1)
		}
		if !isQuoted && !slices.ContainsFunc(report.Findings, isOnCard) && !f.showsAlone(failure) {
			f.Errorf("%s leaves no trace", failure)
		}
	}
	last := failures[len(failures)-1]
	for _, cards := range [][]string{{last, ""}, {last}} {
		report, _ = f.check("", cards...)
		f.expectNews(report, last)
	}
}

// showsAlone tries a failure alone. Of many cards that cannot say which they are, a report names only the first.
func (f failureTrial) showsAlone(failure string) bool {
	report, _ := f.check("", failure)
	return f.hasNews(report)
}

func (f failureTrial) expectNews(report checkReport, failure string) {
	if !f.hasNews(report) {
		f.Errorf("%s leaves no trace: %+v", failure, report)
	}
}

// hasNews reports whether a check says more than it does of the healthy machine. A card that is merely gone is no news.
func (f failureTrial) hasNews(report checkReport) bool {
	isNew := func(u device.Unchecked) bool { return !slices.Contains(f.healthy.Unchecked, u) }
	return slices.ContainsFunc(report.Findings, isFailure) || slices.ContainsFunc(report.Unchecked, isNew)
}

// isFailure counts a runtime that fails on a card that works without it, although that is only an info finding.
func isFailure(f device.Finding) bool { return f.Severity != device.Info || f.Runtime != "" }
