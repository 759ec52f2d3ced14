//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// eventually waits for a condition, for as long as an overloaded machine may need.
func (s shared) eventually(what string, holds func() bool) {
	s.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatal("never came true: " + what)
		}
	}
}

// run returns all that a command prints, and whether it succeeds.
func (s shared) run(args ...string) (output string, ok bool) {
	out, err := s.command(args...).CombinedOutput()
	return string(out), err == nil
}

func (s shared) mustRefuse(why string, args ...string) {
	s.Helper()
	if out, ok := s.run(args...); ok || !strings.Contains(out, why) {
		s.Fatalf("%q should fail with %q, but gave %q", args, why, out)
	}
}

// mustRun returns a command's standard output.
func (s shared) mustRun(args ...string) string {
	s.Helper()
	var complaints strings.Builder
	cmd := s.command(args...)
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		s.Fatalf("%q failed: %s%s", args, out, &complaints)
	}
	return string(out)
}

// through makes a command the arguments of another.
func through(cmd *exec.Cmd, wrapper ...string) *exec.Cmd {
	wrapped := exec.Command(wrapper[0], append(wrapper[1:], cmd.Args...)...)
	wrapped.Env = cmd.Env
	return wrapped
}

// startJob starts a job, which prints the process that outlives the others.
func (s shared) startJob(command ...string) (job *exec.Cmd, survivor int) {
	job = s.command(append([]string{"best", "--"}, command...)...)
	line, _ := s.start(job)
	survivor, err := strconv.Atoi(line)
	if err != nil {
		s.Fatalf("the job printed %q", line)
	}
	process, _ := os.FindProcess(survivor)
	s.Cleanup(func() { _ = process.Kill() })
	return job, survivor
}

// ageClaims makes the claims more than a minute old.
func (s shared) ageClaims() {
	claims, _ := filepath.Glob(s.locks + "/*.claim")
	for _, claim := range claims {
		_ = os.Chtimes(claim, time.Time{}, time.Now().Add(-61*time.Second))
	}
}

const (
	wrapper        = `sleep 600 & echo $!; wait`
	closesItsFiles = `for n in {3..600}; do eval "exec $n>&-"; done; echo $$; exec sleep 600`
	daemon         = `setsid sleep 600 >/dev/null 2>&1 & echo $!`
)

func TestWhatAJobLeavesBehindKeepsItsClaimOnlyForTheFirstMinute(t *testing.T) {
	for name, c := range map[string]struct {
		script string
		signal syscall.Signal
	}{
		"a wrapper gets TERM":   {wrapper, syscall.SIGTERM},
		"a wrapper gets KILL":   {wrapper, syscall.SIGKILL},
		"a job starts a daemon": {daemon, 0},
	} {
		t.Run(name, func(t *testing.T) {
			s := share(t, "h100")
			job, survivor := s.startJob("bash", "-c", c.script)
			_ = job.Process.Signal(c.signal)
			_ = job.Wait()
			s.mustRefuse(", bash, which has ended but left a process running", "best", "--", "true")
			s.ageClaims()
			s.mustRun("best", "--", "true")
			if syscall.Kill(survivor, 0) != nil {
				t.Error("the test has lost the process that was to stay")
			}
		})
	}
}

func TestAClaimLastsAsLongAsTheCommandEvenIfThatClosesItsFiles(t *testing.T) {
	s := share(t, "h100")
	job, _ := s.startJob("bash", "-c", closesItsFiles)
	s.ageClaims()
	s.mustRefuse(fmt.Sprint(", bash, pid ", job.Process.Pid), "best", "--", "true")
	_ = job.Process.Kill()
	gone(t, strconv.Itoa(job.Process.Pid)) // nobody has collected its status yet
	s.mustRun("best", "--", "true")
}

func TestAnotherProcessWithTheJobsPIDInheritsNoClaim(t *testing.T) {
	s := share(t, "h100")
	job, _ := s.startJob("sh", "-c", "echo $$; exec sleep 600")
	claims, _ := filepath.Glob(s.locks + "/*.claim")
	record, _ := os.ReadFile(claims[0])
	_ = job.Process.Kill()
	_ = job.Wait()
	reused := strings.Replace(string(record), fmt.Sprint(`"PID":`, job.Process.Pid), `"PID":1`, 1)
	if err := os.WriteFile(claims[0], []byte(reused), 0o644); err != nil || reused == string(record) {
		t.Fatalf("cannot change %s: %v", record, err)
	}
	s.mustRun("best", "--", "true")
}

