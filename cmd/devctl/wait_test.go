//go:build linux

package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"devctl/internal/testbed"
)

// shareWithDrivers is share for a machine that is mounted, with fake drivers.
func shareWithDrivers(t *testing.T, spec ...string) shared {
	libraries := needFakes(t)
	s := share(t, spec...)
	s.libraries = libraries
	return s
}

// become changes what the fake drivers say when they are next loaded.
func (s shared) become(spec ...string) {
	s.replace("spec", testbed.Parse(strings.Join(spec, "\n")).String())
}

func (s shared) replace(file, text string) {
	_ = os.WriteFile(s.root+"/next", []byte(text), 0o644)
	if err := os.Rename(s.root+"/next", filepath.Join(s.root, file)); err != nil {
		s.Fatal(err)
	}
}

func (s shared) loads() int {
	log, _ := os.ReadFile(s.root + "/log")
	return strings.Count(string(log), "\n")
}

// waiter is a job that has said that it waits.
type waiter struct {
	*exec.Cmd
	why string
}

// queue starts a waiter whose job adds its name to the test's record.
func (s shared) queue(name string, flags ...string) waiter {
	s.Helper()
	args := append([]string{"best", "--wait", "2m"}, flags...)
	return s.await(s.command(append(args, "--", "sh", "-c", "echo "+name+" >>"+s.root+"/record")...))
}

func (s shared) await(cmd *exec.Cmd) waiter {
	s.Helper()
	stderr, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait() })
	said := make([]byte, 4096)
	n, _ := stderr.Read(said) // devctl writes a message and its details at once
	why := string(said[:n])
	if !strings.Contains(why, "waiting up to") {
		s.Fatalf("%q did not wait: %q", cmd.Args, why)
	}
	return waiter{cmd, why}
}

func (s shared) occupy(flags ...string) (end io.Closer) {
	s.Helper()
	args := append(append([]string{"best"}, flags...), "--", "sh", "-c", "echo started; exec cat")
	line, stdin := s.start(s.command(args...))
	if line == "" {
		s.Fatalf("%q did not start", args)
	}
	return stdin
}

func (s shared) record() string {
	names, _ := os.ReadFile(s.root + "/record")
	return strings.Join(strings.Fields(string(names)), " ")
}

func (s shared) mustFinish(order string, waiters ...waiter) {
	s.Helper()
	for _, w := range waiters {
		if err := w.Wait(); err != nil {
			s.Errorf("%q: %v", w.Args, err)
		}
	}
	if got := s.record(); got != order {
		s.Errorf("the jobs ran as %q, want %q", got, order)
	}
}

func TestWaitersRunInOrderOfArrival(t *testing.T) {
	specs := map[string]string{"behind a claim": "rx7900", "behind another program": "rx7900 free=1000"}
	for name, spec := range specs {
		t.Run(name, func(t *testing.T) {
			s := share(t, spec)
			free := func() { s.replace("sys/bus/pci/devices/0000:01:00.0/mem_info_vram_used", "0\n") }
			if name == "behind a claim" {
				job := s.occupy()
				free = func() { _ = job.Close() }
			}
			const order = "a b c d e f g h i j k l"
			var waiters []waiter
			for name := range strings.FieldsSeq(order) {
				waiters = append(waiters, s.queue(name))
			}
			free()
			s.mustFinish(order, waiters...)
		})
	}
}

func TestALargeJobGetsItsTurn(t *testing.T) {
	s := share(t, "h100 copies=8")
	running := s.occupy()
	large, small := s.queue("large", "-n", "8"), s.queue("small")
	s.mustRefuse("(GPU 7): kept for a job that has waited longer", "best", "--", "true")
	_ = running.Close()
	s.mustFinish("large small", large, small)
}

