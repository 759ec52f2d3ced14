//go:build unix && !linux

package child

import (
	"os"
	"syscall"
	"time"
)

func tied() *syscall.SysProcAttr { return &syscall.SysProcAttr{} }

// followParent watches for the parent's death, of which only Linux gives notice.
func followParent() {
	go func() {
		for parent := os.Getppid(); os.Getppid() == parent && parent != 1; {
			time.Sleep(100 * time.Millisecond)
		}
		os.Exit(1)
	}()
}
