package notation

import (
	"strings"
	"unicode"
)

// MaxLength is the longest name that is read, in bytes.
const MaxLength = 4096

// Parse reads a name in the given notation, or detects the notation if from is
// nil. It forgives letter case and surrounding blanks and quotes, but an
// exact spelling in any notation beats a forgiven one.
func Parse(input string, from *Notation) (Name, error) {
	n, bad := parse(input, from)
	if bad != "" {
		return Name{}, &ParseError{input: input, from: from, problem: bad}
	}
	return n, nil
}

const tooLong problem = "a name is at most 4 KiB"

func parse(input string, from *Notation) (Name, problem) {
	if len(input) > MaxLength {
		return Name{}, tooLong
	}
	s := Trim(input)
	if from != nil {
		return parseAs(s, from.Base())
	}
	if isModel(s) {
		return Name{}, noMatch
	}
	for _, fold := range [...]bool{false, true} {
		for _, t := range All {
			// Vendor always folds, and would take CUDA from torch.
			if t.base != nil || t == Vendor && !fold {
				continue
			}
			if n, bad := t.read(s, fold); bad != noMatch {
				n.Notation = t
				return n, bad
			}
		}
	}
	return Name{}, noMatch
}

// parseAs also takes a bare number where the notation leaves it one meaning.
func parseAs(s string, t *Notation) (Name, problem) {
	n, bad := t.read(s, true)
	if bad == noMatch {
		switch t {
		case DLPack:
			n, bad = readDLPackForms(s, []string{"%", "% , #"}, true)
		case NVML, Vulkan, OpenCL:
			n, bad = t.read(t.Name+":"+s, true)
		}
	}
	n.Notation = t
	return n, bad
}

// ParseStrict takes only what torch.device takes and keeps intact.
func ParseStrict(input string) (Name, error) {
	n, bad := readTorchForms(input, torchForms[:2], false)
	if bad != "" {
		return Name{}, &ParseError{input: input, from: Torch, problem: bad, strict: true}
	}
	n.Notation = Torch
	return n, nil
}

// Trim removes the blanks, byte order marks and quotes around a name.
func Trim(s string) string {
	s = TrimBlanks(s)
	for _, q := range [...][2]string{{`"`, `"`}, {`'`, `'`}, {"`", "`"}, {"“", "”"}, {"‘", "’"}} {
		if len(s) >= 2*len(q[0]) && strings.HasPrefix(s, q[0]) && strings.HasSuffix(s, q[1]) {
			s = TrimBlanks(s[len(q[0]) : len(s)-len(q[1])])
		}
	}
	return s
}

// TrimBlanks removes blanks and byte order marks.
func TrimBlanks(s string) string { return strings.TrimFunc(s, isBlank) }

func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' }

// isModel recognises vendor:device, such as 1002:7448, which DLPack would otherwise take.
func isModel(s string) bool {
	return len(s) == 9 && s[4] == ':' && strings.Trim(s[:4]+s[5:], "0123456789abcdefABCDEF") == ""
}
