package saved

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"devctl/internal/device"
	"devctl/internal/fleet"
	"devctl/internal/machine"
	"devctl/internal/notation"
	"devctl/internal/pick"
	"devctl/internal/render"
	"devctl/internal/stack"
)

func listed(inv *device.Inventory, format render.Format) string {
	var b strings.Builder
	_ = render.Output{Writer: &b, Format: format, Width: 80}.List(render.List{Hosts: slices.Values([]*device.Inventory{inv}), All: true})
	return b.String()
}

// These files never change, and each later release must open all of them. schema1.json has every field that the
// schema began with. A directory holds what the commit of that name wrote for made-up machines;
// every-key is an inventory in which each field of that commit was given a value.
func TestEarlierInventoriesOpenWhole(t *testing.T) {
	paths := []string{"testdata/schema1.json"}
	for _, pattern := range []string{"142b935/*.json", "142b935/*.yaml", "b2781ba/*.json", "b2781ba/*.yaml", "77adce0/*.json", "77adce0/*.yaml"} {
		written, _ := filepath.Glob("testdata/" + pattern)
		if len(written) == 0 {
			t.Fatal("testdata lacks", pattern)
		}
		paths = append(paths, written...)
	}
	for _, path := range paths {
		saved, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		text := string(saved)
		for _, format := range []render.Format{render.YAML, render.JSONL, render.JSON} {
			inv, err := ReadOne(strings.NewReader(text))
			if err != nil {
				t.Fatalf("%s: %v", path, err)
			}
			text = listed(inv, format)
		}
		for _, place := range losses(plainValue(t, text), plainValue(t, string(saved)), "") {
			t.Errorf("%s: %s", path, place)
		}
	}
}

// plainValue reads JSON or YAML without any of devctl's code.
func plainValue(t *testing.T, text string) (value any) {
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// losses returns what want has and got lacks; later releases may add fields.
func losses(got, want any, place string) (lost []string) {
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for key, value := range want {
			if own, found := object[key]; found {
				lost = append(lost, losses(own, value, place+"/"+key)...)
			} else if !reflect.DeepEqual(value, map[string]any{}) { // which says nothing
				lost = append(lost, place+"/"+key+" is missing")
			}
		}
	case []any:
		list, _ := got.([]any)
		if len(list) != len(want) {
			return []string{fmt.Sprintf("%s has %d entries, not %d", place, len(list), len(want))}
		}
		for i := range want {
			lost = append(lost, losses(list[i], want[i], fmt.Sprint(place, "/", i))...)
		}
	default:
		if got != want {
			lost = append(lost, fmt.Sprintf("%s is %v, not %v", place, got, want))
		}
	}
	return lost
}

func TestInventoriesAsPeopleSaveThem(t *testing.T) {
	saved, _ := os.ReadFile("testdata/schema1.json")
	want, _ := ReadOne(bytes.NewReader(saved))
	for _, format := range []render.Format{render.JSON, render.JSONL, render.YAML} {
		clean := listed(want, format)
		want, _ := ReadOne(strings.NewReader(clean))
		for name, text := range map[string]string{
			"CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"), "BOM": "\ufeff" + clean,
			"UTF-16": "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00", "empty lines": "\n \n" + strings.ReplaceAll(clean, "\n", " \n\n"),
			"keywords":         strings.ReplaceAll(clean, `"discrete",`+"\n      \"state", `" Discrete",`+"\n      \"state"),
			"no final newline": strings.TrimSpace(clean),
		} {
			if got, err := ReadOne(strings.NewReader(text)); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s, %s: %v", format, name, err)
			}
		}
	}
}

type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = e.text[(e.read+i)%len(e.text)]
	}
	e.read += len(p)
	return len(p), nil
}

