package saved

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"gopkg.in/yaml.v3"

	"devctl/internal/device"
	"devctl/internal/hint"
)

func splitYAML(in *input) error {
	var document *piece // nil between documents
	seenKeys := map[string]bool{}
	endDocument := func() {
		if document != nil {
			in.emit(document)
		}
		document = nil
		clear(seenKeys)
	}
	for in.next() {
		line := strings.TrimRight(string(in.line), " \t")
		content, _, _ := strings.Cut(line, "#")
		content = strings.TrimSpace(content)
		if content == "---" || line == "..." {
			endDocument()
			continue
		}
		key, _, _ := strings.Cut(line, ":")
		// If a file was cut off inside a top-level key, the next file's first line is stuck to that key.
		startsAfterCut := seenKeys["schema"] && strings.HasSuffix(line, "schema: 1") && line[0] != ' '
		if seenKeys[key] || startsAfterCut {
			endDocument()
		}
		if document == nil {
			if content == "" {
				continue
			}
			document = &piece{line: in.number, decode: decodeYAML}
		}
		if isTopLevelKey(line) {
			seenKeys[key] = true
		}
		document.text = append(document.text, line+"\n"...)
	}
	endDocument()
	return nil
}

// isTopLevelKey reports whether a line is neither empty, indented, an item of a list nor a comment.
func isTopLevelKey(line string) bool {
	return line != "" && line[0] != ' ' && line[0] != '-' && line[0] != '#'
}

// decodeYAML goes by way of JSON, so that one decoder serves both formats.
func decodeYAML(text []byte) (*device.Inventory, error) {
	// The parser's tree takes some 200 bytes a value, so they are counted first.
	values := 0
	for _, mark := range [...]string{"\n", ",", "- ", "? "} {
		values += bytes.Count(text, []byte(mark))
	}
	if values > maxValues {
		return nil, errCrowded
	}
	var root yaml.Node
	var asJSON bytes.Buffer
	err := yaml.Unmarshal(text, &root)
	if err == nil && len(root.Content) == 0 {
		return nil, cutOff("")
	}
	if err == nil {
		err = copyNode(jsontext.NewEncoder(&asJSON), root.Content[0])
	}
	if err != nil {
		return nil, hint.Errorf(saveOne, "it is cut off, or is not a YAML inventory: %.160v", err)
	}
	if stray := strayText(root.Content[0]); stray != "" {
		return nil, hint.Errorf(`from a cluster, collect "devctl list -o jsonl", in which such a line costs only its host`,
			"it holds text that is not part of an inventory: %q", device.Brief(stray, 80))
	}
	inv, err := decodeJSON(asJSON.Bytes())
	if err != nil {
		return nil, err
	}
	if part := missingPart(root.Content[0], inv); part != "" {
		return nil, cutOff(": it lacks " + part)
	}
	return inv, nil
}

// strayText returns a line such as "ops@n9: Permission denied", which YAML reads as one more key; or "".
// A later release may add keys too, but devctl writes them in lower-case words, and always quotes their text.
func strayText(top *yaml.Node) string {
	if top.Kind != yaml.MappingNode {
		return ""
	}
	for pair := range slices.Chunk(top.Content, 2) {
		key, value := pair[0].Value, pair[1]
		isUnquotedText := value.Tag == "!!str" && value.Style == 0 || value.Tag == "!!null" && value.Value == ""
		if !inventoryKeys()[key] && (isUnquotedText || strings.ContainsFunc(key, isForeignToKeywords)) {
			return strings.TrimSpace(key + ": " + value.Value)
		}
	}
	return ""
}

// inventoryKeys has the top-level keys that this release knows.
var inventoryKeys = sync.OnceValue(func() map[string]bool {
	keys := map[string]bool{}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[device.Inventory]()) {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys[key] = true
	}
	return keys
})

// copyNode walks the tree itself, because yaml's own decoding is quadratic in the keys of a mapping.
func copyNode(out *jsontext.Encoder, n *yaml.Node) error {
	switch n.Kind {
	case yaml.AliasNode: // a few can stand for gigabytes
		return errors.New("it uses aliases, which devctl never writes")
	case yaml.ScalarNode:
		return copyScalar(out, n)
	case yaml.MappingNode:
		return copyContent(out, n, jsontext.BeginObject, jsontext.EndObject)
	}
	return copyContent(out, n, jsontext.BeginArray, jsontext.EndArray)
}

func copyScalar(out *jsontext.Encoder, n *yaml.Node) error {
	if n.Tag == "!!str" {
		return out.WriteToken(jsontext.String(n.Value))
	}
	var value any
	if err := n.Decode(&value); err != nil {
		return err
	}
	return json.MarshalEncode(out, value)
}

func copyContent(out *jsontext.Encoder, n *yaml.Node, begin, end jsontext.Token) error {
	if err := out.WriteToken(begin); err != nil {
		return err
	}
	for _, child := range n.Content {
		if err := copyNode(out, child); err != nil {
			return err
		}
	}
	return out.WriteToken(end)
}

// missingPart names what shows that YAML was cut off, which mostly leaves it valid; or it gives "".
// devctl writes the findings last, after their count, so every cut shows. The first release
// wrote no count, but put the worst finding first, so that a cut cannot better the verdict.
func missingPart(top *yaml.Node, inv *device.Inventory) string {
	if key := missingKey(top, "host", "os", "probes", "findings"); key != "" {
		return `"` + key + `"`
	}
	if len(inv.Findings) < inv.FindingCount {
		return "some of its findings"
	}
	for _, finding := range valueOf(top, "findings").Content {
		if key := missingKey(finding, "code", "severity", "message", "fix"); key != "" {
			return `a finding's "` + key + `"`
		}
	}
	if top.Content[len(top.Content)-1].Tag == "!!null" {
		return "its last value"
	}
	return ""
}

// missingKey returns the first of the keys that has no value in a mapping, or "".
func missingKey(mapping *yaml.Node, keys ...string) string {
	for _, key := range keys {
		if valueOf(mapping, key) == nil {
			return key
		}
	}
	return ""
}

func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == key && pair[1].Tag != "!!null" {
			return pair[1]
		}
	}
	return nil
}
