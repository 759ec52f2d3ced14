//go:build linux

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"devctl/internal/testbed"
)

// shared is a machine and a lock directory for one test.
type shared struct {
	*testing.T
	root, locks string
	libraries   string // the fake drivers, if the machine is to be mounted
}

func share(t *testing.T, spec ...string) shared {
	t.Parallel()
	return shared{T: t, root: testbed.Root(t, spec...), locks: filepath.Join(t.TempDir(), "locks")}
}

func (s shared) command(args ...string) *exec.Cmd {
	cmd := exec.Command(program, append([]string{"--root", s.root}, args...)...)
	cmd.Env = append(os.Environ(), "DEVCTL_LOCK_DIR="+s.locks)
	if s.libraries == "" {
		return cmd
	}
	mounted := exec.Command(testbed.Repository("scripts/on-machine"), append([]string{s.root, program}, args...)...)
	mounted.Env = append(cmd.Environ(), "LD_LIBRARY_PATH="+s.libraries, "FAKE_LOG="+s.root+"/log")
	return mounted
}

// start returns a running command's first line of output, or "" if it ends without one. It runs until stdin is closed.
func (s shared) start(cmd *exec.Cmd) (line string, stdin io.WriteCloser) {
	stdin, _ = cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		s.Error(err)
	}
	s.Cleanup(func() { _ = stdin.Close(); _ = cmd.Wait() })
	line, _ = bufio.NewReader(stdout).ReadString('\n')
	return strings.TrimSpace(line), stdin
}

const hold = `echo $CUDA_VISIBLE_DEVICES; exec cat`

func TestTwelveJobsOnEightGPUs(t *testing.T) {
	s := share(t, "h100 copies=8")
	got, complaints := make([]string, 12), make([]strings.Builder, 12)
	var wg sync.WaitGroup
	for i := range got {
		wg.Go(func() {
			cmd := s.command("best", "--", "sh", "-c", hold)
			cmd.Stderr = &complaints[i]
			if got[i], _ = s.start(cmd); got[i] == "" {
				if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 1 || !strings.Contains(complaints[i].String(), "no GPU is free") {
					t.Errorf("%v: %s", cmd.ProcessState, &complaints[i])
				}
			}
		})
	}
	wg.Wait()
	if slices.Sort(got); got[3] != "" || len(slices.Compact(got[4:])) != 8 || got[4] == "" {
		t.Fatalf("got %q", got)
	}
}

func gone(t *testing.T, pid string) {
	t.Helper()
	for range 500 {
		if stat, err := os.ReadFile("/proc/" + pid + "/stat"); err != nil || strings.Contains(string(stat), ") Z ") {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatalf("process %s is still there", pid)
}

func TestKillNineEndsTheJobAndItsClaim(t *testing.T) {
	s := share(t, "h100")
	first := s.command("best", "--", "sh", "-c", "echo $$; exec sleep 600")
	job, _ := s.start(first)
	second := s.await(s.command("best", "--wait", "1m", "--", "true"))
	if !strings.Contains(second.why, fmt.Sprint("pid ", first.Process.Pid)) {
		t.Errorf("the wait says %q", second.why)
	}
	_ = first.Process.Kill()
	if err := second.Wait(); err != nil {
		t.Error(err)
	}
	gone(t, job)
}

func TestSignalsReachTheJob(t *testing.T) {
	s := share(t, "h100")
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGUSR1} {
		cmd := s.command("best", "--", "sh", "-c", "trap 'exit 7' TERM USR1; echo ready; while :; do sleep 0.05; done")
		s.start(cmd)
		_ = cmd.Process.Signal(signal)
		if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 7 {
			t.Errorf("%v: %v", signal, cmd.ProcessState)
		}
	}
}

func TestWaitSeesMemoryComeFree(t *testing.T) {
	s := share(t, "rx7900 free=1000")
	cmd := s.await(s.command("best", "--min-free", "20GiB", "--wait", "1m", "--", "true"))
	_ = os.WriteFile(s.root+"/used", []byte("0\n"), 0o644)
	_ = os.Rename(s.root+"/used", s.root+"/sys/bus/pci/devices/0000:01:00.0/mem_info_vram_used")
	if err := cmd.Wait(); err != nil || !strings.Contains(cmd.why, "has 1000 MiB free") {
		t.Fatalf("%q, %v", cmd.why, err)
	}
}

// as runs a command as another user, who is let into the test's directories.
func (s shared) as(uid uint32, cmd *exec.Cmd) *exec.Cmd {
	if os.Getuid() != 0 {
		testbed.Lacking(s, "root, to act as other users")
	}
	for _, dir := range []string{s.root, filepath.Dir(s.root), filepath.Dir(s.locks)} {
		_ = os.Chmod(dir, 0o777)
	}
	cmd.Dir, cmd.SysProcAttr = "/", &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uid, Gid: uid}}
	return cmd
}

