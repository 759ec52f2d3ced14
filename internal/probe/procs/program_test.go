package procs

import (
	"os/user"
	"runtime"
	"strings"
	"testing"
)

func TestAMacsProcessHasItsScriptAndNoVariable(t *testing.T) {
	const python = "/Library/Frameworks/Python.framework/Python"
	for arguments, want := range map[string]string{
		"\x03\x00\x00\x00" + python + "\x00\x00\x00Python\x00-u\x00src/train.py\x00TOKEN=secret\x00": "Python train.py",
		"\x01\x00\x00\x00" + python + "\x00Python\x00TOKEN=secret\x00":                               "Python ",
	} {
		if command, script := macProgram([]byte(arguments)); command+" "+script != want {
			t.Errorf("got %q and %q, want %q", command, script, want)
		}
	}
}

func FuzzMacProgram(f *testing.F) {
	f.Add([]byte("\x02\x00\x00\x00/bin/sh\x00sh\x00run.sh\x00"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		if command, script := macProgram(raw); strings.Contains(command+script, "\x00") {
			t.Errorf("got %q and %q", command, script)
		}
	})
}

func TestAWindowsScriptHasItsBaseName(t *testing.T) {
	if got := Script([]string{`C:\Python312\python.exe`, `C:\work\train.py`}); got != "train.py" {
		t.Errorf("got %q", got)
	}
}

// A Mac's users are not in /etc/passwd.
func TestAUserIsNamedAsTheSystemNamesThem(t *testing.T) {
	current, err := user.Current()
	if err == nil && runtime.GOOS != "windows" && UserName(current.Uid) != current.Username {
		t.Errorf("got %s, want %s", UserName(current.Uid), current.Username)
	}
}
