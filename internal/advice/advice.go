// Package advice has the parts of a fix that depend on where the user is. It does no I/O.
package advice

import (
	"strings"

	"devctl/internal/device"
)

// Place is where devctl runs, as far as that decides what its user can do.
type Place int

// The places.
const (
	Linux Place = iota
	Container
	SlurmJob
	WSL
	Windows
	Mac
)

// For returns the place where an inventory was taken. Where several apply, it is the one that controls the GPUs.
func For(inv *device.Inventory) Place {
	switch {
	case inv.OS == "windows":
		return Windows
	case inv.OS == "darwin":
		return Mac
	case inv.InSlurmJob:
		return SlurmJob
	case inv.InContainer:
		return Container
	case inv.WSL:
		return WSL
	}
	return Linux
}

// HasWindowsDriver reports whether the GPU's driver is Windows', as it is under WSL too.
func (p Place) HasWindowsDriver() bool { return p == Windows || p == WSL }

// Log names where the driver's messages are.
func (p Place) Log() string {
	switch p {
	case Windows, WSL:
		return "Windows' Event Viewer"
	case Mac:
		return "the Console app"
	case Container:
		return "the host's dmesg"
	}
	return "dmesg"
}

// AsAdmin says how to run a command that changes a GPU.
func (p Place) AsAdmin(command string) string {
	switch p {
	case Windows, WSL:
		return command + " in an administrator's PowerShell"
	case Container:
		return "sudo " + command + " on the host"
	}
	return "sudo " + command
}

// RestartDriver says how to get a driver going again. onLinux is how to do that without a reboot.
func (p Place) RestartDriver(onLinux string) string {
	switch p {
	case Windows:
		return "restart Windows; if that does not help, reinstall the graphics driver"
	case WSL:
		return "run wsl --shutdown in Windows; if that does not help, restart Windows and update its graphics driver"
	case Mac:
		return "restart the Mac"
	case Container:
		return "restart the container, which may have lost its GPUs; if that does not help, on the host " + onLinux + " or reboot"
	}
	return onLinux + " or reboot"
}

// GrantGPU says how a job gets a GPU that it was not given. containerOptions are Docker's.
func (p Place) GrantGPU(containerOptions string) string {
	switch p {
	case SlurmJob:
		return "ask Slurm for it, as with --gpus=1"
	case Container:
		return "start the container with " + containerOptions
	}
	return "ask the scheduler for it or start the container with " + containerOptions
}

// Unset says how to remove a variable.
func (p Place) Unset(variable string) string {
	if p == Windows {
		return "run Remove-Item Env:" + variable
	}
	return "unset " + variable
}

// LibraryPath is the variable that says where programs look for libraries.
func (p Place) LibraryPath() string {
	switch p {
	case Windows:
		return "PATH"
	case Mac:
		return "DYLD_LIBRARY_PATH"
	}
	return "LD_LIBRARY_PATH"
}

// Quote makes a text one word for the system's shell, which on Windows is PowerShell.
func (p Place) Quote(word string) string {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/:._+-"
	switch {
	case strings.Trim(word, safe) == "":
		return word
	case p == Windows: // where curly quotes count as straight ones
		return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(word) + "'"
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Program is Quote for the first word of a command. PowerShell takes a quoted one for a mere string.
func (p Place) Program(path string) string {
	if quoted := p.Quote(path); p == Windows && quoted != path {
		return "& " + quoted
	}
	return p.Quote(path)
}
