package saved

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"gopkg.in/yaml.v3"

	"devctl/internal/device"
	"devctl/internal/fleet"
	"devctl/internal/render"
)

// sample is a healthy host with two findings that fail no check, so that only a noticed cut can.
func sample(host string) *device.Inventory {
	return &device.Inventory{
		Schema: 1, Host: host, OS: "linux",
		Masks: map[string]string{"CUDA_VISIBLE_DEVICES": "0"},
		Devices: []device.Device{
			{ID: "0000:01:00.0", Name: `H100 "}{"`, Kind: device.Discrete, State: device.Ready},
			{ID: device.CPUID, Name: "EPYC", Kind: device.CPU, State: device.Ready},
		},
		Probes: []device.Probe{{Name: device.NVML, Status: device.OK}},
		Findings: []device.Finding{
			{Code: device.CodeMasked, Severity: device.Info, Text: "one", Fix: "none"},
			{Code: device.CodeMasked, Severity: device.Info, Text: "two", Fix: "none"},
		},
	}
}

// layouts write a host as devctl does, and as other tools write it again.
func layouts(t *testing.T) map[string]func(host string) string {
	sorted := func(host string, marshal func(any) ([]byte, error)) string {
		var value map[string]any
		if err := json.Unmarshal([]byte(listed(sample(host), render.JSON)), &value); err != nil {
			t.Fatal(err)
		}
		text, err := marshal(value)
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(string(text)) + "\n"
	}
	sortedJSON := func(v any) ([]byte, error) { return json.Marshal(v, json.Deterministic(true)) }
	return map[string]func(string) string{
		"json":        func(host string) string { return listed(sample(host), render.JSON) },
		"jsonl":       func(host string) string { return listed(sample(host), render.JSONL) },
		"yaml":        func(host string) string { return listed(sample(host), render.YAML) },
		"yaml stream": func(host string) string { return "---\n" + listed(sample(host), render.YAML) },
		"sorted yaml": func(host string) string { return sorted(host, yaml.Marshal) },
		"sorted json": func(host string) string { return sorted(host, sortedJSON) },
		"labelled":    func(host string) string { return host + ": " + listed(sample(host), render.JSONL) },
	}
}

// outcome is what check makes of an input.
type outcome struct {
	answered, silent []string
	status           int
	err              error
}

// check is given the range of --hosts, or none.
func check(text string, hosts ...string) (o outcome) {
	var policy fleet.Policy
	for _, hostRange := range hosts {
		_ = policy.Hosts.Add(hostRange)
	}
	survey := fleet.NewSurvey(policy)
	for h, err := range Read(strings.NewReader(text), policy.Hosts) {
		switch {
		case err != nil:
			o.err, o.status = err, 3
			return o
		case h.Inventory != nil:
			o.answered = append(o.answered, h.Name)
			survey.Add(h.Inventory)
		case h.IsOtherText:
			survey.AddOtherText(h.Problem.Error())
		default:
			o.silent = append(o.silent, h.Name)
			survey.AddSilent(h.Name, h.Problem.Error())
		}
	}
	o.status = survey.Report().ExitStatus()
	return o
}

func (o outcome) String() string {
	if o.err != nil {
		return "refused: " + o.err.Error()
	}
	return strings.Join(o.answered, " ") + " | " + strings.Join(o.silent, " ")
}

// cuts returns the text cut at every line, and at random bytes.
func cuts(text string, random *rand.Rand) (parts []string) {
	text = strings.TrimSpace(text)
	for at := 1; at < len(text); at++ {
		if text[at-1] == '\n' || random.IntN(24) == 0 {
			parts = append(parts, text[:at])
		}
	}
	return parts
}

func TestNoCutInventoryPasses(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, write := range layouts(t) {
		for _, part := range cuts(write("gpu2"), random) {
			if strings.TrimSpace(part) == "---" || part == "gpu2:" || part == "gpu2: " { // nothing of the inventory has come
				continue
			}
			for _, before := range []string{"", write("gpu1"), write("gpu2")} {
				for _, after := range []string{"", write("gpu3"), "\n" + write("gpu3")} {
					// Its first key may become the end of another's, and its devices then continue the list.
					if name == "sorted yaml" && after == write("gpu3") {
						continue
					}
					if got := check(before + part + after); got.status == 0 {
						t.Fatalf("%s: got %v for\n%s", name, got, before+part+after)
					}
				}
			}
		}
	}
}

func TestACutLineCostsOnlyItsHost(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, name := range []string{"jsonl", "sorted json", "labelled"} {
		write := layouts(t)[name]
		for _, part := range cuts(write("gpu2"), random) {
			for _, text := range []string{
				write("gpu1") + part + "\n" + write("gpu3"), part + "\n" + write("gpu1") + write("gpu3"), write("gpu1") + write("gpu3") + part,
			} {
				if got := check(text, "gpu[1-3]"); got.status != 2 || !slices.Equal(got.answered, []string{"gpu1", "gpu3"}) {
					t.Fatalf("%s: got %v for\n%s", name, got, text)
				}
			}
		}
	}
}

