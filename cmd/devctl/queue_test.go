//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"devctl/internal/testbed"
)

func (s shared) starts(library string) int {
	log, _ := os.ReadFile(s.root + "/log")
	return strings.Count(string(log), library+" ")
}

func TestAJobStartsEachDriverOnceHoweverLongItWaits(t *testing.T) {
	s := shareWithDrivers(t, "host live=1", "h100 persistence=0 procs=1 copies=2")
	w := s.queue("job")
	time.Sleep(2 * time.Second) // for several looks
	s.become("host live=1", "h100 persistence=0 copies=2")
	s.mustFinish("job", w)
	if nvml, cuda := s.starts("nvml"), s.starts("cuda"); nvml != 1 || cuda != 1 {
		t.Errorf("NVML was started %d times, and CUDA %d times", nvml, cuda)
	}
}

func TestAWaiterKeepsNoGPUThatItWouldNotTake(t *testing.T) {
	t.Run("free, and not idle", func(t *testing.T) {
		s := shareWithDrivers(t, "host container=1", "h100 free=78000 load=20")
		s.queue("strict", "--idle")
		s.mustRun("best", "--", "true")
	})
	t.Run("busy, with room to share", func(t *testing.T) {
		s := shareWithDrivers(t, "h100 free=70000 load=90")
		s.queue("plain")
		s.mustRun("best", "--min-free", "10GiB", "--wait", "1m", "--", "true")
	})
}

func TestALargeJobKeepsItsTurnWhileALoadLags(t *testing.T) {
	s := shareWithDrivers(t, "h100 copies=2")
	first, second := s.occupy(), s.occupy()
	large, small := s.queue("large", "-n", "2"), s.queue("small")
	time.Sleep(4 * time.Second) // for longer than anything that counts from a waiter's arrival
	_ = first.Close()
	time.Sleep(300 * time.Millisecond)
	s.become("h100", "h100 load=90 free=70000")
	_ = second.Close()
	time.Sleep(time.Second)
	s.become("h100 copies=2")
	s.mustFinish("large small", large, small)
}

func TestWaitersKeepTheirOrderThroughABriefDriverFailure(t *testing.T) {
	for _, failure := range []string{"cuInit=999", "nvmlInit_v2=999"} {
		t.Run(failure, func(t *testing.T) {
			s := shareWithDrivers(t, "h100")
			running := s.occupy()
			const order = "a b c d e f"
			var waiters []waiter
			for name := range strings.FieldsSeq(order) {
				waiters = append(waiters, s.queue(name))
			}
			s.become("h100", "host "+failure)
			_ = running.Close()
			time.Sleep(time.Second)
			s.become("h100")
			s.mustFinish(order, waiters...)
		})
	}
}

func TestADriverThatHangsCostsOneTimeoutAndNotOneForEachCard(t *testing.T) {
	s := shareWithDrivers(t, "host cuInit=hang", "h100 copies=8")
	s.mustRefuse("did not answer", "best", "--timeout", "1s", "--", "true")
	if starts := s.starts("cuda"); starts != 1 {
		t.Errorf("CUDA was started %d times", starts)
	}
}

func TestAWaiterWhoseOutputIsBlockedLetsTheNextGoFirst(t *testing.T) {
	s := share(t, "h100")
	running := s.occupy()
	reader, writer, _ := os.Pipe()
	paused := s.command("best", "--wait", "2m", "--", "sh", "-c", "echo paused >>"+s.root+"/record")
	paused.Stderr = writer
	if err := paused.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = paused.Process.Kill() })
	buffer := make([]byte, 1<<20)
	_, _ = reader.Read(buffer) // it has said that it waits
	size, _ := unix.FcntlInt(writer.Fd(), unix.F_GETPIPE_SZ, 0)
	_, _ = writer.Write(buffer[:size]) // a full pipe blocks its writer, as a terminal does after Ctrl-S
	next := s.queue("next")
	_ = running.Close()
	s.mustFinish("next", next)
	_, _ = reader.Read(buffer)
	s.mustFinish("next paused", waiter{Cmd: paused})
}

func TestARefusalSaysWhoIsInTheWayAndWhatWouldWork(t *testing.T) {
	s := share(t, "h100 copies=4")
	s.occupy()
	large := s.queue("large", "-n", "4")
	out, _ := s.run("best", "--", "sh", "train.sh", "--token=secret")
	for _, want := range []string{
		fmt.Sprint("pid ", large.Process.Pid), "which needs 4 GPUs", "2nd in the queue", "--wait 8h -- sh train.sh …",
		"is your own; to share that GPU", "CUDA_VISIBLE_DEVICES=",
	} {
		if !strings.Contains(out, want) {
			t.Errorf("%q is missing from\n%s", want, out)
		}
	}
}

