package saved

import (
	"bytes"
	"strings"
)

const digits = "0123456789"

// splitStream takes each line as a piece. Those that start with a brace are documents.
func splitStream(in *input) error {
	unfinished := map[string]*joined{} // by srun's task number
	for in.next() {
		label, text := cutLabel(in.line)
		line := unfinished[label]
		if line == nil {
			text = bytes.TrimLeft(text, padding+" \t")
			line = &joined{piece: piece{line: in.number, label: label, isStreamed: true}}
			if bytes.HasPrefix(text, []byte("{")) {
				line.decode = decodeJSON
			}
		}
		line.text = append(line.text, text...)
		switch {
		case isTask(label) && line.decode != nil && line.staysOpen(text):
			unfinished[label] = line
			if len(unfinished) > maxLabels {
				return errTooManyLabels
			}
		case label != "" || len(text) > 0:
			delete(unfinished, label)
			in.emit(&line.piece)
		}
	}
	for _, line := range unfinished {
		in.emit(&line.piece)
	}
	return nil
}

// joined is a line that may come in parts: srun labels every 1024 bytes as a line of their own.
type joined struct {
	piece
	depth           int // of its braces so far
	quoted, escaped bool
}

// staysOpen follows the next part, and reports whether the object goes on after it.
func (j *joined) staysOpen(part []byte) bool {
	for _, c := range part {
		switch {
		case j.escaped:
			j.escaped = false
		case c == '"':
			j.quoted = !j.quoted
		case j.quoted:
			j.escaped = c == '\\'
		case c == '{':
			j.depth++
		case c == '}':
			j.depth--
		}
	}
	return j.depth > 0
}

// cutLabel removes the "host: " of clush and pdsh, or the " 3: " of srun.
func cutLabel(line []byte) (label string, text []byte) {
	const longest = 300
	head, tail, found := bytes.Cut(line[:min(len(line), longest)], []byte(":"))
	label = strings.TrimLeft(string(head), " ")
	standsApart := len(tail) == 0 || tail[0] == ' ' || tail[0] == '\t'
	if !found || !standsApart || label == "" || strings.ContainsAny(label, "\"{}[]#*|=/ \t") {
		return "", line
	}
	return label, line[min(len(line), len(head)+len(": ")):]
}

// isTask recognises srun's labels, which are task numbers.
func isTask(label string) bool { return label != "" && strings.Trim(label, digits) == "" }
