package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"devctl/internal/device"
	"devctl/internal/fleet"
	"devctl/internal/hint"
	"devctl/internal/job"
	"devctl/internal/machine"
	"devctl/internal/saved"
)

// source is what one run of a command is about: this machine, a root, or saved inventories.
type source struct {
	env         Env
	machine     machine.Machine
	files       []string
	listed      fleet.HostSet     // the hosts that the files must hold, if the user has named them
	recorded    *device.Inventory // what look has read from the one file
	interrupted bool              // the user gave up waiting for a driver
}

// newSource returns this machine, until the options say otherwise.
func newSource(env Env) *source {
	s := &source{env: env}
	s.machine.Timeout = 30 * time.Second
	s.machine.Slow = s.announce
	s.machine.LookupEnv = env.LookupEnv
	s.machine.Version = env.version()
	return s
}

// checkOptions refuses options that name two machines, and warns of one that has no effect.
func (s *source) checkOptions() error {
	switch {
	case s.isSaved() && s.machine.Root != "":
		return misuse("give either --root or --inventory, not both")
	case s.isElsewhere() && s.machine.Probes.AsksLibraries():
		s.env.say("--probe cannot load a library together with --root or --inventory")
	}
	return nil
}

// close ends the workers that ask the drivers.
func (s *source) close() { s.machine.Close() }

func (s *source) isSaved() bool { return len(s.files) > 0 }

func (s *source) takesStdin() bool { return slices.Contains(s.files, "-") }

func (s *source) isElsewhere() bool { return s.isSaved() || s.machine.Root != "" }

// inventory returns the one machine's inventory. If the user cuts the wait for it
// short, the error comes with what is known so far.
func (s *source) inventory(need device.Need) (*device.Inventory, error) {
	switch {
	case !s.isSaved():
		inv, err := s.machine.Load(need)
		if s.interrupted {
			return inv, exit(exitInterrupted)
		}
		return inv, err
	case len(s.files) > 1:
		return nil, usageError{hint.Errorf("give --inventory once",
			"this command needs one machine, but was given %d inventories", len(s.files))}
	case s.recorded != nil:
		return s.recorded, nil
	}
	err := s.read(s.files[0], func(r io.Reader) (err error) {
		s.recorded, err = saved.ReadOne(r)
		return err
	})
	return s.recorded, err
}

// eachHost calls do for the one machine, or for each host of each saved inventory, until it returns false.
func (s *source) eachHost(need device.Need, do func(saved.Host) bool) error {
	if !s.isSaved() {
		inv, err := s.inventory(need)
		if inv != nil {
			do(saved.Host{Name: inv.Host, Inventory: inv})
		}
		return err
	}
	// Decoding a fleet leaves much garbage and little else, so the collector would otherwise run every few megabytes.
	debug.SetGCPercent(400)
	wantsMore := true
	for _, file := range s.files {
		err := s.read(file, func(r io.Reader) error {
			for host, err := range saved.Read(r, s.listed) {
				if err != nil {
					return err
				}
				wantsMore = do(host)
				if !wantsMore {
					break
				}
			}
			return nil
		})
		if err != nil || !wantsMore {
			return err
		}
	}
	return nil
}

// read gives decode one file of --inventory, and names the file in any error.
func (s *source) read(file string, decode func(io.Reader) error) error {
	if file == "-" {
		return cannotRead("on standard input", decode(s.env.In))
	}
	f, err := os.Open(file)
	if err != nil {
		return cannotRead(strconv.Quote(file), err)
	}
	defer func() { _ = f.Close() }()
	return cannotRead(strconv.Quote(file), decode(f))
}

func cannotRead(name string, err error) error {
	if err == nil {
		return nil
	}
	if bad, ok := errors.AsType[*fs.PathError](err); ok {
		const next = `--inventory takes a file that "devctl list -o json" wrote, and --root a directory`
		err = hint.Errorf(next, "%w", bad.Err)
	}
	return fmt.Errorf("cannot read the inventory %s: %w", name, err)
}

// addClaims shows who holds each GPU. A saved inventory keeps the claims that it recorded.
func (s *source) addClaims(inv *device.Inventory) {
	if !s.isSaved() {
		job.NewClaims(s.env.LookupEnv).Read(inv)
	}
}

// waiters returns the jobs that wait for a GPU. A saved inventory records none.
func (s *source) waiters() []device.Waiter {
	if s.isSaved() {
		return nil
	}
	return job.NewClaims(s.env.LookupEnv).Waiters()
}

// announce says on a terminal what a long wait is for, and lets Ctrl-C end it.
func (s *source) announce(what string) (giveUp <-chan struct{}, done func()) {
	if !s.env.Err.IsTerminal {
		return nil, func() {}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	line := "waiting for " + what + "; Ctrl-C gives up"
	_, _ = fmt.Fprint(s.env.Err, line)
	return ctx.Done(), func() {
		if ctx.Err() != nil {
			s.interrupted = true
		}
		stop()
		_, _ = fmt.Fprint(s.env.Err, "\r", strings.Repeat(" ", len(line)+len("^C")), "\r")
	}
}
