package notation

import (
	"iter"
	"math"
	"strings"
)

// problem says why a name cannot stand. It is a constant, so that failing costs nothing.
type problem string

const (
	noMatch     problem = "no match"
	leadingZero problem = "an index has no leading zeros"
)

// parts is what a form captured.
type parts struct {
	word        string
	code, index int64 // NoIndex if the form has none
	padded      bool  // the index has a leading zero
}

// matches yields what each fitting form captures from s. In a form, @ is a
// word, # the index, % a code, ' either quote, and a blank any number of
// blanks; all else stands for itself, in any letter case if fold is set.
func matches(s string, forms []string, fold bool) iter.Seq[parts] {
	return func(yield func(parts) bool) {
		if s == "" {
			return
		}
		first, last := class[s[0]], class[s[len(s)-1]]
		for _, form := range forms {
			if class[form[0]] != first || class[form[len(form)-1]] != last { // spares most forms a closer look
				continue
			}
			if p, ok := match(s, form, fold); ok && !yield(p) {
				return
			}
		}
	}
}

// class gives a character, and the sign that stands for it in a form, the same value.
var class = func() (table [256]byte) {
	for i := range table {
		switch c := byte(i); {
		case isLetter(c):
			table[i] = '@'
		case c-'0' < 10 || c == '%':
			table[i] = '#'
		default:
			table[i] = c
		}
	}
	return table
}()

func match(s, form string, fold bool) (parts, bool) {
	p := parts{code: NoIndex, index: NoIndex}
	for i := range len(form) {
		n := 0
		switch c := form[i]; c {
		case ' ':
			for s != "" && (s[0] == ' ' || s[0] == '\t') {
				s = s[1:]
			}
			continue
		case '@':
			for n < len(s) && isLetter(s[n]) {
				n++
			}
			p.word = s[:n]
		case '#':
			p.index, n = number(s)
			p.padded = n > 1 && s[0] == '0'
		case '%':
			p.code, n = number(s)
		default:
			if s != "" && (s[0] == c || c == '\'' && s[0] == '"' || fold && isLetter(c) && c != '_' && s[0]|0x20 == c|0x20) {
				n = 1
			}
		}
		if n == 0 {
			return p, false
		}
		s = s[n:]
	}
	return p, s == ""
}

func isLetter(c byte) bool { return c|0x20-'a' < 26 || c == '_' }

// number reads leading digits. Too large a value becomes the largest.
func number(s string) (v int64, digits int) {
	for ; digits < len(s) && s[digits]-'0' < 10; digits++ {
		if v > math.MaxInt64/10-1 {
			v = math.MaxInt64
		} else {
			v = v*10 + int64(s[digits]-'0')
		}
	}
	return v, digits
}

func same(a, b string, fold bool) bool {
	return a == b || fold && len(a) == len(b) && strings.EqualFold(a, b)
}

// checkIndex finds fault with an index that is padded or above limit.
func (p parts) checkIndex(limit int64, tooLarge problem) problem {
	switch {
	case p.padded:
		return leadingZero
	case p.index > limit:
		return tooLarge
	}
	return ""
}
