package procs

import (
	"cmp"
	"context"
	"os/exec"
	"os/user"
	"strconv"
	"strings"
	"sync"
	"time"

	"devctl/internal/device"
)

// Describe returns a process with its user, program, age and job, as far as they can be seen.
func Describe(root string, pid int) device.Process {
	f, dir := finder{root: root}, "proc/"+strconv.Itoa(pid)
	p := device.Process{PID: pid, Seconds: f.secondsRunning(dir), Job: jobOf(f.read(dir, "cgroup"))}
	p.Command, p.Script = program(f.read(dir, "comm"), strings.Split(f.read(dir, "cmdline"), "\x00"))
	_, ids, _ := strings.Cut(f.read(dir, "status"), "\nUid:")
	for uid := range strings.FieldsSeq(ids) { // the first is the real one
		p.User = f.userName(uid)
		break
	}
	return p
}

// secondsRunning compares the process's start with the time since boot; see proc_pid_stat(5).
func (f finder) secondsRunning(dir string) *int {
	const ticksPerSecond = 100
	start, err := strconv.Atoi(ParseStat(f.read(dir, "stat")).Start)
	seconds := f.uptime() - start/ticksPerSecond
	if err != nil || seconds < 0 {
		return nil
	}
	return &seconds
}

// uptime is in seconds, and 0 if it is not known. The clock comes first, since a container may have a file of its own.
func (f finder) uptime() int {
	if f.root == "" {
		return bootClock()
	}
	whole, _, _ := strings.Cut(f.read("proc/uptime"), ".")
	seconds, _ := strconv.Atoi(whole)
	return seconds
}

// userNames remembers each user that has been looked up, since a watch would ask again every second.
var userNames sync.Map

// UserName returns the name of one of this machine's users, or else the number.
func UserName(uid string) string { return finder{}.userName(uid) }

// userName returns the name of a user, or else the number.
func (f finder) userName(uid string) string {
	key := [2]string{f.root, uid}
	if name, known := userNames.Load(key); known {
		return name.(string)
	}
	var name string
	if f.root != "" {
		name = nameInPasswd(f.read("etc/passwd"), uid)
	} else if account, err := user.LookupId(uid); err == nil {
		name = account.Username
	} else {
		name = nameInPasswd(askDirectory(uid), uid)
	}
	name = cmp.Or(name, uid)
	userNames.Store(key, name)
	return name
}

func nameInPasswd(passwd, uid string) string {
	for line := range strings.Lines(passwd) {
		if fields := strings.SplitN(line, ":", 4); len(fields) == 4 && fields[2] == uid {
			return fields[0]
		}
	}
	return ""
}

// askDirectory asks for a user that is not in /etc/passwd, as most of a cluster's are not.
// On Linux without cgo, os/user knows nothing of LDAP.
func askDirectory(uid string) string {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	entry, _ := exec.CommandContext(ctx, "getent", "passwd", uid).Output()
	return string(entry)
}

// Stat is what devctl uses of /proc/PID/stat. Start is in clock ticks since boot.
type Stat struct{ State, Threads, Start string }

// ParseStat returns the zero Stat for a text that is cut short.
func ParseStat(text string) Stat {
	// These count from the end of the program's name, which may hold any character.
	const state, threads, start = 0, 17, 19
	fields := strings.Fields(text[strings.LastIndexByte(text, ')')+1:])
	if len(fields) <= start {
		return Stat{}
	}
	return Stat{fields[state], fields[threads], fields[start]}
}
