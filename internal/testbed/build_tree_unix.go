//go:build unix

package testbed

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// tree writes files and remembers what went wrong.
type tree struct {
	root string
	err  error
}

func (t *tree) note(err error) { t.err = errors.Join(t.err, err) }

func (t *tree) dir(path string) { t.note(os.MkdirAll(filepath.Join(t.root, path), 0o755)) }

// at returns the full path of a file, having made its directory.
func (t *tree) at(path string) string {
	t.dir(filepath.Dir(path))
	return filepath.Join(t.root, path)
}

func (t *tree) file(path string, format string, args ...any) {
	t.note(os.WriteFile(t.at(path), fmt.Appendf(nil, format+"\n", args...), 0o644))
}

func (t *tree) link(path, target string) {
	relative, _ := filepath.Rel(filepath.Dir(path), target)
	t.note(os.Symlink(relative, t.at(path)))
}

// trap makes a file whose reader waits for ever.
func (t *tree) trap(path string) {
	_ = os.Remove(t.at(path))
	t.note(unix.Mkfifo(t.at(path), 0o644))
}

// node makes a stand-in for a device node, which anyone may open.
func (t *tree) node(name string) {
	t.file("dev/"+name, "")
	t.note(os.Chmod(t.at("dev/"+name), 0o666))
}

// bind links a device and a driver of its bus to each other. No driver leaves it unbound.
func (t *tree) bind(dir, bus, driver string) {
	if driver != "" {
		driverDir := "sys/bus/" + bus + "/drivers/" + driver
		t.link(driverDir+"/"+filepath.Base(dir), dir)
		t.link(dir+"/driver", driverDir)
	}
}