func TestAGPUThatNoEarlierWaiterCanUseIsNotHeldBack(t *testing.T) {
	s := share(t, "h100", "rx7900", "rx7900 free=1000")
	s.occupy("--vendor", "nvidia")
	s.queue("of another vendor", "--vendor", "nvidia")
	s.queue("one too many", "--vendor", "amd", "-n", "2")
	running := s.occupy("--vendor", "amd")
	later := s.queue("later", "--vendor", "amd")
	// Those who wait for the whole of a GPU that is in use keep nobody from sharing it.
	s.mustRun("best", "--vendor", "amd", "--min-free", "500MiB", "--", "true")
	_ = running.Close()
	s.mustFinish("later", later)
}

func TestAWaiterHoldsUpNoJobThatAsksForLess(t *testing.T) {
	for spec, flags := range map[string][2]string{
		"rx7900 free=10000": {"--min-free=20G", "--min-free=5G"},
		"rx7900 free=18000": {"--min-free=20G", "--gpu"},
		"rx7900 load=15":    {"--idle", "--gpu"},
	} {
		t.Run(spec, func(t *testing.T) {
			s := share(t, spec)
			s.queue("strict", flags[0])
			s.mustRun("best", flags[1], "--", "true")
		})
	}
}

func TestAWaiterWhoseGPUBreaksKeepsNoOther(t *testing.T) {
	s := shareWithDrivers(t, "h100 procs=1", "h100")
	masked := s.command("best", "--wait", "2m", "--", "true")
	masked.Env = append(masked.Environ(), "CUDA_VISIBLE_DEVICES=0")
	s.await(masked)
	s.become("h100 nvmlDeviceGetHandleByIndex_v2=15", "h100")
	for seen := s.loads(); s.loads() < seen+3; {
		time.Sleep(10 * time.Millisecond)
	}
	s.mustRun("best", "--", "true")
}

func TestADeadOrStoppedWaiterBlocksNobody(t *testing.T) {
	s := share(t, "h100")
	running := s.occupy()
	dead, stopped, last := s.queue("dead"), s.queue("stopped"), s.queue("last")
	_ = dead.Process.Kill()
	_ = stopped.Process.Signal(syscall.SIGSTOP)
	_ = running.Close()
	s.mustFinish("last", last)
	_ = stopped.Process.Signal(syscall.SIGCONT)
	s.mustFinish("last stopped", stopped)
}

func TestAnIdleGPUWinsAndABusyOneIsWaitedFor(t *testing.T) {
	s := shareWithDrivers(t, "h100 load=97 procs=1", "h100")
	if got := s.mustRun("best", "--for", "pci", "--", "printenv", "DEVCTL_DEVICE"); got != "0000:02:00.0\n" {
		t.Errorf("the job got %q", got)
	}
	s.mustRefuse("its load is 97%", "best", "--idle", "-n", "2", "--", "true")

	s.become("h100 load=99 free=2048 procs=1 copies=2")
	w := s.queue("job")
	if !strings.Contains(w.why, "in use by") {
		t.Errorf("the wait says %q", w.why)
	}
	s.become("h100 load=99 free=2048 procs=1", "h100")
	s.mustFinish("job", w)
}

func TestABrokenDriverSendsNoJobToTheCPU(t *testing.T) {
	s := shareWithDrivers(t, "h100", "host nvmlInit_v2=18")
	s.mustRefuse("--kind cpu", "best", "--", "true")
	s.mustRefuse("--kind cpu", "best", "--wait", "1h", "--", "true")
	s.mustRun("best", "--kind", "cpu", "--", "true")
}

func TestAPassingFailureDoesNotEndAWait(t *testing.T) {
	for _, failure := range []string{"hang", "crash", "18", "999"} {
		t.Run(failure, func(t *testing.T) {
			s := shareWithDrivers(t, "h100")
			running := s.occupy()
			w := s.queue("job", "--timeout", "2s")
			s.become("h100", "host cuInit=999 nvmlInit_v2="+failure)
			before := s.loads()
			_ = running.Close()
			s.eventually("the waiter has tried again", func() bool { return s.loads() > before+2 || s.record() != "" })
			if s.record() != "" {
				t.Fatal("the job started beside a driver that fails")
			}
			s.become("h100")
			s.mustFinish("job", w)
		})
	}
	t.Run("at the first look", func(t *testing.T) {
		s := shareWithDrivers(t, "h100", "host nvmlInit_v2=hang")
		w := s.queue("job", "--timeout", "2s")
		s.become("h100")
		s.mustFinish("job", w)
	})
}

