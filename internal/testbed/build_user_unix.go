//go:build unix

package testbed

import (
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
)

// ordinaryUser is for a host with user=NAME, which scripts/on-machine then shows to that user and not to root.
// The machine gets a whole proc, and Debian's permissions for someone who sits at it and is in no group:
// the render nodes open, since logind grants them to the seat, and /dev/kfd and the kernel's log do not.
// Only root can build it.
func (t *tree) ordinaryUser(h line) {
	if !h.has("user") {
		return
	}
	const renderGroup = 105
	t.addUser(h["user"])
	t.file("user", "%d", uidOf(h["user"]))
	t.file("etc/group", "root:x:0:\nrender:x:%d:", renderGroup)
	for node, mode := range map[string]os.FileMode{"kfd": 0o660, "kmsg": 0o600} {
		if path := t.at("dev/" + node); os.Chmod(path, mode) == nil {
			t.note(os.Chown(path, 0, renderGroup))
		}
	}

	// scripts/on-machine mounts the real proc on proc/real.
	t.dir("proc/real")
	t.link("proc/self/exe", "proc/real/self/exe")
	t.link("proc/sys", "proc/real/sys")
	namespace := "pid:[4026531836]" // the kernel's first
	if h.has("container") {
		namespace = "pid:[4026532500]"
	}
	t.note(os.Symlink(namespace, t.at("proc/self/ns/pid")))
	t.note(os.Mkdir(t.at("proc/1/fd"), 0o500)) // root's processes are closed to the user
}

func uidOf(user string) uint32 { return 1000 + crc32.ChecksumIEEE([]byte(user))%50000 }

func (t *tree) addUser(user string) {
	passwd, _ := os.ReadFile(filepath.Join(t.root, "etc/passwd"))
	if !strings.Contains("\n"+string(passwd), "\n"+user+":") {
		t.file("etc/passwd", "%s%s:x:%d:%[3]d::/:/bin/sh", passwd, user, uidOf(user))
	}
}
