package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"devctl/internal/device"
	"devctl/internal/notation"
	"devctl/internal/render"
)

// converter is one run of convert.
type converter struct {
	answers
	to      *notation.Notation
	bare    bool
	targets []*notation.Notation // every notation, without --to

	// listed has the translations of the names in lists, which repeat far more often than whole lists do.
	listed answerCache
	// These are used again for each input.
	parts []string
	text  []byte
}

func newConvert(global *globalOptions) *cobra.Command {
	o := &converter{}
	o.globalOptions, o.keepBlanks = global, true
	cmd := &cobra.Command{
		Use: "convert [NAME...]", SuggestFor: []string{"translate"},
		Short: "Translate device names between notations",
		Long: `Convert each device name to the notation that --to names. Without --to, show the
device's name in every notation.

Give the names as arguments, or one on each line of standard input. Each gives
one line of output, and a list such as cuda:0,cuda:1 converts to a list. A GPU's
number in "devctl list" is a name too.

By default devctl looks at this machine's GPUs when it needs them, so the answer
can differ between machines. With --resolve=never it reads nothing of the
machine, and a script gets the same answer everywhere. cuda:N then means an
NVIDIA GPU, unless you pass --vendor amd.

` + notationsHelp(),
		Example: `  devctl convert cuda:0
  devctl convert --to torch nvml:1
  devctl convert --to nvml --bare cuda:0,cuda:1
  devctl convert --to dlpack --vendor amd cuda:1
  devctl convert --to torch --resolve=never '(10, 0)'
  devctl convert --to wgpu --keep-going < names.txt`,
		ValidArgsFunction: completeNames(global.src),
		RunE: func(cmd *cobra.Command, args []string) error {
			if o.bare && o.to == nil {
				return misuse("--bare needs --to, as in --to nvml --bare")
			}
			return o.run(cmd, args, o.convert)
		},
	}
	f := flagsOf(cmd)
	f.notation(&o.to, "to", "the notation to convert to")
	o.addFlags(f, "--resolve: fail unless the device is present\n--resolve=never: do not read this machine")
	f.BoolVar(&o.bare, "bare", false, "print only the index: 1 instead of cuda:1")
	f.BoolVar(&o.translator.Lossy, "lossy", false, "accept DLPack codes that name a type of memory\ninstead of a device, such as 13 (CUDA managed\nmemory), which becomes cuda")
	return cmd
}

func (c *converter) convert() error {
	if c.to != nil {
		c.records.Keys = []string{"input", "from", "to", "output"}
		return c.write(c.toOne)
	}
	c.records.Keys = append([]string{"input"}, notation.Names()...)
	for _, name := range notation.Names() {
		target, _ := notation.Named(name)
		c.targets = append(c.targets, target)
	}
	return c.write(c.toEvery)
}

// appendTranslation appends a name in another notation, or with --bare only its number.
func (c *converter) appendTranslation(b []byte, n notation.Name, to *notation.Notation) ([]byte, error) {
	out, err := c.translator.Translate(n, to)
	if err != nil || !c.bare {
		return out.AppendTo(b), err
	}
	number, err := out.Bare()
	return append(b, number...), err
}

// convertName appends the translation of one name, which may be part of a list.
func (c *converter) convertName(b []byte, text string) ([]byte, error) {
	n, err := c.translator.ReadOne(text, c.from)
	if err != nil {
		return b, err
	}
	return c.appendTranslation(b, n, c.to)
}

// convertParts appends the translations of an input's names, joined by commas.
func (c *converter) convertParts(b []byte) (_ []byte, err error) {
	if len(c.parts) == 1 {
		return c.convertName(b, c.parts[0])
	}
	for i, text := range c.parts {
		if i > 0 {
			b = append(b, ',')
		}
		if b, err = c.listed.answer(b, []byte(text), c.convertName); err != nil {
			return b, err
		}
	}
	return b, nil
}

func (c *converter) toOne(b []byte, input string) (_ []byte, err error) {
	var first notation.Name
	c.parts, first = c.translator.Split(c.parts, input, c.from)
	c.text, err = c.convertParts(c.text[:0])
	if err != nil {
		return b, notation.BlameList(err, input, c.from)
	}
	if c.format == render.Table {
		return append(append(b, c.text...), '\n'), nil
	}
	if !first.Known() {
		if first, err = c.translator.ReadOne(c.parts[0], c.from); err != nil {
			return b, err
		}
	}
	return c.records.Append(b,
		render.Text(notation.TrimBlanks(input)),
		render.Text(first.Notation.Name),
		render.Text(c.to.Name),
		render.Text(string(c.text)),
	), nil
}

// inNotation returns the translations of the names, joined by commas, or "" unless each has one.
func (c *converter) inNotation(names []notation.Name, to *notation.Notation) string {
	texts := make([]string, len(names))
	for i, n := range names {
		text, err := c.appendTranslation(nil, n, to)
		if err != nil {
			return ""
		}
		texts[i] = string(text)
	}
	return strings.Join(texts, ",")
}

// toEvery gives all translations. A table has a block for an argument, and one line for a line.
func (c *converter) toEvery(b []byte, input string) ([]byte, error) {
	names, err := c.translator.Read(nil, input, c.from)
	if err != nil {
		return b, err
	}
	allAreHere := true
	for _, n := range names {
		isHere, err := c.isGPUHere(n)
		if err != nil {
			return b, err
		}
		allAreHere = allAreHere && isHere
	}
	if mode := c.translator.Resolve; allAreHere { // so that every translation is a name of that same device
		c.translator.Resolve = notation.Always
		defer func() { c.translator.Resolve = mode }()
	}
	input = notation.TrimBlanks(input)
	keys, values := c.records.Keys[1:], make([]render.Value, len(c.targets))
	for i, to := range c.targets {
		// Vulkan and OpenCL are slow to start, and have numbers only for a GPU that is here.
		isSlow := to.Need().Vulkan || to.Need().OpenCL
		if allAreHere || !isSlow || to == names[0].Notation {
			values[i] = render.Text(c.inNotation(names, to))
		}
	}
	switch {
	case c.format != render.Table:
		return c.records.Append(b, slices.Insert(values, 0, render.Text(input))...), nil
	case c.fromStdin():
		return fmt.Appendln(b, strings.TrimSpace(render.Pairs("%s=%s ", keys, values))), nil
	case len(c.names) > 1:
		return append(b, device.Printable(input)+"\n"+render.Pairs("  %-14s %s\n", keys, values)...), nil
	}
	return append(b, render.Pairs("%-14s %s\n", keys, values)...), nil
}

// isGPUHere reports whether n is one of the machine's GPUs. If so, all its names are asked for at once.
func (c *converter) isGPUHere(n notation.Name) (bool, error) {
	if c.translator.Resolve == notation.Never {
		return false, nil
	}
	d, err := c.translator.Find(n, device.Need{})
	isHere := d != nil && d.Kind.IsGPU()
	if isHere {
		var need device.Need
		for _, to := range c.targets {
			need = need.With(to.Need())
		}
		_, _ = c.src.inventory(need) // a failure costs only the names that depend on it
	}
	switch {
	case c.src.interrupted:
		return false, exit(exitInterrupted)
	case c.translator.Resolve == notation.Always:
		return isHere, err
	}
	return isHere, nil
}
