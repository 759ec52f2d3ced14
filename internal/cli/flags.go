package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"devctl/internal/device"
	"devctl/internal/hint"
	"devctl/internal/notation"
	"devctl/internal/render"
)

// flags declares a command's options.
type flags struct {
	cmd *cobra.Command
	*pflag.FlagSet
}

func flagsOf(cmd *cobra.Command) flags {
	cmd.Flags().SortFlags = false
	return flags{cmd, cmd.Flags()}
}

// option is a flag whose value is checked as it is read.
type option struct {
	name, short string
	value       string // what the help calls the value
	usage       string
	implied     string          // the value of the bare flag, if it may stand alone
	choices     func() []string // what Tab offers; may be nil
	set         setter
}

// setter takes one value of an option.
type setter func(string) error

func (o *option) String() string         { return "" }
func (o *option) Type() string           { return o.value }
func (o *option) Set(value string) error { return o.set(value) }

func (f flags) add(o option) {
	f.VarPF(&o, o.name, o.short, o.usage).NoOptDefVal = o.implied
	if o.choices != nil {
		_ = f.cmd.RegisterFlagCompletionFunc(o.name, o.complete)
	}
}

// complete offers the choices for the last word of a list.
func (o *option) complete(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	earlier := typed[:strings.LastIndexByte(typed, ',')+1]
	var offers []string
	for _, word := range o.choices() {
		offers = append(offers, earlier+word)
	}
	return offers, cobra.ShellCompDirectiveNoFileComp
}

// format adds -o, which takes the formats of every command and those that are the command's own.
func (f flags) format(format *render.Format, own ...render.Format) {
	formats := slices.Concat(render.Formats, own)
	f.add(option{
		name: "output", short: "o", value: "format", usage: "one of " + strings.Join(words(formats), ", "),
		choices: wordsOf(formats), set: into(format, oneOf(formats)),
	})
}

func (f flags) vendor(v *device.Vendor, usage string) {
	choices := func() []string { return words(device.Vendors()) }
	f.add(option{name: "vendor", value: "vendor", usage: usage, choices: choices, set: once(into(v, parseVendor))})
}

func (f flags) kinds(kinds *[]device.Kind) {
	f.add(option{
		name: "kind", value: "kinds", usage: "only these kinds: discrete, integrated, cpu, …",
		choices: wordsOf(device.Kinds), set: eachWord(appendNew(kinds, oneOf(device.Kinds))),
	})
}

func (f flags) notation(n **notation.Notation, name, usage string) {
	set := once(into(n, notation.Named))
	f.add(option{name: name, value: "notation", usage: usage, choices: notation.Names, set: set})
}

// into keeps the last value. Alone, it is for settings that a later flag may override, such as a format.
func into[T any](v *T, parse func(string) (T, error)) setter {
	return func(s string) error {
		parsed, err := parse(s)
		if err == nil {
			*v = parsed
		}
		return err
	}
}

// once refuses a second value, where dropping the first would leave out something that the user asked for.
func once(set setter) setter {
	first, given := "", false
	return func(s string) error {
		if given && s != first {
			return hint.Errorf("give this option once", "it is already %.40q", first)
		}
		first, given = s, true
		return set(s)
	}
}

// appendNew keeps every value, each once.
func appendNew[T comparable](all *[]T, parse func(string) (T, error)) setter {
	return func(s string) error {
		v, err := parse(s)
		if err == nil && !slices.Contains(*all, v) {
			*all = append(*all, v)
		}
		return err
	}
}

// eachWord takes a list with commas.
func eachWord(set setter) setter {
	return func(list string) error {
		for word := range strings.SplitSeq(list, ",") {
			if err := set(word); err != nil {
				return err
			}
		}
		return nil
	}
}

func words[T ~string](values []T) (all []string) {
	for _, v := range values {
		all = append(all, string(v))
	}
	return all
}

func wordsOf[T ~string](values []T) func() []string { return func() []string { return words(values) } }

// oneOf returns a parser that takes only the choices.
func oneOf[T ~string](choices []T) func(string) (T, error) {
	return func(s string) (T, error) {
		word := T(strings.ToLower(strings.TrimSpace(s)))
		if !slices.Contains(choices, word) {
			return "", hint.Errorf("choose from "+strings.Join(words(choices), ", "), "%.40q is not known", word)
		}
		return word, nil
	}
}
