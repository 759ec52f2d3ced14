package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"devctl/internal/device"
	"devctl/internal/notation"
	"devctl/internal/render"
)

// parser is one run of parse.
type parser struct {
	answers
	strict bool
	is     string
}

func newParse(global *globalOptions) *cobra.Command {
	o := &parser{}
	o.globalOptions = global
	cmd := &cobra.Command{
		Use:   "parse [NAME...]",
		Short: "Say what a device name means",
		Long: `Say what each device name means: its notation, its type, its index, its usual
spelling, and its DLPack type code if it has one. parse does not read the
machine unless you add --resolve.

Give the names as arguments, or one on each line of standard input. A list such
as cuda:0,cuda:1 gives one row for each name.

` + notationsHelp(),
		Example: `  devctl parse cuda:1 '(10, 0)' 'DiscreteGpu(0)'
  devctl parse --from torch --strict "$DEVICE"
  devctl parse --is cuda --resolve "$DEVICE" && echo "a GPU that is here"`,
		ValidArgsFunction: completeNames(global.src),
		RunE: func(cmd *cobra.Command, args []string) error {
			if o.strict && o.from != nil && o.from != notation.Torch {
				return misuse("--strict applies only to --from torch")
			}
			return o.run(cmd, args, o.parse)
		},
	}
	f := flagsOf(cmd)
	o.addFlags(f, "fail unless this machine has the device")
	f.BoolVar(&o.strict, "strict", false, "accept only strings that torch.device accepts")
	parseType := func(s string) (string, error) { return oneOf(notation.Types())(s) }
	f.add(option{
		name: "is", value: "type", usage: "print nothing, and exit 0 only if every name\nhas this type: gpu, cpu, cuda, …",
		choices: notation.Types, set: once(into(&o.is, parseType)),
	})
	return cmd
}

func (p *parser) parse() error {
	p.records.Keys = []string{"input", "notation", "type", "index", "canonical"}
	if p.translator.Resolve == notation.Always {
		p.records.Keys = append(p.records.Keys, "device")
	} else {
		p.translator.Resolve = notation.Never
	}
	p.records.Keys = append(p.records.Keys, "code") // last, so that no earlier column of CSV moves
	if p.is != "" {
		return p.testType()
	}
	p.records.Widths = []int{p.inputWidth(), 8, 10, 5, 16, 32}
	return p.write(p.describe)
}

// inputWidth is the width of a table's first column.
func (p *parser) inputWidth() int {
	const usual, widest = 16, 48
	if p.fromStdin() {
		return usual
	}
	width := len("input")
	for _, name := range p.names {
		width = max(width, len(name))
	}
	return min(width, widest)
}

// describe gives a record to each name in the input.
func (p *parser) describe(b []byte, input string) ([]byte, error) {
	for i, text := range p.split(input) {
		n, d, err := p.read(text)
		if err != nil && !p.strict {
			err = notation.BlameList(err, input, p.from)
		}
		if err != nil {
			return b, err
		}
		if i > 0 && p.format == render.JSON {
			b = append(b, ",\n  "...)
		}
		var index render.Value
		if n.Index != notation.NoIndex {
			index = render.Number(strconv.FormatInt(n.Index, 10))
		}
		values := append(make([]render.Value, 0, 7),
			render.Text(notation.TrimBlanks(text)),
			render.Text(n.Notation.Name),
			render.Text(n.Type()),
			index,
			render.Text(n.String()),
		)
		if d != nil {
			values = append(values, render.Device(d))
		}
		if code := p.translator.Code(n, d); code != 0 {
			values = append(values, render.Number(strconv.Itoa(code)))
		}
		b = p.records.Append(b, values...)
	}
	return b, nil
}

func (p *parser) split(input string) []string {
	if p.strict {
		return []string{input}
	}
	texts, _ := p.translator.Split(nil, input, p.from)
	return texts
}

// read reads a name, and with --resolve finds its device.
func (p *parser) read(text string) (n notation.Name, d *device.Device, err error) {
	if p.strict {
		n, err = notation.ParseStrict(text)
	} else {
		n, err = p.translator.ReadOne(text, p.from)
	}
	if err == nil && p.translator.Resolve == notation.Always {
		d, err = p.translator.Find(n, device.NeedRow)
	}
	return n, d, err
}

// testType is --is, which prints nothing. No names at all are not of any type.
func (p *parser) testType() error {
	p.keepGoing = false
	p.format = render.Table
	p.translator.Note = nil
	sawName := false
	err := p.write(func(b []byte, input string) ([]byte, error) {
		sawName = true
		for _, text := range p.split(input) {
			if n, d, err := p.read(text); err != nil || !p.hasType(n, d) {
				return b, exit(exitNoAnswer)
			}
		}
		return b, nil
	})
	if err != nil || !sawName {
		return exit(exitNoAnswer)
	}
	return nil
}

// hasType lets a device that was looked up say whether it is a GPU, since an address or vulkan:1 can be either.
func (p *parser) hasType(n notation.Name, d *device.Device) bool {
	if p.is == notation.GPUType && d != nil {
		return d.IsGPU()
	}
	return n.Is(p.is)
}