func TestAJobsOwnRedirectionsCannotHarmItsClaim(t *testing.T) {
	s := shareWithDrivers(t, "h100")
	const script = `for n in {3..255}; do echo x 2>/dev/null >&$n; eval "exec $n>/dev/null"; done; echo started; exec cat`
	s.start(through(s.command("best", "--", "bash", "-c", script), inContainer...)) // where only its lock shows it
	s.mustRefuse("claimed by", "best", "--", "true")
}

func TestAClaimHoldsForThoseWhoCannotSeeItsProcessAsItIs(t *testing.T) {
	if os.Getuid() != 0 {
		testbed.Lacking(t, "root, to make namespaces and act as another user")
	}
	const hidden = `mount -t proc -o hidepid=2 proc /proc && exec setpriv --reuid 61001 --regid 61001 --clear-groups "$@"`
	for name, wrapper := range map[string][]string{
		"hidepid":        {"unshare", "--mount", "sh", "-c", hidden, "sh"},
		"time namespace": {"unshare", "--time", "--boottime", "5000", "--fork"},
	} {
		t.Run(name, func(t *testing.T) {
			s := share(t, "h100")
			s.as(61001, &exec.Cmd{})
			s.startJob("bash", "-c", closesItsFiles)
			s.ageClaims()
			if out, _ := through(s.command("best", "--", "true"), wrapper...).CombinedOutput(); !strings.Contains(string(out), "claimed by") {
				t.Errorf("the next job says %q", out)
			}
			s.mustRefuse("claimed by", "best", "--", "true")
		})
	}
}

func TestARecordThatHoldsNullIsSkipped(t *testing.T) {
	s := share(t, "h100")
	_ = os.Mkdir(s.locks, 0o755)
	for _, name := range []string{"0.claim", "0.wait"} {
		_ = os.WriteFile(filepath.Join(s.locks, name), []byte("null"), 0o644)
	}
	s.mustRun("best", "--", "true")
	s.mustRun("ps")
}

// A tmux server that a job has started gives the job's claim variable to every later session.
func TestALaterTmuxSessionIsNotInsideTheJobThatStartedTheServer(t *testing.T) {
	s := share(t, "h100 copies=2")
	claim, _ := s.start(s.command("best", "--", "sh", "-c", "echo $DEVCTL_CLAIM; exec cat"))
	for pane, want := range map[string]string{"": "0000:01:00.0\n", "%1": "0000:02:00.0\n"} {
		cmd := s.command("best", "--for", "pci", "--", "printenv", "DEVCTL_DEVICE")
		cmd.Env = append(cmd.Env, "DEVCTL_CLAIM="+claim)
		if pane != "" {
			cmd.Env = append(cmd.Env, "TMUX_PANE="+pane)
		}
		if out, err := cmd.Output(); string(out) != want {
			t.Errorf("in the pane %q, the job got %q, %v", pane, out, err)
		}
	}
}

// On Intel's cards, load is a rate that takes two readings.
func TestAJobAvoidsTheBusyOneOfTwoArcs(t *testing.T) {
	const arc = "b580 id=8086:56a0 driver=i915 card=%d"
	s := share(t, fmt.Sprintf(arc, 0), fmt.Sprintf(arc, 1))
	counter := func(card int) string {
		return fmt.Sprintf("sys/bus/pci/devices/0000:0%d:00.0/drm/card%d/gt/gt0/rc6_residency_ms", card+1, card)
	}
	for card := range 2 {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(s.root, counter(card))), 0o755)
		s.replace(counter(card), "1\n") // 0 would mean that the counter is switched off
	}
	stop, stopped := make(chan struct{}), make(chan struct{})
	// Only the second card's idle time grows. It runs fast, so that the card stays idle even if this goroutine lags.
	go func() {
		defer close(stopped)
		for began := time.Now(); ; {
			select {
			case <-stop:
				return
			case <-time.After(2 * time.Millisecond):
				s.replace(counter(1), fmt.Sprintln(1+time.Since(began).Microseconds()))
			}
		}
	}()
	defer func() { close(stop); <-stopped }()
	if got := s.mustRun("best", "--for", "pci"); got != "0000:02:00.0\n" {
		t.Errorf("best is %q", got)
	}
}
