package notation

import (
	"math"
	"slices"
	"strings"
	"sync"
)

// Most names are a word and a number or two, in one of a notation's forms. In a form, @ stands for each of a type's
// words, # for the index, % for a code, and ' for either quote. A form with a blank takes any blanks anywhere.
//
// The shape of a name is its text without blanks, and with # for each number. Every form is spelled out into the
// shapes that it has, so reading a name takes one pass over it and one lookup.

// figures are what a name holds beside its shape.
type figures struct {
	numbers  [2]int64 // the first ones
	isPadded [2]bool  // with a leading zero
	hasBlank bool
}

// takeApart appends the shape of a name to b.
func (f *figures) takeApart(b []byte, name string) (shape []byte) {
	count := 0
	for at := 0; at < len(name); at++ {
		switch c := name[at]; {
		case isDigit(c):
			value, length := readNumber(name[at:])
			if count < len(f.numbers) {
				f.numbers[count], f.isPadded[count] = value, c == '0' && length > 1
			}
			b = append(b, '#')
			at = at + length - 1
			count = count + 1
		case c == ' ', c == '\t':
			f.hasBlank = true
		case c == '"':
			b = append(b, '\'')
		case c == '#', c == '*': // they would pass for a form's signs
			return nil
		default:
			b = append(b, c)
		}
	}
	return b
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// readNumber reads the digits with which s starts. Too large a value becomes the largest.
func readNumber(s string) (value int64, length int) {
	for ; length < len(s) && isDigit(s[length]); length++ {
		if value >= math.MaxInt64/10 {
			value = math.MaxInt64
		} else {
			value = value*10 + int64(s[length]-'0')
		}
	}
	return value, length
}

// reading is one thing that a shape can mean.
type reading struct {
	*nameType
	indexAt, codeAt int // among the numbers, or -1
	takesBlanks     bool
	isBare          bool
}

var (
	exactShapes     = lazyShapes(strings.Clone, All...)
	lowerCaseShapes = lazyShapes(strings.ToLower, All...)
)

// shapes returns the readings of each shape. They are spelled out when first used, which most commands never do.
type shapes func() map[string][]reading

func lazyShapes(inCase func(string) string, notations ...*Notation) shapes {
	return sync.OnceValue(func() map[string][]reading { return spellOut(inCase, notations) })
}

func spellOut(inCase func(string) string, notations []*Notation) map[string][]reading {
	readings, toShape := map[string][]reading{}, strings.NewReplacer(" ", "", "%", "#")
	add := func(s *nameType, forms []string, isBare bool) {
		for _, form := range forms {
			r := reading{s, placeOf(form, "#", "%"), placeOf(form, "%", "#"), strings.Contains(form, " "), isBare}
			form, words := toShape.Replace(form), s.words
			if !strings.Contains(form, "@") {
				words = []string{""}
			}
			for _, word := range words {
				shape := inCase(strings.ReplaceAll(form, "@", word))
				readings[shape] = append(readings[shape], r)
			}
		}
	}
	for _, t := range notations {
		for _, s := range t.nameTypes {
			if t.base == nil {
				add(s, slices.Concat([]string{s.written}, s.forms, t.forms), false)
				add(s, slices.Concat(s.bareForms, t.bareForms), true)
			}
		}
	}
	return readings
}

// placeOf returns which of a form's numbers the first sign is, or -1 if the form has none.
func placeOf(form, sign, otherSign string) int {
	before, _, found := strings.Cut(form, sign)
	if !found {
		return -1
	}
	return strings.Count(before, otherSign)
}

// readByShape reads a name that has one of the forms. from may be nil, and then an exact spelling beats a forgiven one.
func readByShape(text string, from *Notation) (Name, problem) {
	var f figures
	shape := f.takeApart(make([]byte, 0, 64), text)
	var readings []reading
	if from != nil {
		readings = from.shapes()[strings.ToLower(string(shape))]
	} else if readings = exactShapes()[string(shape)]; readings == nil {
		readings = lowerCaseShapes()[strings.ToLower(string(shape))]
	}
	for _, r := range readings {
		applies := from != nil || !r.isBare
		if applies && (r.takesBlanks || !f.hasBlank) {
			return r.name(&f)
		}
	}
	return Name{}, noMatch
}

func (r *reading) name(f *figures) (Name, problem) {
	n := r.at(NoIndex)
	if r.indexAt >= 0 {
		if f.isPadded[r.indexAt] {
			return Name{}, leadingZero
		}
		n.Index = f.numbers[r.indexAt]
	}
	if r.codeAt >= 0 {
		return r.Notation.withCode(n, f.numbers[r.codeAt])
	}
	return n, ""
}
