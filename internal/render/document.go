package render

import (
	"bytes"
	"fmt"
	"iter"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"devctl/internal/device"
)

var (
	compact  = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	indented = json.JoinOptions(compact, jsontext.WithIndent("  "))
)

// document writes one value as JSON, a JSON line or YAML.
func (o Output) document(v any) {
	switch o.Format {
	case YAML:
		o.yaml(jsontext.NewDecoder(bytes.NewBuffer(toJSON(v, compact))), "", "")
	case JSONL:
		_, _ = o.Write(append(toJSON(v, compact), '\n'))
	default:
		_, _ = o.Write(append(toJSON(v, indented), '\n'))
	}
}

// documents writes values one after another; many of them make a JSON array or a YAML stream.
func (o Output) documents(many bool, values iter.Seq[any]) {
	if many && o.Format == JSON {
		array := &Records{Output: o}
		for v := range values {
			array.Put(toJSON(v, compact))
		}
		array.Close()
		return
	}
	for v := range values {
		if many && o.Format == YAML {
			o.print("---\n")
		}
		o.document(v)
	}
}

func toJSON(v any, options json.Options) []byte {
	b, err := json.Marshal(v, options)
	if err != nil {
		panic(err) // only devctl's own types are written
	}
	return escapeUnsafe(b)
}

// escapeUnsafe escapes the characters that JSON allows but that a terminal would act on or YAML refuse.
func escapeUnsafe(b []byte) []byte {
	if !slices.ContainsFunc(b, func(c byte) bool { return c >= 0x7f }) {
		return b
	}
	var out bytes.Buffer
	for _, r := range string(b) {
		if r >= 0x7f && device.Unsafe(r) || r == '\ufeff' || r == '\ufffe' || r == '\uffff' {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.Bytes()
}
