package main

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/muesli/termenv"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"devctl/internal/hint"
	"devctl/internal/render"
)

// output is where a command's result goes.
type output struct {
	format   render.Format
	out      string
	noHeader bool
	buffer   *bufio.Writer
}

func formatNames() []string {
	return words([]render.Format{render.Table, render.JSON, render.JSONL, render.YAML, render.CSV, render.Prom})
}

func (o *output) setFormat(s string) error {
	name, err := oneOf(s, formatNames())
	o.format = render.Format(name)
	return err
}

// addOut gives a command --out. The commands that have it are also those that have metrics.
func (o *output) addOut(f flags) {
	f.add("out", "", "file", "replace file with the result, atomically", nil, path(&o.out))
}

func (o *output) checkFormat(cmd *cobra.Command) error {
	if o.format == render.Prom && cmd.Flags().Lookup("out") == nil {
		return usagef("only list and check have -o prom")
	}
	return nil
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// styleFor gives width and colour if f is a terminal.
func styleFor(f *os.File) render.Output {
	o := render.Output{Writer: f}
	if width, _, err := term.GetSize(int(f.Fd())); err == nil {
		columns, _ := strconv.Atoi(os.Getenv("COLUMNS"))
		_, err = termenv.EnableVirtualTerminalProcessing(termenv.NewOutput(f))
		o.Width, o.Color = cmp.Or(width, columns), err == nil && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	return o
}

// emit gives write an Output. With --out, the file changes only if write succeeds.
func (o *output) emit(write func(render.Output) error) error {
	if o.out != "" && o.out != "-" {
		var whole bytes.Buffer
		if err := write(render.Output{Writer: &whole, Format: o.format, NoHeader: o.noHeader}); err != nil {
			return err
		}
		return cannotWrite(strconv.Quote(o.out), replaceFile(o.out, whole.Bytes()))
	}
	out := styleFor(os.Stdout)
	o.buffer = bufio.NewWriterSize(os.Stdout, 64<<10)
	out.Writer, out.Format, out.NoHeader = o.buffer, o.format, o.noHeader
	err := write(out)
	return cmp.Or(o.flush(), err)
}

func (o *output) flush() error { return cannotWrite("the output", o.buffer.Flush()) }

func cannotWrite(what string, err error) error {
	if err == nil {
		return nil
	}
	return hint.Errorf("check that the folder exists, can be written to and has room", "cannot write %s: %w", what, cmp.Or(errors.Unwrap(err), err))
}

// replaceFile lets readers see the old content or the new, never a part.
func replaceFile(name string, content []byte) error {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() { // such as /dev/stdout
		return os.WriteFile(name, content, mode)
	} else if err == nil {
		mode = info.Mode().Perm()
		if name, err = filepath.EvalSymlinks(name); err != nil {
			return err
		}
	}
	f, err := os.CreateTemp(filepath.Dir(name), ".devctl-*.tmp")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(f.Name()) }()
	_, err = f.Write(content)
	if err = cmp.Or(err, f.Chmod(mode), f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), name)
}
