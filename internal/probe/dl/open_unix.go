//go:build (linux || darwin) && !static

package dl

import (
	"os"
	"runtime"
	"strings"

	"github.com/ebitengine/purego"
)

// Available reports whether this build can load libraries.
const Available = true

func open(name string) (uintptr, error) {
	if strings.HasSuffix(name, ".dll") || strings.Contains(name, ".so") != (runtime.GOOS == "linux") {
		return 0, os.ErrNotExist
	}
	const mode = purego.RTLD_LAZY | purego.RTLD_LOCAL
	handle, err := purego.Dlopen(name, mode)
	// WSL, ROCm and NixOS keep drivers off the loader's path.
	for _, dir := range [...]string{"/usr/lib/wsl/lib/", "/opt/rocm/lib/", "/run/opengl-driver/lib/"} {
		if err == nil {
			break
		}
		if h, e := purego.Dlopen(dir+name, mode); e == nil {
			handle, err = h, nil
		}
	}
	return handle, err
}

func symbol(handle uintptr, name string) uintptr {
	fn, _ := purego.Dlsym(handle, name)
	return fn
}

func call(fn uintptr, args ...uintptr) uintptr {
	r, _, _ := purego.SyscallN(fn, args...)
	return r
}
