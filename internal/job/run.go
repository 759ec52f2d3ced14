package job

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"strings"

	"devctl/internal/stack"
)

// FindProgram looks a command line's program up in PATH, as env does. An error is a StartError.
func FindProgram(args []string) (*exec.Cmd, error) {
	path, err := exec.LookPath(args[0])
	if err != nil && !errors.Is(err, exec.ErrDot) { // PATH may name a directory such as .venv/bin
		return nil, &StartError{args[0], err}
	}
	return &exec.Cmd{Path: path, Args: args}, nil
}

// Run runs the program under the claim, with the settings applied to its variables. On Unix it
// replaces devctl, so Run returns only if it fails. Otherwise it returns the program's exit status.
func (claim *Claim) Run(program *exec.Cmd, settings []stack.Setting) (status int, err error) {
	if claim.file != nil {
		settings = append(settings, stack.Setting{Name: claimVariable, Value: strings.Join(claim.names(), " ")})
	}
	if claim.claims.dir != defaultDirectory() { // a relative path would name another directory once the job changes its own
		settings = append(settings, stack.Setting{Name: directoryVariable, Value: string(claim.claims.dir)})
	}
	program.Env = stack.Apply(program.Env, settings)
	if status, err = claim.run(program); err != nil {
		return 0, &StartError{program.Args[0], err}
	}
	return status, nil
}

// StartError says that a job's program cannot be started.
type StartError struct {
	program string
	err     error
}

func (e *StartError) Error() string {
	return fmt.Sprintf("cannot run %q: %v", e.program, cmp.Or(errors.Unwrap(e.err), e.err))
}

// Hint says what to try.
func (e *StartError) Hint() string {
	if strings.Contains(e.program, "=") {
		return "to set a variable, put it before devctl, or use env: devctl best -- env NAME=VALUE COMMAND"
	}
	return "check its name, its mode and PATH"
}

// Status is the exit status that env and the shells give.
func (e *StartError) Status() int {
	const cannotExecute, notFound = 126, 127
	if errors.Is(e.err, exec.ErrNotFound) || errors.Is(e.err, fs.ErrNotExist) {
		return notFound
	}
	return cannotExecute
}