func TestUsersExcludeEachOther(t *testing.T) {
	s := share(t, "h100")
	owner := s.as(61001, through(s.command("best", "--", "sh", "-c", hold), "sh", "-c", `umask 077; exec "$@"`, "sh"))
	_, stdin := s.start(owner)
	if out, err := s.as(61002, s.command("best", "--", "true")).CombinedOutput(); err == nil || !strings.Contains(string(out), "claimed by 61001, sh") {
		t.Errorf("%s, %v", out, err)
	}
	_ = stdin.Close()
	_ = owner.Wait()
	if got, _ := s.start(s.as(61002, s.command("best", "--", "sh", "-c", hold))); got != "0" {
		t.Errorf("after the first user's job, the second got %q", got)
	}
}

// The kernel itself denies the access here.
func TestAUserOutsideTheGroupIsToldToJoinIt(t *testing.T) {
	s := share(t, "mi210")
	cmd := s.as(61001, s.command("check"))
	_ = os.Chown(s.root+"/dev/kfd", 0, 61500)
	_ = os.Chmod(s.root+"/dev/kfd", 0o660)
	if out, _ := cmd.Output(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), "usermod -aG 61500") {
		t.Fatalf("%v: %s", cmd.ProcessState, out)
	}
}

func TestWorkersLeaveNoProcessBehind(t *testing.T) {
	libraries := needFakes(t)
	for name, c := range map[string][2]string{"timeout": {"hang", "500ms"}, "parent killed": {"hang", "1h"}, "library forks": {"fork", "1h"}} {
		t.Run(name, func(t *testing.T) {
			root := testbed.Root(t, "h100", "host nvmlInit_v2="+c[0])
			mark := "FAKE_LOG=" + root + "/log"
			cmd := exec.Command(program, "list", "--probe", "nvml", "--timeout", c[1])
			cmd.Env = []string{"LD_LIBRARY_PATH=" + libraries, "FAKE_SPEC=" + root + "/spec", mark}
			_ = cmd.Start()
			for log := []byte{}; len(log) == 0; log, _ = os.ReadFile(root + "/log") {
				time.Sleep(10 * time.Millisecond)
			}
			if name == "parent killed" {
				_ = cmd.Process.Kill()
			}
			_ = cmd.Wait()
			all, _ := filepath.Glob("/proc/[0-9]*/environ")
			for _, path := range all {
				if env, _ := os.ReadFile(path); strings.Contains(string(env), mark) {
					gone(t, strings.Split(path, "/")[2])
				}
			}
		})
	}
}

func TestAnswersComeBeforeInputEnds(t *testing.T) {
	cmd := share(t).command("convert", "--to", "dlpack")
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	_ = cmd.Start()
	answers := bufio.NewReader(stdout)
	for i := range 3 {
		_, _ = fmt.Fprintf(stdin, "cuda:%d\ncu", i)
		if got, _ := answers.ReadString('\n'); got != fmt.Sprintf("2:%d\n", i) {
			t.Errorf("got %q", got)
		}
		_, _ = fmt.Fprint(stdin, "da\n")
		_, _ = answers.ReadString('\n')
	}
	if _ = stdin.Close(); cmd.Wait() != nil {
		t.Error(cmd.ProcessState)
	}
}

// Each line runs under a cap on memory and processor time.
func TestLimitsOfInputAndOutput(t *testing.T) {
	for line, want := range map[string]string{
		`head -c 50000000 /dev/zero | tr '\0' x | devctl parse`:                                     "line 1: \"xxx",
		`devctl convert --to torch </dev/zero`:                                                      "at most 4 KiB",
		`{ head -c 50000000 /dev/zero; printf '\ncpu\n'; } | devctl convert --to dlpack -k`:         "\n1:0\n",
		`devctl list --inventory /dev/zero`:                                                         "at most 16 MiB",
		`yes | devctl check --inventory -`:                                                          "no inventory",
		`yes '[[' | devctl list --inventory -`:                                                      "at most 16 MiB",
		`{ printf 'schema: 1\ndevices:\n'; yes ' - {}' | head -n 2000000; } | devctl --inventory -`: "at most",
		`yes bad | head -n 100000 | devctl parse -k 2>&1 >/dev/null | tail -n 1`:                    "and 99980 more",
		`yes cpu | devctl convert --to dlpack | head -n 1; echo end`:                                "1:0\nend\n",
		`devctl list --probe files >/dev/full; echo $?`:                                             "no space left on device",
		`yes cpu | devctl convert --to dlpack >/dev/full || echo failed`:                            "failed",
	} {
		cmd := exec.Command("sh", "-c", "ulimit -t 20; ulimit -d 500000; "+line)
		cmd.Env = append(os.Environ(), "PATH="+bin+":"+os.Getenv("PATH"))
		if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), want) || len(out) > 600 || strings.Contains(string(out), "broken pipe") {
			t.Errorf("%s\ngave %.700s", line, out)
		}
	}
}
