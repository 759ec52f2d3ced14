package notation

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"devctl/internal/device"
)

// ParseError is a name that cannot be read. The diagnosis is made only when
// it is asked for, so that a stream of bad names stays quick.
type ParseError struct {
	input   string
	from    *Notation
	problem problem
}

func (e *ParseError) Error() string {
	why, _ := e.diagnose()
	return fmt.Sprintf("%q: %s", device.Brief(e.input, 60), why)
}

// Hint says what to try. It mentions a flag only if that flag was given.
func (e *ParseError) Hint() string {
	_, next := e.diagnose()
	return next
}

func (e *ParseError) diagnose() (why, next string) {
	text := Trim(e.input)
	switch e.problem {
	case plugInType:
		return string(e.problem), "leave out --strict if the program imports that plug-in"
	case notStrict:
		if why, next := explainRefusal(text, e.from); listOfIndexes(text) != nil && why != "" {
			return why, next + ", and leave out --strict"
		}
		return string(e.problem), cmp.Or(e.suggestion(text), "without --strict, other spellings are read too")
	case leadingZero:
		return string(e.problem), e.suggestion(text)
	case noMatch:
		if why, next := explainRefusal(text, e.from); why != "" {
			return why, next // a suggestion would pick one of the readings
		}
		why, next = e.describe(text)
		return why, cmp.Or(e.suggestion(text), next)
	}
	return string(e.problem), ""
}

var (
	negativeIndex = matching(`(?:\w+[:(]|\( *\d+ *, *)-\d+ *\)?`)
	startsAsMask  = matching(`(\d+)(?: *,.*)?`)
	typeAndIndex  = matching(`([a-z_]+)(?::\d+|\(\d+\))?`)
	typeAtIndex   = matching(`[a-z_]+\d+`)
	// wordAndNumber is a name whose punctuation may be wrong.
	wordAndNumber = matching(`([a-z_]{2,20})[][ :=().+-]*(\d*)[][ :=()._+-]*`)
)

// describe says what is wrong with a text that no notation reads.
func (e *ParseError) describe(text string) (why, next string) {
	const examples = `names look like cuda:0, "(2, 0)", "DiscreteGpu(0)" or 0000:01:00.0; see "devctl parse --help"`
	first, rest, _ := strings.Cut(strings.NewReplacer(",", " ", "\t", " ", "\r", " ").Replace(text), " ")
	_, firstBad := parse(first, e.from)
	other, otherBad := parse(text, nil)
	mask, typed := startsAsMask(text), typeAndIndex(text)
	asNotation, _ := Named(text)
	switch {
	case asNotation != nil:
		return "this is a notation, not the name of a device",
			`to convert into it, write "devctl convert --to ` + asNotation.Name + ` cuda:0"`
	case text == "":
		return "the name is empty", examples
	case negativeIndex(text) != nil:
		return "an index cannot be negative", examples
	case firstBad == "" && rest != "":
		return fmt.Sprintf("unexpected text after %q", device.Brief(first, 60)),
			"give one name for each argument or line, or join them with commas"
	case otherBad == "":
		return "this is a " + other.Notation.Name + " name, not " + e.from.Name,
			"leave out --from, or pass --from " + other.Notation.Name
	case mask != nil && e.from == Torch:
		return "a torch name starts with its type", fmt.Sprintf("write it as in cuda:%d", indexOf(mask[1]))
	case typed != nil:
		return fmt.Sprintf("unknown device type %q", device.Brief(typed[1], 40)), examples
	case typeAtIndex(text) != nil:
		return "nothing separates the type from the index", examples
	}
	return "not a device name", examples
}

// suggestion offers the name that the text was probably meant to be, or that it holds. It may be "".
func (e *ParseError) suggestion(text string) string {
	near := cmp.Or(e.nearMiss(text), e.nameWithin(text))
	if near == "" {
		return ""
	}
	if e.problem == notStrict {
		if _, err := ParseStrict(near); err != nil {
			return ""
		}
	}
	return "did you mean " + strconv.Quote(near) + "?"
}

func (e *ParseError) nearMiss(text string) string {
	m := wordAndNumber(text)
	if m == nil {
		return ""
	}
	guess := nearestType(strings.ToLower(m[1]))
	switch {
	case guess == Vulkan.Name && !strings.Contains(text, ":"):
		return "" // it may be meant for llama.cpp, which counts differently
	case negativeIndex(text) != nil:
		guess += ":0"
	case m[2] != "":
		guess += ":" + strconv.FormatInt(indexOf(m[2]), 10)
	}
	n, bad := parse(guess, e.from)
	switch {
	case bad != "":
		return ""
	case n.Notation == DLPack: // rocm:1 says more than 10:1
		return guess
	}
	return n.String()
}

// nameWithin returns the name in a pasted line that has just one, as an Xid's or a printed tensor has, or "".
func (e *ParseError) nameWithin(text string) string {
	var found Name
	for word := range strings.FieldsSeq(strings.NewReplacer(`'`, " ", `"`, " ").Replace(text)) {
		n, bad := parse(strings.Trim(word, `()[]{},.:;!`), e.from)
		switch {
		case bad != "", !strings.ContainsAny(word, "0123456789"): // NVIDIA and CUDA are names too
			continue
		case n.Notation == DLPack, n.Notation == ID: // as are a time of day and many a number
			continue
		case found.Known() && found != n:
			return ""
		default:
			found = n
		}
	}
	return found.String()
}

// nearestType returns the type that word is a misspelling of, or "".
func nearestType(word string) string {
	commonest := []string{"cuda", "cpu", "xpu", "mps", "meta"} // they win a tie
	wgpuWords := []string{"discretegpu", "integratedgpu", "virtualgpu", "bestavailable", "defaultdevice"}
	nearest, limit := "", min(3, (len(word)+2)/2)
	for _, typ := range slices.Concat(commonest, Types(), wgpuWords) {
		if distance := levenshtein.ComputeDistance(word, typ); distance < limit {
			nearest, limit = typ, distance
		}
	}
	return nearest
}