func TestEndlessInputIsRefusedNearTheLimit(t *testing.T) {
	for _, c := range [][2]string{{"", "x"}, {"", "y\n"}, {"", "\n"}, {"", "["}, {"", "[\n"}, {"", "---\n"}, {"", "\x00"}, {`{"schema":1,"devices":[`, "\n{},"}, {"schema: 1\n", "# and\n"}} {
		tail := &endless{text: c[1]}
		if _, err := ReadOne(io.MultiReader(strings.NewReader(c[0]), tail)); err == nil || len(err.Error()) > 200 || tail.read > 2*MaxSize {
			t.Errorf("%q: read %d bytes, and got %v", c, tail.read, err)
		}
	}
}

func TestSmallInputCannotGrowHuge(t *testing.T) {
	for _, text := range []string{
		`{"schema":1,"devices":[` + strings.Repeat("{},", 3<<20) + "{}]}",
		`{"schema":1,"devices":[` + strings.Repeat("null,", maxDevices) + "{}]}",
		`{"schema":1,"devices":[],"findings":[` + strings.Repeat("{},", maxValues) + "{}]}",
		`{"schema":1,"devices":[` + strings.Repeat(`{"partitions":[`, 20000) + strings.Repeat("]}", 20001),
		"schema: 1\ndevices: " + strings.Repeat("[", 20000) + strings.Repeat("]", 20000),
		"schema: 1\ndevices: [" + strings.Repeat("a,", 4<<20) + "]",
	} {
		if _, err := ReadOne(strings.NewReader(text)); err == nil || len(err.Error()) > 200 {
			t.Errorf("%.40q: got %.300v", text, err)
		}
	}
}

// Whatever is read can be listed, looked up, ranked and checked, and stays text.
func FuzzRead(f *testing.F) {
	saved, _ := os.ReadFile("testdata/schema1.json")
	f.Add(string(saved))
	f.Add("a: {\"schema\":1,\"devices\":[{\"state\":\"ready\",\"mig\":true,\"partitions\":[{}]}]}\nb: {\nclush: b: gone\n")
	f.Add("---\nschema: 1\ndevices: [{name: \"\\e[2J\", kind: discrete, state: ready}]\n")
	f.Fuzz(func(t *testing.T, text string) {
		survey := fleet.NewSurvey(fleet.Policy{})
		var out strings.Builder
		for h := range Read(strings.NewReader(text), fleet.HostSet{}) {
			inv := h.Inventory
			if inv == nil {
				continue
			}
			survey.Add(inv)
			for _, format := range []render.Format{render.Table, render.JSON, render.YAML, render.CSV, render.Prom} {
				out.WriteString(listed(inv, format))
			}
			if len(text) < 1000 {
				back, err := ReadOne(strings.NewReader(listed(inv, render.YAML)))
				if err != nil || listed(back, render.JSONL) != listed(inv, render.JSONL) {
					t.Fatalf("it does not come back from YAML: %v", err)
				}
			}
			render.Output{Writer: &out}.Details(render.List{Hosts: slices.Values([]*device.Inventory{inv})}, slices.Collect(inv.All()))
			for _, n := range append(slices.Clone(notation.All), nil) {
				if result, err := pick.Best(inv, pick.Request{For: n, Confine: true, Exclusive: true}); err == nil {
					_, _ = new(machine.Machine).Confine(inv, result.Chosen, stack.Launch{})
				}
			}
		}
		_ = render.Output{Writer: &out, Format: render.Table}.Check(survey.Report())
		if i := strings.IndexFunc(out.String(), func(r rune) bool { return r != '\n' && device.Unsafe(r) }); i >= 0 {
			t.Fatalf("unsafe output: %.40q", out.String()[i:])
		}
	})
}

func TestKeywordsAreReadInAnyCase(t *testing.T) {
	const typed = `{"schema":1,"os":"Darwin","devices":[],"probes":[{"name":"NVML","status":"OK "}],
		"findings":[{"code":"Masked","severity":"Info"}]}`
	got, err := ReadOne(strings.NewReader(typed))
	want, _ := ReadOne(strings.NewReader(strings.ToLower(typed)))
	if err != nil || !reflect.DeepEqual(got, want) || got.Probe(device.NVML).Status != device.OK {
		t.Errorf("got %+v, %v", got, err)
	}
}
