package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"devctl/internal/device"
	"devctl/internal/notation"
)

// nameOptions are the options that parse and convert share, and the means to read their names.
type nameOptions struct {
	*globalOptions
	output    outputOptions
	names     []string // the arguments
	from      *notation.Notation
	keepGoing bool

	translator notation.Translator // with the options that are its own
}

var resolveModes = []notation.Resolve{notation.Auto, notation.Always, notation.Never}

func (o *nameOptions) addFlags(f flags, resolveUsage string) {
	o.translator.Resolve = notation.Auto
	f.notation(&o.from, "from", "read names in this notation (default: detect it)")
	f.vendor(&o.translator.Vendor, "the vendor that cuda:N and wgpu names refer to")
	f.add(option{
		name: "resolve", value: "mode", usage: resolveUsage, implied: string(notation.Always),
		choices: wordsOf(resolveModes), set: into(&o.translator.Resolve, oneOf(resolveModes)),
	})
	f.BoolVarP(&o.keepGoing, "keep-going", "k", false, "continue after a bad name, and exit 1 at the end")
	o.output.addNoHeader(f, "a table or CSV")
}

// run takes the arguments and calls answer. With none, and nothing piped in, it shows how the command is used.
func (o *nameOptions) run(cmd *cobra.Command, args []string, answer func() error) error {
	o.names = args
	isMode := func(arg string) bool { return slices.Contains(resolveModes, notation.Resolve(arg)) }
	switch {
	case o.fromStdin() && o.src.takesStdin():
		return misuse("standard input cannot hold both the inventory and the names; give the names as arguments")
	case o.translator.Resolve == notation.Always && slices.ContainsFunc(args, isMode):
		return misuse("the mode of --resolve needs an equals sign, as in --resolve=never")
	case len(args) == 0 && o.src.env.InIsTerminal:
		_, _ = fmt.Fprint(o.src.env.Err, cmd.UsageString())
		return exit(exitUsage)
	}
	// A root or an inventory is read at once, so that a wrong path fails whatever the names are.
	if o.src.isElsewhere() && o.translator.Resolve != notation.Never {
		if _, err := o.src.inventory(device.Need{}); err != nil {
			return err
		}
	}
	o.translator.Inventory, o.translator.Note = o.src.inventory, o.src.env.say
	return answer()
}

func (o *nameOptions) fromStdin() bool {
	return len(o.names) == 0 || slices.Equal(o.names, []string{"-"})
}

// notationsHelp lists every notation, for a command's help.
func notationsHelp() string {
	var help strings.Builder
	help.WriteString("The notations are:\n")
	for _, name := range notation.Names() {
		n, _ := notation.Named(name)
		fmt.Fprintf(&help, "\n  %-14s %-20s %s", n.Name, n.Example, n.About)
	}
	return help.String()
}
