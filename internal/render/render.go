// Package render writes results for people and for programs. Text that came
// from outside stays text in every format.
package render

import (
	"io"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"devctl/internal/device"
)

// Format is an output format.
type Format string

// The formats.
const (
	Table Format = "table"
	JSON  Format = "json"
	JSONL Format = "jsonl"
	YAML  Format = "yaml"
	CSV   Format = "csv"
	Prom  Format = "prom"
)

// Output is where and how to write. Write errors are left to the Writer to
// remember, as a bufio.Writer does.
type Output struct {
	io.Writer
	Format   Format
	Width    int // of the terminal; 0 for no limit
	Color    bool
	NoHeader bool
}

func (o Output) print(parts ...string) {
	for _, s := range parts {
		_, _ = io.WriteString(o, s)
	}
}

// tone is what a piece of text means, and so how it is coloured.
type tone int

const (
	plain tone = iota
	heading
	faint
	good
	caution
	bad
	name
)

// painter colours text with the terminal's own sixteen colours, which suit any background.
type painter map[tone]lipgloss.Style

func (o Output) painter() painter {
	if !o.Color {
		return nil
	}
	r := lipgloss.NewRenderer(io.Discard) // so that nothing can query the terminal
	r.SetColorProfile(termenv.ANSI)
	colour := func(n string) lipgloss.Style { return r.NewStyle().Foreground(lipgloss.Color(n)) }
	return painter{
		heading: r.NewStyle().Bold(true), faint: r.NewStyle().Faint(true),
		good: colour("2"), caution: colour("3"), bad: colour("1").Bold(true), name: colour("6"),
	}
}

func (p painter) paint(t tone, s string) string {
	if style, ok := p[t]; ok {
		return style.Render(s)
	}
	return s
}

var (
	stateTones    = map[device.State]tone{device.Ready: good, device.Asleep: faint, device.Hidden: caution, device.Unknown: caution, device.Unusable: bad}
	severityTones = map[device.Severity]tone{device.Info: faint, device.Warning: caution, device.Error: bad, "ok": good}
)

// width is the number of terminal cells that s takes.
func width(s string) int {
	for i := range len(s) {
		if s[i] >= 0x80 {
			return lipgloss.Width(s)
		}
	}
	return len(s)
}

// paragraph writes text after a lead, wrapped between words to the terminal's width.
func (o Output) paragraph(p painter, t tone, lead, text string) {
	o.print(p.paint(t, lead))
	indent := width(lead)
	at := indent
	for i, word := range strings.Split(device.Printable(text), " ") {
		switch {
		case i == 0:
		case o.Width > 0 && at+1+width(word) > o.Width:
			o.print("\n", strings.Repeat(" ", indent))
			at = indent
		default:
			o.print(" ")
			at++
		}
		o.print(word)
		at += width(word)
	}
	o.print("\n")
}
