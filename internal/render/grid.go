package render

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"devctl/internal/device"
)

// column is one column of a grid.
type column struct {
	title string
	// drop is the turn, from 1, at which a narrow terminal loses the column; 0 keeps it.
	drop     int
	elastic  bool // may be cut short instead
	optional bool // left out if it is empty
	cells    []cell
	width    int
}

type cell struct {
	text string
	tone tone
}

const (
	gap       = 2
	nothing   = "-"
	maxCell   = 200
	roomyName = 24 // an elastic column keeps this much before others are dropped
)

func (c *column) add(text string, t tone) {
	if text = device.Printable(device.Brief(text, maxCell)); text == "" {
		text, t = nothing, faint
	}
	c.cells, c.width = append(c.cells, cell{text, t}), max(c.width, width(text))
}

// fit drops and narrows columns until they fit the terminal.
func (o Output) fit(columns []*column) []*column {
	columns = slices.DeleteFunc(columns, func(c *column) bool {
		return c.optional && !slices.ContainsFunc(c.cells, func(c cell) bool { return c.text != nothing })
	})
	for _, c := range columns {
		if !o.NoHeader {
			c.width = max(c.width, len(c.title))
		}
	}
	if o.Width == 0 {
		return columns
	}
	least := func(c *column) int {
		if c.elastic {
			return min(c.width, roomyName)
		}
		return c.width
	}
	// Columns are admitted in order of importance while there is room.
	room := o.Width + gap
	byImportance := slices.Clone(columns)
	slices.SortStableFunc(byImportance, func(a, b *column) int { return (b.drop+99)%100 - (a.drop+99)%100 })
	for _, c := range byImportance {
		if c.drop == 0 || least(c)+gap <= room {
			room -= least(c) + gap
		} else {
			columns = slices.DeleteFunc(columns, func(o *column) bool { return o == c })
		}
	}
	for _, c := range slices.Backward(columns) {
		if c.elastic {
			given := max(min(c.width, least(c)+room), min(c.width, 6))
			room, c.width = room-(given-least(c)), given
		}
	}
	return columns
}

// grid writes aligned columns without borders, so that awk and grep can read them too.
func (o Output) grid(columns []*column) {
	columns, p := o.fit(columns), o.painter()
	row := func(at func(*column) cell) {
		for i, c := range columns {
			cell := at(c)
			if width(cell.text) > c.width {
				cell.text = ansi.Truncate(cell.text, c.width, "…")
			}
			if o.print(p.paint(cell.tone, cell.text)); i < len(columns)-1 {
				o.print(strings.Repeat(" ", c.width-width(cell.text)+gap))
			}
		}
		o.print("\n")
	}
	if !o.NoHeader {
		row(func(c *column) cell { return cell{c.title, heading} })
	}
	for i := range columns[0].cells {
		row(func(c *column) cell { return c.cells[i] })
	}
}
