package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"devctl/internal/device"
	"devctl/internal/hint"
	"devctl/internal/machine"
	"devctl/internal/render"
)

// misplacedWatchTime refuses -w2, and -w 2, where the 2 would be taken for a GPU.
func misplacedWatchTime(args []string) error {
	for i, arg := range args {
		value, follows := strings.CutPrefix(arg, "-w")
		if i > 0 && (args[i-1] == "-w" || args[i-1] == "--watch") {
			value, follows = arg, true
		}
		if every, err := parseTimeout(value); follows && err == nil {
			return hint.Errorf("write --watch="+every.String()+"; to watch one GPU, name it before --watch",
				"the time of --watch needs an equals sign")
		}
	}
	return nil
}

// watch is one run of list --watch. The libraries stay loaded between its looks.
type watch struct {
	*listOptions
	screen *screen // nil if the listings follow one another instead
}

// runWatch lists the devices again and again, until a signal ends it.
func (o *listOptions) runWatch() error {
	switch {
	case o.src.isSaved():
		return misuse("--watch needs a live machine, since a saved inventory does not change")
	case o.output.isStdout() && !slices.Contains([]render.Format{render.Table, render.JSONL, render.CSV}, o.format):
		const why = " is one document, so --watch needs --out for it; -o jsonl gives a line each time"
		return misuse("-o " + string(o.format) + why)
	}
	// A signal that the caller ignores, as nohup does, stays ignored.
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT}
	ctx, stop := signal.NotifyContext(context.Background(), slices.DeleteFunc(endings, signal.Ignored)...)
	defer stop()

	// A write to a reader that has stopped cannot be interrupted, so the loop gets only a moment to end in.
	ended := make(chan error, 2)
	context.AfterFunc(ctx, func() {
		time.Sleep(time.Second)
		ended <- nil
	})
	go func() { ended <- watch{listOptions: o}.loop(ctx) }()
	return <-ended
}

func (w watch) loop(ctx context.Context) error {
	if w.format == render.Table && w.output.isStdout() && canRedraw(w.src.env) {
		w.screen = openScreen(w.src.env.Out)
		defer w.screen.close()
	}
	w.src.machine.Slow = func(what string) (<-chan struct{}, func()) {
		w.note("waiting for " + what)
		return ctx.Done(), func() {}
	}
	for first := true; ctx.Err() == nil; first = false {
		began := time.Now()
		inv, named, err := w.src.findNamed(w.names, w.vendor, w.need())
		switch {
		case ctx.Err() != nil:
			return nil
		case err != nil && first: // later, a card that has gone may come back
			return err
		case w.screen != nil:
			w.redraw(inv, named, err)
		case err != nil:
			w.src.env.say(err.Error())
		default:
			if err := w.writeNext(inv, named); err != nil {
				return err
			}
		}
		w.pause(ctx, began, sleeperIn(inv))
		w.src.machine.Forget()
	}
	return nil
}

// writeNext writes a listing after the last.
func (w watch) writeNext(inv *device.Inventory, named []*device.Device) error {
	err := w.writeMachine(w.src.env.Out, w.src.env.Err, inv, named)
	switch {
	case !w.output.isStdout():
		return err
	case w.format == render.Table && !w.output.noHeader:
		_, _ = fmt.Fprintln(w.src.env.Out)
	case w.format == render.CSV:
		w.output.noHeader = true // the rows go on under the first
	}
	return err
}

// redraw puts a listing on the screen, or the error that takes its place, under a line that says how old it is.
func (w watch) redraw(inv *device.Inventory, named []*device.Device, err error) {
	heading := []string{time.Now().Format(time.TimeOnly), "every " + w.watch.String(), ""}
	body := func(to Stream) { _, _ = fmt.Fprintln(to, device.Printable(err.Error())) }
	if err == nil {
		heading = slices.Insert(heading, 0, inv.Host)
		body = func(to Stream) { _ = w.writeMachine(to, to, inv, named) }
	}
	w.screen.show(func() {
		w.screen.heading = strings.Join(heading, " · ")
		w.screen.note = "Ctrl-C quits"
		w.screen.body = body
	})
}

// note says why the listing on the screen is not being replaced.
func (w watch) note(text string) {
	if w.screen != nil {
		w.screen.show(func() { w.screen.note = text })
	}
}

// restTime is longer than drivers take to suspend a GPU that is left alone.
const restTime = 30 * time.Second

// pause waits for the next probe. Asking a GPU keeps it awake, so where an idle one
// would otherwise sleep, the drivers are left alone until it does or has had time to.
func (w watch) pause(ctx context.Context, began time.Time, sleeper *device.Device) {
	if sleeper != nil {
		w.src.close()
		w.note("leaving " + sleeper.Name + " alone so that it can sleep")
	}
	sleep(ctx, time.Until(began.Add(w.watch)))
	for sleeper != nil && ctx.Err() == nil && time.Since(began) < restTime && machine.IsAwake(w.src.machine.Root, sleeper.ID) {
		sleep(ctx, min(w.watch, time.Second))
	}
}

// sleeperIn returns an idle GPU that would sleep if it were left alone, or nil.
func sleeperIn(inv *device.Inventory) *device.Device {
	if inv == nil {
		return nil
	}
	return inv.Find(func(d *device.Device) bool {
		mayHaveLoad := d.HasLoad() || d.LoadPending && d.Usage.Percent == nil
		isUnused := !mayHaveLoad && len(d.Usage.Processes) == 0 && d.Claim == nil
		return d.Sleeps && d.State != device.Asleep && isUnused
	})
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
