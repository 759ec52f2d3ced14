package notation

import (
	"fmt"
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
	strict  bool
}

func (e *ParseError) Error() string {
	why, _ := e.diagnose()
	return fmt.Sprintf("%q: %s", device.Brief(e.input, 60), why)
}

// Hint suggests the near miss, or what else to try.
func (e *ParseError) Hint() string {
	_, next := e.diagnose()
	if e.problem == noMatch || e.problem == leadingZero {
		if near := e.nearMiss(); near != "" {
			return "did you mean " + strconv.Quote(near) + "?"
		}
	}
	return next
}

func (e *ParseError) diagnose() (why, next string) {
	const examples = `names look like cuda:0, "(2, 0)", "DiscreteGpu(0)" or 0000:01:00.0; see "devctl parse --help"`
	s := Trim(e.input)
	is := func(forms ...string) (parts, bool) {
		for p := range matches(s, forms, true) {
			return p, true
		}
		return parts{}, false
	}
	if e.problem != noMatch {
		return string(e.problem), ""
	}
	if p, ok := is("#"); ok && e.from == nil {
		return fmt.Sprintf("ambiguous: a device index (cuda:%d, nvml:%[1]d) or DLPack's type code %[1]d", p.index),
			"write the whole name, or pass --from nvml or --from dlpack"
	}
	if p, ok := is("gpu:#"); ok {
		return fmt.Sprintf("ambiguous: GPU number %d in TensorFlow, or a count of %[1]d GPUs in Slurm", p.index),
			fmt.Sprintf("name the API, as in cuda:%d", p.index)
	}
	if p, ok := is("% , #"); ok && e.from == nil {
		return "ambiguous: a mask of two devices, or a DLPack pair",
			fmt.Sprintf(`for the pair write "(%d, %d)"; give devices one name each`, p.code, p.index)
	}
	if _, ok := is("gpu", "gpu#", "gpu.#"); ok {
		return "ambiguous: a GPU in JAX, TensorFlow or OpenVINO, each with its own numbering", "name the API, as in cuda:0"
	}
	if _, ok := is("@:-#", "@(-#)", "%:-#", "( % , -# )"); ok {
		return "an index cannot be negative", examples
	}
	first, rest, several := strings.Cut(strings.NewReplacer(",", " ", "\t", " ", "\r", " ").Replace(s), " ")
	_, firstBad := parse(first, e.from)
	other, otherBad := parse(s, nil)
	switch {
	case s == "":
		return "the name is empty", examples
	case isModel(s):
		return "this is a PCI model (vendor:device), which several cards may share", "give the card's address, as in 0000:01:00.0"
	case several && firstBad == "" && rest != "":
		return fmt.Sprintf("unexpected text after %q", device.Brief(first, 60)), "give one name for each argument or line"
	case e.strict:
		return "torch takes only a lower-case type, then optionally a colon and an index", "without --strict, other spellings are read too"
	case e.from != nil && otherBad == "":
		return "this is a " + other.Notation.Name + " name, not " + e.from.Name, "leave out --from, or pass --from " + other.Notation.Name
	}
	if p, ok := is("@:#", "@(#)", "@"); ok {
		return fmt.Sprintf("unknown device type %q", device.Brief(p.word, 40)), examples
	}
	if _, ok := is("@#"); ok {
		return "nothing separates the type from the index", examples
	}
	return "not a device name", examples
}

// nearMiss returns a valid name that the input was probably meant to be, or "".
func (e *ParseError) nearMiss() string {
	s := Trim(e.input)
	n := 0
	for n < len(s) && isLetter(s[n]) {
		n++
	}
	word, digits := strings.ToLower(s[:n]), strings.Trim(s[n:], " :=()[]._+-")
	index, length := number(digits)
	if n < 2 || n > 20 || length != len(digits) || word == "gpu" {
		return ""
	}
	if strings.Contains(s, ":-") || strings.Contains(s, "(-") {
		index = 0
	}
	words := Types()
	for _, v := range wgpuVariants {
		words = append(words, strings.ToLower(v.variant))
	}
	best, limit := "", min(3, (n+2)/2)
	for _, w := range append(torchTypes[:5:5], words...) { // the commonest win a tie
		if d := levenshtein.ComputeDistance(word, w); d < limit {
			best, limit = w, d
		}
	}
	if digits != "" {
		best += ":" + strconv.FormatInt(index, 10)
	}
	if name, bad := parse(best, e.from); bad == "" {
		if name.Notation == DLPack {
			return best
		}
		return name.String()
	}
	return ""
}
