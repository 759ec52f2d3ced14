package render

import (
	"bufio"
	"slices"
	"strings"

	"devctl/internal/device"
)

// grid is aligned columns without borders, so that awk and grep can read them too.
type grid struct {
	columns []*column
	// narrowing is what is given up, in this order, until the grid fits the terminal.
	narrowing []narrowingStep
	rows      spool // a line for each row; in it, each cell's tone and text, and a tab
}

// narrowingStep drops some columns, or shortens some. It calls them by their names.
type narrowingStep struct {
	drop, shorten []string
}

// column is one column of a grid.
type column struct {
	name     string
	title    string
	figure   bool      // aligned to the right
	optional bool      // left out if it is empty
	shorten  shortener // nil if its cells must stay whole
	shortest int       // the width to which it may be shortened
	// keepsWidth is set if a longer cell is shortened, so that it moves no other column.
	keepsWidth bool

	width  int // of its widest cell
	shown  int // how wide it is written; 0 if it is left out
	filled bool
}

type cell struct {
	text string
	tone tone
}

const (
	gap     = 2
	nothing = "-"
	maxCell = 200
	// The least that tells one model from another, and one user or program from another.
	shortestModel = 12
	shortestText  = 9
)

// add adds a row, which has a cell for each column.
func (g *grid) add(cells ...cell) {
	line := make([]byte, 0, maxCell)
	for i, c := range cells {
		column := g.columns[i]
		c.text = cellText(c.text)
		if c.text == "" {
			c = cell{when(column.title != "", nothing), faint}
		} else {
			column.filled = true
		}
		if !column.keepsWidth {
			column.width = max(column.width, width(c.text))
		}
		line = append(append(append(line, '0'+byte(c.tone)), c.text...), '\t')
	}
	g.rows.add(append(line, '\n'))
}

func cellText(text string) string { return device.Printable(device.Brief(text, maxCell)) }

// writeGrid writes the grid and frees its rows.
func (o Output) writeGrid(g *grid) error {
	defer g.rows.close()
	return o.writeColumns(g, o.measure(g.columns))
}

// measure makes room for the titles, and returns the columns that have something to show.
func (o Output) measure(columns []*column) (shown []*column) {
	for _, c := range columns {
		c.title = cellText(c.title) // topo's come from the inventory
		c.width = max(c.width, width(when(!o.NoHeader, c.title)))
		if c.filled || !c.optional {
			shown = append(shown, c)
		}
	}
	return shown
}

// writeColumns writes some of a grid's columns, or as many of them as fit.
func (o Output) writeColumns(g *grid, columns []*column) error {
	rows, err := g.rows.reader()
	if err != nil {
		return err
	}
	var cells []cell
	for _, c := range g.columns {
		c.shown, cells = 0, append(cells, cell{c.title, heading})
	}
	fit(columns, g.narrowing, o.Width)
	p := o.painter()
	if !o.NoHeader {
		_, _ = o.Write(rowText(p, g.columns, cells))
	}
	lines := bufio.NewScanner(rows)
	for lines.Scan() {
		cells = cells[:0]
		for text := range strings.SplitSeq(strings.TrimSuffix(lines.Text(), "\t"), "\t") {
			cells = append(cells, cell{text[1:], tone(text[0] - '0')})
		}
		_, _ = o.Write(rowText(p, g.columns, cells))
	}
	return cannotSpool(lines.Err())
}

func rowText(p painter, columns []*column, cells []cell) []byte {
	b := make([]byte, 0, maxCell)
	blanks := 0 // written only if something follows
	for i, column := range columns {
		c := cells[i]
		if column.shown == 0 {
			continue
		}
		if width(c.text) > column.shown {
			c.text = column.shorten(c.text, column.shown)
		}
		padding := column.shown - width(c.text)
		if column.figure {
			blanks, padding = blanks+padding, 0
		}
		b = append(appendBlanks(b, blanks), p.paint(c.tone, c.text)...)
		blanks = padding + gap
	}
	return append(b, '\n')
}

func appendBlanks(b []byte, n int) []byte { return append(b, strings.Repeat(" ", n)...) }

// fit sets the width of each column, by taking the steps until all fit the terminal. A terminal of 0 is no limit.
func fit(columns []*column, steps []narrowingStep, terminal int) {
	for _, c := range columns {
		c.shown = c.width
	}
	if terminal == 0 {
		return
	}
	for _, step := range steps {
		if totalWidth(columns) <= terminal {
			break
		}
		for _, c := range columns {
			if slices.Contains(step.drop, c.name) {
				c.shown = 0
			}
			if slices.Contains(step.shorten, c.name) && c.shorten != nil {
				c.shown = min(c.shown, c.shortest)
			}
		}
	}
	widen(columns, terminal-totalWidth(columns))
}

func totalWidth(columns []*column) int {
	total := -gap // the last column has none after it
	for _, c := range columns {
		if c.shown > 0 {
			total += c.shown + gap
		}
	}
	return total
}

// widen gives the spare room back to the shortened columns, a cell at a time to each, so that short texts are whole first.
func widen(columns []*column, spare int) {
	for before := 0; spare > 0 && spare != before; {
		before = spare
		for _, c := range columns {
			if 0 < c.shown && c.shown < c.width && spare > 0 {
				c.shown++
				spare--
			}
		}
	}
}