func TestFactsAreReadAgainBeforeAJobStarts(t *testing.T) {
	s := shareWithDrivers(t, "h100", "host nvmlInit_v2=slow")
	running := s.occupy()
	w := s.queue("job", "--min-free", "40GiB")
	s.become("h100 free=500")
	before := s.loads()
	_ = running.Close()
	s.eventually("the waiter has looked twice", func() bool { return s.loads() > before+1 || s.record() != "" })
	if s.record() != "" {
		t.Fatal("the job started on a full GPU")
	}
	s.become("h100")
	s.mustFinish("job", w)
}

func TestACardWithAClaimedSliceIsNeverHandedOut(t *testing.T) {
	s := shareWithDrivers(t, "h100 mig=1", "mig mem=40000", "mig mem=40000")
	first := s.occupy()
	s.occupy()
	s.mustRefuse("the job needs", "best", "--probe", "files", "--", "true")

	// This waiter's file is gone by the time that it asks the driver again.
	binary := filepath.Join(t.TempDir(), "devctl")
	if out, err := exec.Command("cp", program, binary).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	cmd := s.command("best", "--wait", "2m", "--", "sh", "-c", "echo ${CUDA_VISIBLE_DEVICES%%-*} >"+s.root+"/record")
	cmd.Args[2] = binary
	w := s.await(cmd)
	_ = os.Remove(binary)
	_ = first.Close()
	s.mustFinish("MIG", w)
}

func TestAnMPSServerDoesNotHoldItsGPU(t *testing.T) {
	s := shareWithDrivers(t, "h100 mode=exclusive programs=nvidia-cuda-mps-server:C:30")
	s.mustRun("best", "--", "true")
	s.become("h100 mode=exclusive procs=1")
	s.mustRefuse("in exclusive use", "best", "--min-free", "0", "--", "true")
}

func TestAGPUThatHangsDoesNotDelayAJobForAnother(t *testing.T) {
	for _, call := range []string{"nvmlDeviceGetHandleByIndex_v2", "nvmlDeviceGetName", "nvmlDeviceGetMemoryInfo"} {
		t.Run(call, func(t *testing.T) {
			s := shareWithDrivers(t, "h100 "+call+"=hang", "h100")
			// Were the timeout waited for, the test would not end.
			got := s.mustRun("best", "--timeout", "1h", "--for", "pci", "--", "printenv", "DEVCTL_DEVICE")
			if got != "0000:02:00.0\n" {
				t.Errorf("the job got %q", got)
			}
		})
	}
	t.Run("a slow one that is needed is waited for", func(t *testing.T) {
		shareWithDrivers(t, "h100 nvmlDeviceGetName=slow", "h100").mustRun("best", "-n", "2", "--", "true")
	})
	t.Run("a slow one is better than a busy one", func(t *testing.T) {
		s := shareWithDrivers(t, "h100 nvmlDeviceGetName=slow", "h100 load=99 free=70000")
		if got := s.mustRun("best", "--for", "pci", "--", "printenv", "DEVCTL_DEVICE"); got != "0000:01:00.0\n" {
			t.Errorf("the job got %q", got)
		}
	})
}

func TestAWaiterLetsGPUsSleep(t *testing.T) {
	s := shareWithDrivers(t, "rx7900 free=1000", "rtx4090 asleep=1")
	w := s.queue("job", "--vendor", "amd", "--min-free", "20GiB")
	before := s.loads()
	time.Sleep(2 * time.Second) // for several looks
	log, _ := os.ReadFile(s.root + "/log")
	if before == 0 || s.loads() != before {
		t.Errorf("want loads at the first look only, got %d and then %q", before, log)
	}
	for line := range strings.Lines(string(log)) {
		gone(t, strings.Fields(line)[1])
	}
	s.replace("sys/bus/pci/devices/0000:01:00.0/mem_info_vram_used", "0\n")
	s.mustFinish("job", w)
}

