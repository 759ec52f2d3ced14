//go:build (linux || darwin) && !static

package dl

import (
	"os"
	"path"
	"runtime"
	"strings"

	"github.com/ebitengine/purego"
)

// Available reports whether this build can load libraries.
const Available = true

func open(name string) (Lib, error) {
	isForThisSystem := strings.Contains(name, ".so") == (runtime.GOOS == "linux") && !strings.HasSuffix(name, ".dll")
	if !isForThisSystem && !path.IsAbs(name) {
		return Lib{}, os.ErrNotExist
	}
	// The reason for a failure is kept for the thread, and purego fetches it with a second call.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	return search(name)
}

func load(file string) (Lib, error) {
	handle, err := purego.Dlopen(file, purego.RTLD_LAZY|purego.RTLD_LOCAL)
	if err != nil {
		return Lib{}, err
	}
	const origin, longestPath = 6, 4096 // RTLD_DI_ORIGIN, which only glibc has, and PATH_MAX
	lib, directory := Lib{handle: handle}, make([]byte, longestPath)
	if dlinfo := symbol(purego.RTLD_DEFAULT, "dlinfo"); dlinfo != 0 && int32(invoke(dlinfo, []any{handle, origin, directory})) == 0 {
		lib.Path = path.Join(Text(directory), path.Base(file))
	}
	return lib, nil
}

func symbol(handle uintptr, name string) uintptr {
	fn, _ := purego.Dlsym(handle, name)
	return fn
}

func call(fn uintptr, args ...uintptr) uintptr {
	r, _, _ := purego.SyscallN(fn, args...)
	return r
}

var (
	// builtInDirectories are off the loader's path, but the programs that are built for them name them.
	builtInDirectories = []string{"/opt/rocm/lib", "/run/opengl-driver/lib"}
	// mountedDirectories are where WSL and Kubernetes' device plugins put a driver. A program
	// finds it there only if the loader has been told, so devctl does not use it either.
	mountedDirectories = []string{"/usr/lib/wsl/lib", "/usr/local/nvidia/lib64", "/usr/local/nvidia/lib"}
)

// search loads a library if a job could.
func search(name string) (Lib, error) {
	lib, notFound := load(name)
	if notFound == nil {
		return lib, nil
	}
	for _, directory := range builtInDirectories {
		if lib, err := load(path.Join(directory, name)); err == nil {
			lib.Directory = directory
			return lib, nil
		}
	}
	for _, directory := range mountedDirectories {
		if _, err := load(path.Join(directory, name)); err == nil {
			return Lib{}, &OffPathError{name, directory}
		}
	}
	return Lib{}, notFound
}
