package device

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Severity is how much a finding matters.
type Severity string

// The severities.
const (
	Info    Severity = "info" // intended; never fails a check
	Warning Severity = "warning"
	Error   Severity = "error"
)

// Level is the exit status of a check whose worst finding has this severity.
func (s Severity) Level() int {
	switch s {
	case Info:
		return 0
	case Warning:
		return 1
	}
	return 2
}

// Finding is something that a user should know, with what to do about it.
type Finding struct {
	Code     Code
	Severity Severity
	Host     string
	Device   ID     // empty if it is about the whole host
	Model    string // the device's name
	Number   GPUNumber
	Text     string // what was found, without saying where
	Fix      string
	Runtime  Runtime // set if only this way of reaching the device is concerned
}

// Message is the text, after the label of the device that it is about.
func (f Finding) Message() string {
	if f.Model == "" {
		return f.Text
	}
	return f.Model + f.afterModel() + f.Text
}

func (f Finding) afterModel() string { return " (" + f.Number.InSentence(f.Device) + "): " }

// savedFinding is a Finding as an inventory holds it, with model and text in one message.
type savedFinding struct {
	Code     Code      `json:"code"`
	Severity Severity  `json:"severity"`
	Host     string    `json:"host,omitempty"`
	Device   ID        `json:"device,omitempty"`
	Number   GPUNumber `json:"number,omitzero"`
	Runtime  Runtime   `json:"runtime,omitempty"`
	Message  string    `json:"message"`
	Fix      string    `json:"fix"`
}

// MarshalJSONTo writes the finding as an inventory holds it.
func (f Finding) MarshalJSONTo(out *jsontext.Encoder) error {
	return json.MarshalEncode(out, savedFinding{f.Code, f.Severity, f.Host, f.Device, f.Number, f.Runtime, f.Message(), f.Fix})
}

// UnmarshalJSONFrom reads what MarshalJSONTo writes.
func (f *Finding) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	var s savedFinding
	err := json.UnmarshalDecode(in, &s)
	*f = Finding{
		Code: s.Code, Severity: s.Severity, Host: s.Host, Device: s.Device, Number: s.Number, Text: s.Message, Fix: s.Fix,
		Runtime: s.Runtime,
	}
	model, text, labelled := strings.Cut(s.Message, f.afterModel())
	if labelled && model != "" && s.Device != "" {
		f.Model, f.Text = model, text
	}
	return err
}

// SortFindings puts the worst first, and otherwise keeps the order.
func SortFindings(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int { return b.Severity.Level() - a.Severity.Level() })
}

// Verdict is what a rule says of a device. The zero value is no objection.
type Verdict struct {
	Code     Code
	Severity Severity
	State    State // set if the device cannot be used as it is
	Text     string
	Fix      string
	Runtime  Runtime // set if only this way of reaching the device is concerned
}

// In returns the verdict as one about a single runtime.
func (v Verdict) In(r Runtime) Verdict {
	v.Runtime = r
	return v
}

// Rule judges one device of an inventory, and changes neither.
type Rule func(*Inventory, *Device) Verdict

// On returns the verdict as a finding about a device.
func (v Verdict) On(d *Device) Finding {
	return Finding{
		Code: v.Code, Severity: v.Severity, Device: d.ID, Model: d.Name, Text: v.Text, Fix: v.Fix, Runtime: v.Runtime,
	}
}

// Broken is the verdict on a device that a fault makes unusable.
func Broken(code Code, text, fix string) Verdict {
	return Verdict{Code: code, Severity: Error, State: Unusable, Text: text, Fix: fix}
}

// Impaired is the verdict on a device that an operator would drain, although jobs still run on it.
func Impaired(code Code, text, fix string) Verdict {
	return Verdict{Code: code, Severity: Error, Text: text, Fix: fix}
}

// Warn is the verdict on a device that works, but not as it should.
func Warn(code Code, text, fix string) Verdict {
	return Verdict{Code: code, Severity: Warning, Text: text, Fix: fix}
}

// Inform is the verdict on something that is worth knowing and is no fault.
func Inform(code Code, text, fix string) Verdict {
	return Verdict{Code: code, Severity: Info, Text: text, Fix: fix}
}

// Unchecked is something that was not looked at, so that "ok" does not speak for it.
type Unchecked struct {
	// What is also the item's key, in saved inventories and as a label of metrics, so its wording must not change.
	What string `json:"what"` // such as "the kernel log"
	Why  string `json:"why"`
	// Failed is set if the probe should have worked. A check then never ends in 0.
	Failed bool `json:"failed,omitzero"`
	// Device is set if only one device is concerned.
	Device ID `json:"device,omitzero"`
}
