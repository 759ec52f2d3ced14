package dl

import (
	"errors"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

// Available reports whether this build can load libraries.
const Available = true

// open takes a full path or searches System32 alone, so that a file in the current directory cannot pass as a driver.
func open(name string) (Lib, error) {
	flags, path := uintptr(windows.LOAD_LIBRARY_SEARCH_SYSTEM32), ""
	if filepath.IsAbs(name) { // the libraries that it needs may lie beside it
		flags, path = flags|windows.LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR, name
	}
	if strings.HasSuffix(name, ".dll") {
		if handle, err := windows.LoadLibraryEx(name, 0, flags); err == nil {
			return Lib{Path: path, handle: uintptr(handle)}, nil
		}
	}
	return Lib{}, errors.New("the library is not in System32")
}

func symbol(handle uintptr, name string) uintptr {
	fn, _ := windows.GetProcAddress(windows.Handle(handle), name)
	return fn
}

func call(fn uintptr, args ...uintptr) uintptr {
	r, _, _ := syscall.SyscallN(fn, args...)
	return r
}
