package notation

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// MaxLength is the longest name that is read, in bytes.
const MaxLength = 4096

// problem says why a name cannot stand. It is a constant, so that failing costs nothing.
type problem string

const (
	noMatch     problem = "no match"
	leadingZero problem = "an index has no leading zeros"
	tooLong     problem = "a name is at most 4 KiB"
	notStrict   problem = "torch takes only a lower-case type, then optionally a colon and an index"
	plugInType  problem = "torch knows this device type only after a plug-in has registered it"
)

// Parse reads a name in the given notation, or detects the notation if from is
// nil. It forgives letter case and surrounding blanks and quotes, but an
// exact spelling in any notation beats a forgiven one.
func Parse(input string, from *Notation) (Name, error) {
	n, bad := parse(input, from)
	if bad != "" {
		return Name{}, &ParseError{input, from, bad}
	}
	return n, nil
}

// ParseStrict takes only what torch.device takes and keeps intact.
func ParseStrict(input string) (Name, error) {
	n, bad := parse(input, Torch)
	if bad == "" && isPlugIn(n) {
		return Name{}, &ParseError{input, Torch, plugInType}
	}
	if bad == noMatch || bad == "" && n.String() != input {
		return Name{}, &ParseError{input, Torch, notStrict}
	}
	return Parse(input, Torch)
}

func parse(input string, from *Notation) (Name, problem) {
	if len(input) > MaxLength {
		return Name{}, tooLong
	}
	text := Trim(input)
	if from != nil {
		from = from.Base()
	} else if isAmbiguous(text) {
		return Name{}, noMatch
	}
	n, bad := readByShape(text, from)
	if bad == noMatch {
		n, bad = readText(text, from)
	}
	if bad != "" {
		return Name{}, bad
	}
	return withoutMeaninglessID(n), n.checkRange()
}

// readText asks the notations whose names hold more than a word and numbers.
func readText(text string, from *Notation) (Name, problem) {
	if from == ID && anyID(text) != nil {
		return idType.withText(text), ""
	}
	for _, t := range All {
		mayBeIn := t.readNeedsOneOf == "" || strings.ContainsAny(text, t.readNeedsOneOf)
		if t.read != nil && mayBeIn && (from == nil || from == t) {
			if n := t.read(text); n.Known() {
				return n, ""
			}
		}
	}
	return Name{}, noMatch
}

// pattern returns the whole text and what the groups captured, or nil if the whole text does not match.
type pattern func(text string) []string

// matching returns a pattern that forgives letter case. It is compiled when first used, which most runs never do.
func matching(expression string) pattern {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(?:` + expression + `)$`) })
	return func(text string) []string { return compiled().FindStringSubmatch(text) }
}

// indexOf reads an index that a pattern has captured.
func indexOf(digits string) int64 {
	index, _ := readNumber(digits)
	return index
}

var quotes = [...][2]string{{`"`, `"`}, {`'`, `'`}, {"`", "`"}, {"“", "”"}, {"‘", "’"}}

// Trim removes the blanks, byte order marks and quotes around a name.
func Trim(s string) string {
	s = TrimBlanks(s)
	for _, pair := range quotes {
		if strings.HasPrefix(s, pair[0]) {
			s = TrimBlanks(within(s, pair[0], pair[1]))
		}
	}
	return s
}

// within returns what stands between a prefix and a suffix, or s if it lacks either.
func within(s, prefix, suffix string) string {
	rest, opened := strings.CutPrefix(s, prefix)
	if inner, closed := strings.CutSuffix(rest, suffix); opened && closed {
		return inner
	}
	return s
}

// TrimBlanks removes blanks and byte order marks.
func TrimBlanks(s string) string {
	if s != "" && isVisibleASCII(s[0]) && isVisibleASCII(s[len(s)-1]) { // as nearly every name of a list is
		return s
	}
	return strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' })
}

func isVisibleASCII(c byte) bool { return ' ' < c && c <= '~' }
