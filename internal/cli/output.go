package cli

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"strconv"

	"devctl/internal/hint"
	"devctl/internal/render"
)

// outputOptions say where a command's result goes, and whether it has a header.
type outputOptions struct {
	file     string // "" or "-" for standard output
	noHeader bool
}

func (o outputOptions) isStdout() bool { return o.file == "" || o.file == "-" }

func (o *outputOptions) addNoHeader(f flags, of string) {
	f.BoolVar(&o.noHeader, "no-header", false, "leave out the header of "+of)
}

func (o *outputOptions) addOut(f flags) {
	f.add(option{
		name: "out", value: "file", usage: "write to this file, replacing it in one step",
		set: once(into(&o.file, parsePath)),
	})
}

// destination is a buffered render.Output.
type destination struct {
	render.Output
	buffer *bufio.Writer
	name   string // for messages
}

func (d destination) flush() error { return cannotWrite(d.name, d.buffer.Flush()) }

// emit lets write write the result. With --out, the file changes only if write succeeds.
func (o outputOptions) emit(to Stream, format render.Format, write func(destination) error) error {
	name, file := "the output", &replacement{name: o.file}
	defer file.discard()
	if !o.isStdout() {
		name, to = strconv.Quote(o.file), Stream{Writer: file}
	}
	out := destination{to.output(), bufio.NewWriterSize(to.Writer, 64<<10), name}
	out.Writer = out.buffer
	out.Format = format
	out.NoHeader = o.noHeader
	err := write(out)
	err = cmp.Or(out.flush(), err) // what was written before a failure is shown too
	if err != nil || o.isStdout() {
		return err
	}
	return cannotWrite(name, file.commit())
}

func (d destination) println(line string) { _, _ = io.WriteString(d.Writer, line+"\n") }

func cannotWrite(what string, err error) error {
	if err == nil {
		return nil
	}
	return hint.Errorf("check that the directory exists, can be written to and has room",
		"cannot write %s: %w", what, cmp.Or(errors.Unwrap(err), err))
}