var inContainer = []string{"unshare", "--map-root-user", "--pid", "--fork", "--mount-proc", "--kill-child"}

func TestAClaimInAnotherContainerLastsAsLongAsItsLock(t *testing.T) {
	s := shareWithDrivers(t, "h100")
	job := through(s.command("best", "--", "sh", "-c", hold), inContainer...)
	_, stdin := s.start(job)
	s.ageClaims()
	s.mustRefuse(", sh\n", "best", "--", "true") // with no PID, which would be another process's here
	_ = stdin.Close()
	_ = job.Wait()
	s.mustRun("best", "--", "true")
}

func TestAClaimEndsWhereProcShowsAnotherNamespace(t *testing.T) {
	s := shareWithDrivers(t, "h100")
	twice := through(s.command("best", "--", "true"), "sh", "-ec", `"$@"; "$@"`, "sh")
	if out, err := through(twice, "unshare", "--map-root-user", "--pid", "--fork").CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, out)
	}
}

func TestAProgramsNameMayBeAnyBytes(t *testing.T) {
	s := share(t, "h100")
	name := filepath.Join(t.TempDir(), "a) \xff\x1b[31m")
	if err := os.Symlink("/bin/sh", name); err != nil {
		t.Fatal(err)
	}
	s.startJob(name, "-c", "echo $$; read -r line")
	s.ageClaims()
	if out, ok := s.run("best", "--", "true"); ok || !strings.Contains(out, "claimed by") || strings.Contains(out, "\x1b") {
		t.Errorf("the next job says %q", out)
	}
}

func TestAWorkerThatOutlivesItsJobIsProtectedByBeingInUse(t *testing.T) {
	s := shareWithDrivers(t, "h100")
	s.mustRun("best", "--", "true")
	s.become("h100 procs=1")
	s.mustRefuse("in use by", "best", "--", "true")
}

func TestJobsLeaveNothingForPIDOneToReap(t *testing.T) {
	s := shareWithDrivers(t, "h100 copies=2")
	// Python is PID 1, and collects only the children that it has started.
	const script = `import glob, subprocess, sys
for _ in range(10): subprocess.run(sys.argv[1:], check=True)
print(glob.glob("/proc/[0-9]*"))`
	cmd := through(through(s.command("best", "--", "true"), "python3", "-c", script), inContainer...)
	if out, err := cmd.Output(); string(out) != "['/proc/1']\n" {
		t.Errorf("the container has %s, %v", out, err)
	}
	const waitsForAll = "import os\ntry: os.wait()\nexcept ChildProcessError: print('no child')"
	cmd = through(s.command("best", "--", "python3", "-c", waitsForAll), inContainer...)
	if out, err := cmd.Output(); string(out) != "no child\n" {
		t.Errorf("as PID 1, the job says %q, %v", out, err)
	}
}

func TestAJobHasTheCallersLimitsAndIgnoredSignals(t *testing.T) {
	s := share(t, "h100")
	const show = `grep -hE '^(SigIgn|Max)' /proc/self/status /proc/self/limits`
	for _, setting := range []string{":", "trap '' HUP INT; ulimit -x 100; ulimit -Sn 200"} {
		want, _ := exec.Command("bash", "-c", setting+"; env "+show).Output()
		got, err := through(s.command("best", "--"), "bash", "-c", setting+`; "$@" `+show, "bash").Output()
		if string(got) != string(want) || len(want) == 0 {
			t.Errorf("after %q, the job has (%v)\n%s\nand under env\n%s", setting, err, got, want)
		}
	}
}

func TestAGPUIsFreeForTheVeryNextCommand(t *testing.T) {
	s := share(t, "h100")
	for range 30 {
		s.mustRun("best", "--", "true")
	}
	if left, _ := os.ReadDir(s.locks); len(left) > 1 {
		t.Errorf("the jobs have left %d files", len(left))
	}
}

