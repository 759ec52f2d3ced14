//go:build integration && linux

// Unplug runs a command, and has the kernel remove a PCI device at an exact point of it: while the command waits
// to open, for the Nth time, the device's directory or anything in it. It runs in the guest, as root.
//
//	unplug ADDRESS N COMMAND...
//
// The exit status is the command's. If the command opens fewer than N, the device stays.
package main

import (
	"encoding/binary"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func main() {
	if len(os.Args) < 4 {
		log.Fatal("usage: unplug ADDRESS N COMMAND...")
	}
	address := os.Args[1]
	n, err := strconv.Atoi(os.Args[2])
	must(err)

	// This is opened first, because every later open in sysfs waits for this program's consent.
	remove, err := os.OpenFile("/sys/bus/pci/devices/"+address+"/remove", os.O_WRONLY, 0)
	must(err)
	watch, err := unix.FanotifyInit(unix.FAN_CLASS_CONTENT|unix.FAN_CLOEXEC, unix.O_RDONLY)
	must(err)
	const onEveryOpen = unix.FAN_OPEN_PERM | unix.FAN_ONDIR
	must(unix.FanotifyMark(watch, unix.FAN_MARK_ADD|unix.FAN_MARK_MOUNT, onEveryOpen, unix.AT_FDCWD, "/sys"))

	opened := 0
	go beforeEachOpen(os.NewFile(uintptr(watch), "fanotify"), func(path string) {
		if !strings.Contains(path, address) {
			return
		}
		opened++
		if opened == n {
			_, err := remove.WriteString("1")
			must(err)
		}
	})

	command := exec.Command(os.Args[3], os.Args[4:]...)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	must(command.Start())
	_ = command.Wait() // its status is passed on
	os.Exit(command.ProcessState.ExitCode())
}

// beforeEachOpen calls visit with each path that a process is opening, and then lets that process go on.
func beforeEachOpen(watch *os.File, visit func(path string)) {
	for {
		var event unix.FanotifyEventMetadata
		must(binary.Read(watch, binary.NativeEndian, &event))
		path, err := os.Readlink(fmt.Sprint("/proc/self/fd/", event.Fd))
		must(err)
		visit(path)
		must(binary.Write(watch, binary.NativeEndian, unix.FanotifyResponse{Fd: event.Fd, Response: unix.FAN_ALLOW}))
		must(unix.Close(int(event.Fd)))
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