func TestOnlyTheFirstInLineAsksTheDriver(t *testing.T) {
	s := shareWithDrivers(t, "h100 load=99 free=2048")
	for i := range 12 {
		s.queue(fmt.Sprint(i), "--min-free", fmt.Sprint(10+i, "GiB"))
	}
	began, before := time.Now(), s.loads()
	time.Sleep(3 * time.Second)
	if loads := s.loads() - before; float64(loads) > 2*time.Since(began).Seconds() {
		t.Errorf("%d loads in %v", loads, time.Since(began))
	}
}

// The Radeon's memory is read from its files before NVML starts, and fills while NVML takes its time.
func TestAJobDoesNotStartOnFactsThatHaveGoneStale(t *testing.T) {
	s := shareWithDrivers(t, "rx7900", "h100", "host nvmlInit_v2=slow")
	done := make(chan struct{})
	go func() {
		defer close(done)
		for s.loads() == 0 {
			time.Sleep(time.Millisecond)
		}
		s.replace("sys/bus/pci/devices/0000:01:00.0/mem_info_vram_used", "24000000000\n")
	}()
	s.mustRefuse("only 1.6 GiB is free", "best", "--vendor", "amd", "--", "true")
	<-done
}

func TestTheLoadOfJobsThatHaveEndedDoesNotRefuseTheNext(t *testing.T) {
	s := shareWithDrivers(t, "h100 load=90 free=70000 copies=2")
	s.mustRefuse("its load is 90%", "best", "--", "true")
	var jobs []waiter
	for range 2 {
		job := s.command("best", "--", "sh", "-c", "echo ran >>"+s.root+"/record")
		if err := job.Start(); err != nil {
			t.Fatal(err)
		}
		jobs = append(jobs, waiter{Cmd: job})
	}
	s.eventually("both are looking again", func() bool {
		waiters, _ := filepath.Glob(s.locks + "/*.wait")
		return len(waiters) == 2
	})
	s.become("h100 copies=2")
	s.mustFinish("ran ran", jobs...)
}

func TestAWaiterStartsOnNoGPUWhoseDriverHasStoppedTelling(t *testing.T) {
	s := shareWithDrivers(t, "h100 procs=1")
	w := s.queue("job")
	s.become("h100 procs=1", "host nvmlInit_v2=999")
	before := s.loads()
	s.eventually("the waiter has looked again", func() bool { return s.loads() > before+4 || s.record() != "" })
	if s.record() != "" {
		t.Fatal("the job started on a GPU that was in use when last seen")
	}
	s.become("h100")
	s.mustFinish("job", w)
}

func TestAWaiterDoesNotTakeTheCPUWhileItsGPUHasVanished(t *testing.T) {
	const sandbox = "host nodes=nvidiactl container=1"
	s := shareWithDrivers(t, sandbox, "h100 nofiles=1 procs=1")
	w := s.queue("job")
	s.become(sandbox+" nvmlInit_v2=999 cuInit=999", "h100 nofiles=1")
	before := s.loads()
	s.eventually("the waiter has looked again", func() bool { return s.loads() > before+4 || s.record() != "" })
	if s.record() != "" {
		t.Fatal("the job started without its GPU")
	}
	s.become(sandbox, "h100 nofiles=1")
	s.mustFinish("job", w)
}

func TestPsListsWaitersInOrder(t *testing.T) {
	s := share(t, "h100 copies=2")
	s.occupy("-n", "2")
	first, second := s.queue("first", "-n", "2"), s.queue("second")
	want := fmt.Sprintf(`(?s)\b%d\b.*2 GPUs.*\b%d\b.*one GPU`, first.Process.Pid, second.Process.Pid)
	if got := s.mustRun("ps", "-o", "csv"); !regexp.MustCompile(want).MatchString(got) {
		t.Errorf("ps shows\n%s", got)
	}
}
