package render

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"devctl/internal/device"
)

// Records writes a stream of flat records. Encoding is apart from writing, so
// that a caller can keep the encoding of a record that repeats.
type Records struct {
	Output
	Keys []string
	// Widths are a table's columns. A stream cannot wait for its widest cell, so
	// one that is too wide pushes the rest along. Without them a table has no header.
	Widths []int

	started bool
	cells   []string // of the last record, whose room the next one takes
	csv     *csv.Writer
	csvText bytes.Buffer
}

// Add encodes and writes one record.
func (r *Records) Add(values ...Value) { r.Put(r.Append(nil, values...)) }

// Append appends the encoding of one record. Keys beyond the values are
// not known, and values beyond the keys are left out.
func (r *Records) Append(b []byte, values ...Value) []byte {
	switch r.Format {
	case JSON:
		return r.appendObject(b, values, punctuation{open: `{"`, afterKey: `":`, between: `,"`, close: "}"})
	case JSONL:
		return r.appendObject(b, values, punctuation{open: `{"`, afterKey: `":`, between: `,"`, close: "}\n"})
	case YAML: // in which a JSON value stands as it is
		return r.appendObject(b, values, punctuation{open: "- ", afterKey: ": ", between: "\n  ", close: "\n"})
	}
	r.cells = r.cells[:0]
	for i := range r.Keys {
		r.cells = append(r.cells, device.Printable(valueAt(values, i).text))
	}
	if r.Format == CSV {
		return r.appendCSV(b, r.cells)
	}
	return r.appendAligned(b, r.cells)
}

func valueAt(values []Value, i int) Value {
	if i < len(values) {
		return values[i]
	}
	return Value{}
}

// punctuation is what stands around the keys and values of an object.
type punctuation struct{ open, afterKey, between, close string }

func (r *Records) appendObject(b []byte, values []Value, p punctuation) []byte {
	start := len(b)
	b = append(b, p.open...)
	for i, key := range r.Keys {
		if i > 0 {
			b = append(b, p.between...)
		}
		b = append(b, key...)
		b = append(b, p.afterKey...)
		b = appendJSON(b, valueAt(values, i))
	}
	b = append(b, p.close...)
	return append(b[:start], escapeUnsafe(b[start:])...)
}

func appendJSON(b []byte, v Value) []byte {
	switch {
	case !v.known():
		return append(b, "null"...)
	case v.device != nil:
		return append(b, toJSON(v.device, compact)...)
	case v.isString:
		b, _ = jsontext.AppendQuote(b, v.text) // replaces what is not UTF-8
		return b
	}
	return append(b, v.text...)
}

func (r *Records) appendAligned(b []byte, cells []string) []byte {
	for i, text := range cells {
		text = cmp.Or(text, nothing)
		b = append(b, text...)
		if i < len(cells)-1 {
			b = appendBlanks(b, max(r.Widths[i]-width(text), 0)+gap)
		}
	}
	return append(b, '\n')
}

func (r *Records) appendCSV(b []byte, cells []string) []byte {
	for i, text := range cells {
		if isFormula(text) {
			cells[i] = "'" + text
		}
	}
	if r.csv == nil {
		r.csv = csv.NewWriter(&r.csvText)
	}
	r.csvText.Reset()
	_ = r.csv.Write(cells)
	r.csv.Flush()
	return append(b, r.csvText.Bytes()...)
}

// isFormula reports whether a spreadsheet would run the text.
func isFormula(text string) bool {
	text = strings.TrimLeft(text, " ")
	return text != "" && strings.IndexByte("=+-@", text[0]) >= 0
}

// Put writes an encoded record.
func (r *Records) Put(record []byte) {
	if !r.started {
		r.begin()
	} else if r.Format == JSON {
		r.print(",\n  ")
	}
	_, _ = r.Write(record)
}

func (r *Records) begin() {
	r.started = true
	switch {
	case r.Format == JSON:
		r.print("[\n  ")
	case r.NoHeader:
		return
	case r.Format == CSV:
		_, _ = r.Write(r.appendCSV(nil, slices.Clone(r.Keys)))
	case r.Format == Table && r.Widths != nil:
		titles := strings.TrimSuffix(string(r.appendAligned(nil, r.Keys)), "\n")
		r.print(r.painter().paint(heading, strings.ToUpper(titles)), "\n")
	}
}

// ByLine reports whether each record is one line.
func (r *Records) ByLine() bool { return r.Format != JSON && r.Format != YAML }

// Close ends the stream. With no records, it is still valid in its format.
func (r *Records) Close() {
	switch {
	case r.started && r.Format == JSON:
		r.print("\n]\n")
	case r.started:
		return
	case !r.ByLine():
		r.print("[]\n")
	case r.Format == CSV:
		r.begin()
	}
}

// Pairs writes each known value with its key, in a format that takes the two.
func Pairs(format string, keys []string, values []Value) (text string) {
	for i, v := range values {
		if v.known() {
			text += fmt.Sprintf(format, keys[i], device.Printable(v.text))
		}
	}
	return text
}
