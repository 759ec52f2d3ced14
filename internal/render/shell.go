package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"devctl/internal/device"
	"devctl/internal/stack"
)

// Shell is a dialect for setting variables.
type Shell struct {
	set, equals  string   // before and after a variable's name
	unset        string   // a format for a variable's name
	escapes      []string // pairs for a Replacer, within single quotes
	alwaysQuotes bool
	// Failure makes the shell's eval fail.
	Failure string
}

// Shells has each dialect under its name.
var Shells = map[string]Shell{
	"sh": {set: "export ", equals: "=", unset: "unset %s", escapes: []string{`'`, `'\''`}, Failure: "false"},
	"fish": {
		set: "set -gx ", equals: " ", unset: "set -e %s", escapes: []string{`'`, `\'`, `\`, `\\`}, Failure: "false",
	},
	"powershell": {
		set: "$env:", equals: " = ", unset: "$env:%s = $null",
		alwaysQuotes: true, Failure: "throw 'devctl found no device'",
		escapes: []string{`'`, `''`, "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛"}, // curly quotes count as straight
	},
}

// ShellNames lists the keys of Shells.
func ShellNames() []string { return slices.Sorted(maps.Keys(Shells)) }

// Quote makes a text one word of a command line.
func (s Shell) Quote(word string) string {
	const simple = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789,.:_-/="
	if word != "" && strings.Trim(word, simple) == "" {
		return word
	}
	return s.quote(word)
}

func (s Shell) quote(text string) string {
	return "'" + strings.NewReplacer(s.escapes...).Replace(device.Printable(text)) + "'"
}

// Env writes lines that set or remove the variables.
func (o Output) Env(s Shell, env []stack.Setting) {
	for _, v := range env {
		switch {
		case v.Unset:
			o.print(fmt.Sprintf(s.unset, v.Name), "\n")
		case s.alwaysQuotes:
			o.print(s.set, v.Name, s.equals, s.quote(v.Value), "\n")
		default:
			o.print(s.set, v.Name, s.equals, s.Quote(v.Value), "\n")
		}
	}
}