func TestDamageIsRefusedWithItsPlace(t *testing.T) {
	write := layouts(t)
	jsonLines, yamlLines := strings.Count(write["json"]("a"), "\n"), strings.Count(write["yaml"]("a"), "\n")
	for text, place := range map[string]string{
		write["json"]("a") + "{\n  \"schema\": 1,\n  oops\n}\n":              fmt.Sprint("line ", jsonLines+3, ":"),
		write["json"]("a") + "{\n  \"schema\": 1, \"devices\": 7\n}\n":       fmt.Sprint("line ", jsonLines+1, ":"),
		write["json"]("a") + "ssh: connect to host b\n" + write["json"]("c"): fmt.Sprint("line ", jsonLines+1, ":"),
		write["yaml"]("a") + "schema: 1\nhost: \"b\"\n" + write["yaml"]("c"): fmt.Sprint("line ", yamlLines+1, ":"),
	} {
		if got := check(text, "a,b,c"); got.err == nil || !strings.Contains(got.err.Error(), place) {
			t.Errorf("got %v, want a refusal on %s", got, place)
		}
	}
}

func TestOtherTextIsNeverAHost(t *testing.T) {
	for _, text := range []string{
		"Warning: Permanently added 'gpu1' (ED25519) to the list of known hosts.\n",
		"-----\nERROR: access denied to all but staff\n-----\n * Documentation:  https://example.org\n[motd] Be kind.\n",
		"host: login\nos: Rocky Linux\n",
		"devices: 8 GPUs\n",
		"bash: devctl: command not found\n",
		"ssh: connect to host gpu7 port 22: No route to host\n",
		"clush: gpu7: command timeout\n",
		"pdsh@login1: gpu7: ssh exited with exit code 255\n",
		"2: Killed\nsrun: error: gpu7: task 2: Exited with exit code 137\n",
		"[1] 09:00:01 [FAILURE] gpu7 Exited with error code 255\nStderr: no route\n",
		"gpu7 | UNREACHABLE! => {\n    \"changed\": false,\n    \"msg\": \"Failed to connect\"\n}\n",
		"00\",\"kind\":\"discrete\"}],\"probes\":[],\"findings\":[]}\n",
	} {
		for _, name := range []string{"jsonl", "labelled"} {
			a, b := layouts(t)[name]("gpu1"), layouts(t)[name]("gpu2")
			for _, stream := range []string{text + a + b, a + text + b, a + b + text} {
				alone, listed := check(stream), check(stream, "gpu[1-2]")
				if alone.String() != "gpu1 gpu2 | " || alone.status != 3 || listed.String() != "gpu1 gpu2 | " || listed.status != 0 {
					t.Errorf("%s, %q: got %v (%d), and with the hosts named %v (%d)", name, text, alone, alone.status, listed, listed.status)
				}
			}
		}
	}
}

func TestACutInventoryIsNotPassedOverWithTheHostsNamed(t *testing.T) {
	write := layouts(t)["labelled"]
	for _, cut := range []string{"gpu2", "gpu3"} {
		if got := check(write("gpu1")+write("gpu2")+write(cut)[:60]+"\n", "gpu[1-2]"); got.status != 3 {
			t.Errorf("%s: got %v (%d)", cut, got, got.status)
		}
	}
}

func TestALabelledLineIsItsHostsReason(t *testing.T) {
	for _, hosts := range [][2]string{{"gpu1", "gpu2"}, {"gpu1", "login1"}, {"alice", "bob"}, {"DGX1", "DGX2"}} {
		up, down := hosts[0], hosts[1]
		text := up + ": Welcome\n" + layouts(t)["labelled"](up) + down + ": Welcome\n" + down + ": devctl: it broke\n" + down + ": hint: fix it\n"
		var silent []string
		for h := range Read(strings.NewReader(text), fleet.HostSet{}) {
			if h.Inventory == nil {
				silent = append(silent, fmt.Sprint(h.Name, ": ", h.Problem))
			}
		}
		if !slices.Equal(silent, []string{down + ": devctl: it broke"}) {
			t.Errorf("%v: got %q", hosts, silent)
		}
	}
}

