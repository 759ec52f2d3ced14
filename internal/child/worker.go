// Package child starts processes that do not outlive devctl: its workers and, on Windows, a job.
package child

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"time"
)

// Worker is another process of this program, out of reach of Ctrl-C. It ends when this one does, however that is.
// Its standard streams lead nowhere: driver libraries print on them, and on Windows
// a library cannot finish loading while another thread waits to read standard input.
type Worker struct {
	Requests *os.File
	Answers  *os.File

	cmd   *exec.Cmd
	ended chan struct{}
}

// WorkerVerb is a worker's first argument. Its task follows, and then the argument for [BecomeWorker].
const WorkerVerb = "__probe"

// Go ends a program that cannot have another thread. Under fewestThreads a worker is likely to take
// one that devctl itself needs, and under ampleThreads it may lack one of its own.
const (
	fewestThreads = 32
	ampleThreads  = 256
)

// MayLackThreads reports whether a worker could have ended because of the limit on processes.
func MayLackThreads() bool { return processLimit() < ampleThreads }

// StartWorker starts a worker with the variables in env, or with this process's own if that is nil.
func StartWorker(task string, env []string) (*Worker, error) {
	if wasStartedAsWorker() {
		return nil, errors.New("a worker does not start other workers")
	}
	if limit := processLimit(); limit < fewestThreads {
		return nil, fmt.Errorf("the limit on processes (ulimit -u) is %d, but must be %d or more", limit, fewestThreads)
	}
	theirRequests, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = theirRequests.Close() }()
	answers, theirAnswers, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, requests.Close())
	}
	defer func() { _ = theirAnswers.Close() }()

	cmd := &exec.Cmd{Path: self(), Args: []string{os.Args[0], WorkerVerb, task}, Env: env}
	if err := startWithPipes(cmd, theirRequests, theirAnswers); err != nil {
		return nil, errors.Join(err, requests.Close(), answers.Close())
	}
	w := &Worker{Requests: requests, Answers: answers, cmd: cmd, ended: make(chan struct{})}
	unfinished.Go(func() {
		_ = cmd.Wait()
		kill(cmd.Process) // a helper that a library forked would hold the pipe open
		close(w.ended)
	})
	return w, nil
}

// wasStartedAsWorker also holds for a program that does not serve as one, such as a test binary. That
// runs from its start again, and if it could start workers of its own, they would multiply without end.
func wasStartedAsWorker() bool { return len(os.Args) > 1 && os.Args[1] == WorkerVerb }

// unfinished counts the workers whose end has not been seen.
var unfinished sync.WaitGroup

// AwaitStopped gives stopped workers a moment to end, so that a program that replaces
// this one does not find children that it never started. No worker may start afterwards.
func AwaitStopped() {
	const moment = 200 * time.Millisecond
	waiting, stop := context.WithTimeout(context.Background(), moment)
	go func() {
		unfinished.Wait()
		stop()
	}()
	<-waiting.Done()
}

// Ending says how a worker ended that has stopped answering, such as "exit status 2".
func (w *Worker) Ending() string {
	const dyingTime = time.Second
	select {
	case <-w.ended:
		return w.cmd.ProcessState.String()
	case <-time.After(dyingTime):
		return "it closed its pipe"
	}
}

// Stop kills the worker and all that it has started. It does not wait, since a driver can make a process unkillable.
func (w *Worker) Stop() {
	select {
	case <-w.ended: // its number may be another process's by now
	default:
		kill(w.cmd.Process)
	}
	_ = w.Requests.Close()
	_ = w.Answers.Close()
}

// pipesFormat is a worker's last argument: the descriptors of its requests and its answers.
const pipesFormat = "%d,%d"

// BecomeWorker prepares this process for calling drivers, and returns its ends of the pipes.
func BecomeWorker(lastArgument string) (requests, answers *os.File, err error) {
	var in, out uintptr
	if _, err := fmt.Sscanf(lastArgument, pipesFormat, &in, &out); err != nil {
		return nil, nil, err
	}
	keepFromChildren(in)
	keepFromChildren(out)
	prepareForDrivers()
	return os.NewFile(in, "requests"), os.NewFile(out, "answers"), nil
}