// With no process between the user and the job, no signal can reach it twice.
func TestTheJobTakesThePlaceOfDevctl(t *testing.T) {
	s := share(t, "h100")
	job := s.command("best", "--", "bash", "-c",
		`n=0; trap 'n=$((n+1))' TERM; echo $$; while [ $n = 0 ]; do sleep 0.01; done; sleep 0.2; exit $((10+n))`)
	job.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if pid, _ := s.start(job); pid != strconv.Itoa(job.Process.Pid) {
		t.Errorf("the job is process %s, and devctl was %d", pid, job.Process.Pid)
	}
	_ = syscall.Kill(-job.Process.Pid, syscall.SIGTERM)
	if _ = job.Wait(); job.ProcessState.ExitCode() != 11 {
		t.Errorf("one TERM to the group gave %v, want 10 and one for each signal", job.ProcessState)
	}
}

// A program that waits for all its children, or kills them, must meet none of devctl's.
func TestAJobStartsWithNoChildren(t *testing.T) {
	s := share(t, "h100 copies=64")
	for _, flag := range []string{"--gpu", "--kind=cpu", "--count=64"} {
		if got := s.mustRun("best", flag, "--", "sh", "-c", "exec cat /proc/$$/task/$$/children"); got != "" {
			t.Errorf("with %s, the job has the children %s", flag, got)
		}
	}
}

func TestADirectoryThatCannotBeUsedFailsAtOnce(t *testing.T) {
	s := share(t, "h100")
	_ = os.Mkdir(s.locks, 0o755)
	for _, mode := range []os.FileMode{0o755, 0o733} { // in the second, others' claims could not be seen
		_ = os.Chmod(s.locks, mode)
		out, err := s.as(61001, s.command("best", "--wait", "1h", "--", "true")).CombinedOutput()
		if err == nil || !strings.Contains(string(out), "cannot claim in") {
			t.Errorf("%v: %v, %s", mode, err, out)
		}
	}
}

func TestJobsInsideAJobShareItsGPUs(t *testing.T) {
	s := share(t, "h100 copies=3")
	inner := func(flags string, then string) string {
		return fmt.Sprintf(`%s --root %s best --for pci %s -- sh -c '%s'`, program, s.root, flags, then)
	}
	outer := func(script string) []string { return []string{"best", "-n", "2", "--", "sh", "-ec", script} }
	// Each job holds its GPU until both have one.
	both := inner("--wait 1m", `mkdir $DEVCTL_DEVICE; until [ $(ls | wc -l) = 2 ]; do sleep 0.01; done`)
	cmd := s.command(outer(both + " & " + both + "; wait $!; ls")...)
	cmd.Dir = t.TempDir()
	if out, err := cmd.Output(); string(out) != "0000:01:00.0\n0000:02:00.0\n" {
		t.Errorf("got %q, %v", out, err)
	}
	s.mustRefuse("only 2 can be used", outer("unset CUDA_VISIBLE_DEVICES; "+inner("-n 3 --wait 1h", "true"))...)

	// The variable of a job that has ended gives no right to the GPUs of the next.
	stale := strings.TrimSpace(s.mustRun(outer("echo $DEVCTL_CLAIM")...))
	s.start(s.command("best", "-n", "3", "--", "sh", "-c", hold))
	cmd = s.command("best", "--", "true")
	cmd.Env = append(cmd.Env, "DEVCTL_CLAIM="+stale)
	if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), "claimed by") {
		t.Errorf("with a stale variable: %q", out)
	}
}

func TestAnInnerJobThatOutlivesTheOuterKeepsItsOwnGPU(t *testing.T) {
	s := share(t, "h100")
	inner := program + " --root " + s.root + " best -- sh -c 'echo $$; exec sleep 600' &"
	job, survivor := s.startJob("sh", "-c", inner)
	_ = job.Wait()
	s.ageClaims()
	s.mustRefuse(fmt.Sprint("pid ", survivor), "best", "--", "true")
}

func TestThoseWhoWaitForAJobsGPUsDoNotHoldUpTheJobsInsideIt(t *testing.T) {
	s := share(t, "h100")
	job := s.command("best", "--", "sh", "-c", "echo started; cat; "+program+" --root "+s.root+" best -- true")
	_, stdin := s.start(job)
	w := s.queue("outside")
	if _ = stdin.Close(); job.Wait() != nil {
		t.Errorf("the inner job ended with %v", job.ProcessState)
	}
	s.mustFinish("outside", w)
}