func TestOneMachineIsNotChosenByDamageToAnother(t *testing.T) {
	write := layouts(t)["jsonl"]
	if _, err := ReadOne(strings.NewReader("Welcome\n" + write("a"))); err != nil {
		t.Errorf("after a banner: %v", err)
	}
	for text, cause := range map[string]string{
		write("a") + write("b")[:40]:          "on line 2: the inventory is cut off",
		"Welcome\n" + layouts(t)["json"]("a"): `starts with "Welcome"`,
	} {
		if _, err := ReadOne(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}

func TestSrunsPartsAreJoined(t *testing.T) {
	a, b := strings.TrimSpace(layouts(t)["jsonl"]("a")), strings.TrimSpace(layouts(t)["jsonl"]("b"))
	for size := 1; size <= len(a); size++ {
		var text strings.Builder
		for at := 0; at < len(a); at += size {
			end := min(at+size, len(a))
			fmt.Fprintf(&text, " 9: %s\n10: %s\n", a[at:end], b[at:end])
		}
		if got := check(text.String()); got.String() != "a b | " || got.status != 0 {
			t.Fatalf("in parts of %d: got %v", size, got)
		}
	}
}

func TestAMistypedStateIsRefused(t *testing.T) {
	got := check(`{"schema":1,"devices":[{"kind":"discrete","state":"unusable."}]}`).String()
	if !strings.Contains(got, `"unusable." is not a valid kind or state`) {
		t.Errorf("got %s", got)
	}
}

func TestValidJSONIsReadInAnyLayout(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	host := func(name string) string {
		return `{ "schema" : 1 , "host" : "` + name + `" , "devices" : [ { "mig" : false } , { } ] , "later" : [ [ 1 , null ] , { } ] }`
	}
	blanks := []string{"", "", "", " ", "\n", "\r", "\r\n", "\n\n\t"}
	for _, tokens := range []string{host("a") + " " + host("b"), "[ " + host("a") + " , " + host("b") + " ]"} {
		for range 500 {
			var text strings.Builder
			for token := range strings.FieldsSeq(tokens) {
				text.WriteString(token + blanks[random.IntN(len(blanks))])
			}
			if got := check(text.String()).String(); got != "a b | " {
				t.Fatalf("got %s for %q", got, text.String())
			}
		}
	}
}

func TestManyHostsWithAnyLineEnd(t *testing.T) {
	for name, write := range layouts(t) {
		for _, end := range []string{"\r", "\r\n"} {
			text := strings.ReplaceAll("\ufeff"+write("a")+"\ufeff"+write("b")+write("c"), "\n", end)
			if got := check(text).String(); got != "a b c | " {
				t.Errorf("%s, %q: got %s", name, end, got)
			}
		}
	}
}

func TestACutArrayNeverPasses(t *testing.T) {
	write := layouts(t)["json"]
	for _, part := range cuts("[\n"+write("a")+",\n"+write("b")+"]\n", rand.New(rand.NewPCG(9, 10))) {
		if got := check(part); got.status == 0 || len(got.silent) > 1 {
			t.Fatalf("got %v for\n%s", got, part)
		}
	}
}

// The example has a faulty GPU. Without their count, its findings are as the first release wrote them.
func TestCutYAMLWithoutACountNeverPasses(t *testing.T) {
	example, err := os.ReadFile("../../examples/server.yaml")
	if err != nil {
		t.Fatal(err)
	}
	text := strings.Replace(string(example), "finding_count:", "# ", 1)
	for _, tail := range []string{"", "masks:\n  CUDA_VISIBLE_DEVICES: \"0\"\ntorch:\n  version: \"2.9.0\"\n"} {
		if got := check(text + tail).String(); got != "srv1 | " {
			t.Fatalf("the whole gave %s", got)
		}
	}
	for _, part := range cuts(text, rand.New(rand.NewPCG(11, 12))) {
		if got := check(part); got.status < 2 {
			t.Fatalf("got %v for\n%s", got, part)
		}
	}
}

func TestAMessageBetweenYAMLInventoriesIsNoKey(t *testing.T) {
	first, second := listed(sample("n1"), render.YAML), listed(sample("n2"), render.YAML)
	failure := func(text string) error {
		for _, err := range Read(strings.NewReader(text), fleet.HostSet{}) {
			if err != nil {
				return err
			}
		}
		return nil
	}
	for _, line := range []string{"ops@n9: Permission denied (publickey).", "gpua: timed out", "n9: 255", "error:", `Warning: "x"`} {
		for _, text := range []string{first + line + "\n" + second, line + "\n" + first, first + line} {
			if err := failure(text); err == nil || !strings.Contains(err.Error(), "not part of an inventory") {
				t.Errorf("%q: %v", line, err)
			}
		}
	}
	if err := failure("later_key: \"text\"\nlater_count: 3\n" + first); err != nil {
		t.Errorf("a later release's keys: %v", err)
	}
}

func TestTooManyLabelsAreRefused(t *testing.T) {
	for _, format := range []string{"n%d: down\n", "%d: {\n"} {
		var stream strings.Builder
		stream.WriteString("n: " + listed(sample("n"), render.JSONL))
		for i := range maxLabels + 1 {
			fmt.Fprintf(&stream, format, i)
		}
		if _, err := ReadOne(strings.NewReader(stream.String())); !errors.Is(err, errTooManyLabels) {
			t.Errorf("%q: %v", format, err)
		}
	}
}
