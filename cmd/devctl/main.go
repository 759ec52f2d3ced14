// Command devctl lists a machine's GPUs under all their names, converts those
// names, picks the best device and says why one cannot be used.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"devctl/internal/device"
	"devctl/internal/hint"
	"devctl/internal/probe"
)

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

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func main() {
	if probe.Serve(os.Args[1:]) {
		return
	}
	a := &app{}
	if cmd, err := newRoot(a).ExecuteC(); err != nil {
		os.Exit(a.fail(cmd, err))
	}
}

// fail tells the user of an error, and returns the exit status.
func (a *app) fail(cmd *cobra.Command, err error) int {
	var status exit
	if !errors.As(err, &status) {
		status = exitNoAnswer
		next := hint.Of(err)
		if !a.started || errors.As(err, new(usageError)) {
			if status = exitUsage; next == "" {
				next = fmt.Sprintf("see %q", cmd.CommandPath()+" --help")
			}
		}
		if cmd.Name() == "check" {
			status = exitCannotTell
		}
		complain(err.Error(), next)
	}
	if a.onFailure != nil && cmd.Name() == "best" {
		a.onFailure()
	}
	return int(status)
}

func complain(message, next string) {
	say(message)
	if next != "" {
		fmt.Fprintln(os.Stderr, "hint:", device.Printable(next))
	}
}

func say(message string) {
	fmt.Fprintln(os.Stderr, "devctl:", device.Printable(device.Brief(message, 2000)))
}
