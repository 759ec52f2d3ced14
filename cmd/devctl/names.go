package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"devctl/internal/hint"
	"devctl/internal/lines"
	"devctl/internal/notation"
	"devctl/internal/render"
)

// nameOptions is what parse and convert share: names come from arguments or
// standard input, and each gets one answer.
type nameOptions struct {
	*app
	translator notation.Translator
	from       *notation.Notation
	keepGoing  bool
	keepBlanks bool
	records    render.Records
	failures   int
}

// answerFunc appends the encoded answer to one name.
type answerFunc func(b []byte, input string) ([]byte, error)

func (o *nameOptions) addFlags(f flags, resolve string) {
	o.translator = notation.Translator{Look: o.look, Resolve: notation.Auto}
	f.notation(&o.from, "from", "the notation of the names (default: detect)")
	f.vendor(&o.translator.Vendor, "whose cards cuda:N and wgpu names mean")
	modes := func() []string { return words([]notation.Resolve{notation.Auto, notation.Always, notation.Never}) }
	f.add("resolve", "", "mode", resolve, modes, func(s string) error {
		mode, err := oneOf(s, modes())
		o.translator.Resolve = notation.Resolve(mode)
		return err
	}).NoOptDefVal = string(notation.Always)
	f.BoolVarP(&o.keepGoing, "keep-going", "k", false, "go on after a bad name; exit 1 at the end")
	f.BoolVar(&o.noHeader, "no-header", false, "leave out the header of a table or CSV")
}

// prepare checks where names and machine come from.
func (o *nameOptions) prepare(cmd *cobra.Command, args []string) error {
	switch {
	case fromStdin(args) && o.file == "-":
		return usagef("standard input cannot hold both the inventory and the names; give the names as arguments")
	case o.translator.Resolve == notation.Always && (slices.Contains(args, "never") || slices.Contains(args, "always") || slices.Contains(args, "auto")):
		return usagef("the mode of --resolve needs an equals sign, as in --resolve=never")
	case len(args) == 0 && isTerminal(os.Stdin):
		fmt.Fprint(os.Stderr, cmd.UsageString())
		return exit(exitUsage)
	case o.elsewhere(): // so that a wrong path fails whatever the names are
		_, err := o.look(0)
		return err
	}
	return nil
}

func fromStdin(args []string) bool { return len(args) == 0 || len(args) == 1 && args[0] == "-" }

// each answers every name.
func (o *nameOptions) each(args []string, answer answerFunc) error {
	err := o.emit(func(out render.Output) error {
		o.records.Output = out
		defer o.records.Close()
		if fromStdin(args) {
			return o.eachLine(answer)
		}
		for _, arg := range args {
			if text, err := answer(nil, arg); err == nil {
				o.records.Put(text)
			} else if err = o.failed(0, []byte(arg), err); err != nil {
				return err
			}
		}
		return nil
	})
	if o.failures > maxComplaints {
		say(fmt.Sprintf("and %d more bad names", o.failures-maxComplaints))
	}
	if err == nil && o.failures > 0 {
		return exit(exitNoAnswer)
	}
	return err
}

func (o *nameOptions) eachLine(answer answerFunc) error {
	var memo lines.Memo
	var fresh lines.Answer
	number := 0
	return lines.Each(os.Stdin, notation.MaxLength, o.flush, func(line []byte) error {
		number++
		a := memo.Get(line)
		if a == nil {
			a, fresh.Text, fresh.Err = &fresh, fresh.Text[:0], nil
			if input := string(line); len(line) > notation.MaxLength || notation.TrimBlanks(input) != "" {
				a.Text, a.Err = answer(a.Text, input)
			} else if o.keepBlanks && o.records.ByLine() {
				a.Text = append(a.Text, '\n')
			}
			memo.Put(line, fresh)
		}
		if a.Err != nil {
			return o.failed(number, line, a.Err)
		}
		if len(a.Text) > 0 {
			o.records.Put(a.Text)
		}
		return nil
	})
}

// maxComplaints keeps a stream of bad names from flooding the terminal.
const maxComplaints = 20

// failed ends the run, or with --keep-going leaves a gap in the output.
func (o *nameOptions) failed(line int, input []byte, err error) error {
	if o.failures < maxComplaints {
		if line > 0 {
			err = fmt.Errorf("line %d: %w", line, err)
		}
		if !o.keepGoing || errors.As(err, new(exit)) {
			return err
		}
		if err := o.flush(); err != nil {
			return err
		}
		complain(err.Error(), hint.Of(err))
	}
	if o.failures++; o.records.ByLine() {
		o.records.Put(newline)
	} else {
		values := make([]any, len(o.records.Keys))
		values[0] = string(input)
		o.records.Put(o.records.Append(nil, values...))
	}
	return nil
}

var newline = []byte("\n")
