// Package cli has devctl's commands. Each is a file with an options struct,
// which the command line fills, and a run function. The process's streams,
// arguments and variables arrive as an Env, so that tests need no process.
package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"devctl/internal/device"
	"devctl/internal/hint"
	"devctl/internal/job"
	"devctl/internal/pick"
	"devctl/internal/render"
)

// Env is what a command knows of its process.
type Env struct {
	Version      string   // empty unless this is a release build
	Args         []string // without the program's name
	Variables    func() []string
	LookupEnv    func(name string) (string, bool)
	In           io.Reader
	InIsTerminal bool
	Out, Err     Stream
}

// Stream is standard output or standard error.
type Stream struct {
	io.Writer
	IsTerminal bool
	Width      int // 0 for no limit
	Color      bool
}

func (s Stream) output() render.Output {
	return render.Output{Writer: s.Writer, Width: s.Width, Color: s.Color}
}

// Exit statuses. check has its own, by the Nagios convention.
const (
	exitNoAnswer    = 1
	exitUsage       = 2
	exitCannotTell  = 3
	exitInterrupted = 130
)

// exit ends the program with a status, after any message has been given.
type exit int

func (e exit) Error() string { return fmt.Sprint("exit status ", int(e)) }

// usageError is a command line that cannot be meant.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func misuse(message string) error { return usageError{errors.New(message)} }

// Run runs the command that env.Args name, and returns the exit status.
func Run(env Env) int {
	global := &globalOptions{format: render.Table, src: newSource(env)}
	defer global.src.close()
	root := newRoot(global)
	understood := false
	root.PersistentPreRunE = func(*cobra.Command, []string) error {
		understood = true
		return global.src.checkOptions()
	}
	ran, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	if !understood {
		if ran.Flag("watch") != nil {
			err = cmp.Or(misplacedWatchTime(env.Args), err)
		}
		err = usageError{err}
	}
	if ran.Name() == "best" {
		global.failShell()
	}
	return env.fail(ran, err)
}

// fail tells the user of a command's error, and returns the exit status.
func (env Env) fail(c *cobra.Command, err error) int {
	if status, ok := errors.AsType[exit](err); ok {
		return int(status)
	}
	status, next := exitNoAnswer, hint.Steps(err)
	if errors.As(err, new(usageError)) {
		status = exitUsage
		if len(next) == 0 {
			next = []string{fmt.Sprintf("see %q", c.CommandPath()+" --help")}
		}
	}
	if start, ok := errors.AsType[*job.StartError](err); ok {
		status = start.Status()
	}
	env.complain(err, next)
	if c.Name() == "check" { // whose 1 and 2 are verdicts
		return exitCannotTell
	}
	return status
}

// complain says what went wrong, and what to try next.
func (env Env) complain(err error, next []string) {
	var taken []string
	if refusal, ok := errors.AsType[*pick.Refusal](err); ok {
		taken = refusal.Taken
	}
	env.sayWithDetails(err.Error(), taken)
	env.tell(func(out render.Output) {
		for _, step := range next {
			out.Hint(step)
		}
	})
}

// say writes a message to standard error. Outside a terminal it is one line.
func (env Env) say(message string) { env.sayWithDetails(message, nil) }

// sayWithDetails also writes an indented line for each detail, such as who is on each GPU.
func (env Env) sayWithDetails(message string, details []string) {
	const longest = 2000
	env.tell(func(out render.Output) {
		out.Message("devctl: ", device.Brief(message, longest))
		for _, line := range details {
			out.Message("  ", line)
		}
	})
}

// tell writes to standard error in one piece, so that the lines of jobs that share a log do not mix.
func (env Env) tell(write func(render.Output)) {
	var text bytes.Buffer
	out := env.Err.output()
	out.Writer = &text
	write(out)
	_, _ = text.WriteTo(env.Err)
}
