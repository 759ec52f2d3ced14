// Package worker runs one library probe in a child process, since Go can
// neither cancel a call into C nor recover from a fault there.
package worker

import (
	"bufio"
	"context"
	"fmt"
	"time"

	"devctl/internal/child"
	"devctl/internal/device"
	"devctl/internal/probe/source"
)

// Worker asks one runtime, one request at a time. Its process starts at the
// first request, and is kept for the next as long as the library works.
type Worker struct {
	Runtime device.Runtime
	Env     []string // the process's variables; nil for devctl's own
	// StragglerTime replaces the timeout, if it is shorter and not 0, once one device has answered in full.
	StragglerTime time.Duration

	process *child.Worker
	lines   *bufio.Scanner
}

// Ask returns what the library says. If it is silent for timeout, or outlasts
// ctx, its process is killed; what it had said by then is kept.
func (w *Worker) Ask(ctx context.Context, detail device.Detail, timeout time.Duration) source.Report {
	a := w.exchange(ctx, request{detail, everySlot}, timeout)
	if a.end.Fault == device.FaultCrashed && len(a.unfinished()) > 0 {
		a = w.askSeparately(ctx, detail, timeout, a)
	}
	a.end.Name = w.Runtime
	return a.report()
}

// Close kills the process, if there is one, and does not wait for it.
func (w *Worker) Close() {
	if w.process != nil {
		w.process.Stop()
		w.process, w.lines = nil, nil
	}
}

// exchange sends one request, to a new process if need be, and reads the answer.
func (w *Worker) exchange(ctx context.Context, r request, timeout time.Duration) answer {
	isReused := w.process != nil
	if !isReused {
		process, err := child.StartWorker(string(w.Runtime), w.Env)
		if err != nil {
			return answer{end: notStarted(err.Error())}
		}
		w.process, w.lines = process, newScanner(process.Answers)
	}
	_, _ = fmt.Fprintln(w.process.Requests, int(r.detail), r.slot) // a failure shows as a missing answer

	a, waited, timedOut := w.read(ctx, timeout)
	if a.end.Status == "" {
		diedWhileIdle := isReused && !a.acknowledged && !timedOut
		if diedWhileIdle {
			w.Close()
			return w.exchange(ctx, r, timeout)
		}
		switch {
		case ctx.Err() != nil:
			a.end = hung("had not answered when the wait was interrupted")
		case timedOut:
			a.end = hung("did not answer within " + waited.String())
		case !a.acknowledged: // as when a limit on processes leaves it no threads
			a.end = notStarted("it ended at once (" + w.process.Ending() + ")")
		case child.MayLackThreads(): // Go ends for lack of a thread just as it does when a library crashes
			return w.abandon("it ended under a low limit on processes (" + w.process.Ending() + ")")
		default:
			a.end = source.Failed(device.FaultCrashed, "ended its process before it had answered (%s)", w.process.Ending())
		}
	}
	a.blameUnfinished()
	if timedOut || a.end.Status != device.OK {
		w.Close()
	}
	return a
}

// abandon ends an exchange that says nothing about the library or its devices.
func (w *Worker) abandon(why string) answer {
	w.Close()
	return answer{end: notStarted(why)}
}

// read stops the process, which ends the reading, when the worker falls silent or ctx ends.
func (w *Worker) read(ctx context.Context, timeout time.Duration) (a answer, waited time.Duration, timedOut bool) {
	process := w.process
	reading, stop := context.WithCancel(ctx)
	defer stop()
	silence := time.AfterFunc(timeout, stop)
	defer silence.Stop()
	keepProcess := context.AfterFunc(reading, process.Stop)
	a = readAnswer(w.lines, func(isDone bool) {
		if isDone && w.StragglerTime > 0 {
			timeout = min(timeout, w.StragglerTime)
		}
		silence.Reset(timeout)
	})
	return a, timeout, !keepProcess()
}

func hung(detail string) device.Probe {
	return device.Probe{Status: device.Timeout, Fault: device.FaultHung, Detail: detail}
}

// notStarted is the end of a probe that says nothing about its library or the devices.
func notStarted(why string) device.Probe {
	return device.Probe{Status: device.Skipped, Fault: device.FaultUnseen, Detail: "cannot start a worker: " + why}
}
