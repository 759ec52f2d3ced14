package saved

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"devctl/internal/device"
	"devctl/internal/hint"
	"devctl/internal/stack"
)

var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// The limits on one inventory keep a few megabytes of "{}," from becoming gigabytes.
const (
	maxDevices = 10_000
	maxValues  = 100_000
)

var errCrowded = errors.New("an inventory has at most 10,000 devices and 100,000 values")

func decodeJSON(text []byte) (*device.Inventory, error) {
	options, values := lenient, bytes.Count(text, []byte(","))
	if values > maxValues {
		return nil, errCrowded
	}
	if values > maxDevices {
		options = json.JoinOptions(lenient, countingDevices())
	}
	inv := &device.Inventory{}
	err := json.Unmarshal(text, inv, options)
	switch {
	case inv.Schema > device.Schema:
		const newer = "it has schema %d, and this release reads up to %d"
		return nil, hint.Errorf("upgrade devctl", newer, inv.Schema, device.Schema)
	case err != nil:
		return nil, malformed(err)
	case inv.Schema < 1, inv.Devices == nil:
		return nil, hint.Errorf(saveOne, `it lacks "schema" or "devices", so it is not an inventory`)
	case inv.FindingCount > 0 && inv.Findings == nil:
		return nil, cutOff(`: it lacks "findings"`)
	}
	if err := readKeywords(inv); err != nil {
		return nil, err
	}
	if !inv.Has(func(d *device.Device) bool { return d.Names.Number != "" }) { // as earlier releases saved it
		stack.NumberGPUs(inv)
	}
	if inv.Revision <= 2 {
		attachUnchecked(inv)
	}
	return inv, nil
}

// attachUnchecked finds the device of each unchecked item, which up to revision 2 was named only in its text.
func attachUnchecked(inv *device.Inventory) {
	for i := range inv.Unchecked {
		u := &inv.Unchecked[i]
		for d := range inv.All() {
			if d.ID != "" && (strings.HasSuffix(u.What, d.Label()) || strings.Contains(u.What, string(d.ID))) {
				u.Device = d.ID
			}
		}
	}
}

// readKeywords puts in lower case the words that a verdict depends on.
func readKeywords(inv *device.Inventory) error {
	inv.OS = keyword(inv.OS)
	for i := range inv.Probes {
		p := &inv.Probes[i]
		p.Name = keyword(p.Name)
		p.Status = keyword(p.Status)
		p.Fault = keyword(p.Fault)
	}
	for i := range inv.Findings {
		f := &inv.Findings[i]
		f.Code, f.Severity = keyword(f.Code), keyword(f.Severity)
		if f.Code == "" {
			return hint.Errorf(saveOne, "a finding has no code")
		}
	}
	for d := range inv.All() {
		d.Vendor = keyword(d.Vendor)
		d.Kind = keyword(d.Kind)
		d.State = keyword(d.State)
		// A later release may add words, but a mistyped one would drop a GPU or pass a broken one.
		for _, word := range [...]string{string(d.Kind), string(d.State)} {
			if strings.ContainsFunc(word, isForeignToKeywords) {
				return hint.Errorf(saveOne, "%q is not a valid kind or state of a device", device.Brief(word, 40))
			}
		}
	}
	return nil
}

func isForeignToKeywords(r rune) bool { return (r < 'a' || r > 'z') && r != '_' && r != '-' }

// keyword reads a word as someone who edits a file may type it.
func keyword[T ~string](s T) T { return T(strings.ToLower(strings.TrimSpace(string(s)))) }

// countingDevices makes the decoder stop at maxDevices.
func countingDevices() json.Options {
	devices := 0
	return json.WithUnmarshalers(json.UnmarshalFromFunc(func(*jsontext.Decoder, *device.Device) error {
		devices++
		if devices > maxDevices {
			return errCrowded
		}
		return errors.ErrUnsupported // decode it in the usual way
	}))
}

// malformed puts an error of the JSON decoder into a user's words.
func malformed(err error) error {
	var wrongType *json.SemanticError
	var syntax *jsontext.SyntacticError
	switch {
	case errors.Is(err, errCrowded):
		return errCrowded
	case errors.Is(err, io.ErrUnexpectedEOF):
		return cutOff("")
	case errors.As(err, &wrongType):
		place := device.Brief(string(wrongType.JSONPointer), 80)
		return hint.Errorf(saveOne, "the value at %q is not what an inventory has there", place)
	case errors.As(err, &syntax):
		return hint.Errorf(saveOne, "it is not valid JSON: %.100v", syntax.Err)
	}
	return err
}
