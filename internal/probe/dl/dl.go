// Package dl calls C libraries without cgo. It is meant for a worker process, and never unloads a library.
//
// C structs are Go structs that start with a structs.HostLayout field. A test holds each
// to its vendor's header with package cheader. A call takes a pointer to one:
//
//	var memory memoryInfo
//	code := returnCode(lib.Call("nvmlDeviceGetMemoryInfo", handle, &memory))
//
// A pointer inside a struct is an unsafe.Pointer that comes from [Pins].
// A probe is asked many times, and opens its library once: see package source.
package dl

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"strings"
	"unsafe"
)

// Missing is what Call returns for a function that the library lacks.
const Missing = math.MinInt32

// MaxCount bounds every count that a driver returns.
const MaxCount = 1024

// Lib is a loaded library. It may be copied, and used from several goroutines.
type Lib struct {
	// Path is the file that was loaded, where the system tells.
	Path string
	// Directory is set if that file is off the loader's path, so that only programs which name the directory find it.
	Directory string

	handle uintptr
}

// Open loads the first of the named libraries that this system has.
func Open(names ...string) (Lib, error) {
	first := errors.New("this system has no such library")
	for i, name := range names {
		lib, err := open(name)
		if err == nil {
			return lib, nil
		}
		if i == 0 {
			first = err
		}
	}
	return Lib{}, first
}

// Call calls a function that returns a 32-bit code, or nothing. An argument is one of:
//   - an integer of any type, which includes a handle kept as a uintptr;
//   - a pointer, or a slice, which stands for the address of its first element;
//   - a string, which is passed as a C string;
//   - nil, for a null pointer.
//
// The function must not keep an address after it returns.
func (l Lib) Call(name string, args ...any) int32 {
	fn := symbol(l.handle, name)
	if fn == 0 {
		return Missing
	}
	return int32(invoke(fn, args))
}

// Word is Call for a function that returns a pointer or a 64-bit number. It gives 0 if the library lacks the function.
func (l Lib) Word(name string, args ...any) uintptr {
	fn := symbol(l.handle, name)
	if fn == 0 {
		return 0
	}
	return invoke(fn, args)
}

// Method calls a slot of a COM object's table, with arguments as for Call.
func Method(object uintptr, slot int, args ...any) int32 {
	table := *(**[64]uintptr)(*(*unsafe.Pointer)(unsafe.Pointer(&object)))
	return int32(invoke(table[slot], append([]any{object}, args...)))
}

func invoke(fn uintptr, args []any) uintptr {
	var pins Pins
	defer pins.Release()
	words := make([]uintptr, len(args))
	for i, arg := range args {
		switch value := reflect.ValueOf(arg); {
		case value.CanInt():
			words[i] = uintptr(value.Int())
		case value.CanUint():
			words[i] = uintptr(value.Uint())
		default:
			words[i] = uintptr(pins.Pointer(arg))
		}
	}
	return call(fn, words...)
}

// Pins keeps Go memory in place while C may follow pointers to it. The zero value is ready to use:
//
//	var pins dl.Pins
//	defer pins.Release()
//	properties.Next = pins.Pointer(&busInfo)
type Pins struct{ pinner runtime.Pinner }

// Pointer pins a pointer's target, a slice's elements or a C copy of a string, and returns the address.
func (p *Pins) Pointer(to any) unsafe.Pointer {
	switch value := reflect.ValueOf(to); value.Kind() {
	case reflect.Invalid:
		return nil
	case reflect.String:
		return p.Pointer(append([]byte(value.String()), 0))
	case reflect.Pointer, reflect.Slice, reflect.UnsafePointer:
		address := value.UnsafePointer()
		if address != nil {
			p.pinner.Pin(address)
		}
		return address
	}
	panic(fmt.Sprintf("dl: C cannot take a %T", to))
}

// Release unpins everything.
func (p *Pins) Release() { p.pinner.Unpin() }

// Text reads a C string from an array. Some drivers return names that are not UTF-8.
func Text(array []byte) string {
	text, _, _ := bytes.Cut(array, []byte{0})
	return strings.TrimSpace(strings.ToValidUTF8(string(text), ""))
}

// ArrayAt returns the elements at an address in C's memory, up to the first that is zero. The address may be null.
func ArrayAt[T byte | uint16](address uintptr) (elements []T) {
	at := *(*unsafe.Pointer)(unsafe.Pointer(&address))
	for ; at != nil && *(*T)(at) != 0; at = unsafe.Add(at, unsafe.Sizeof(T(0))) {
		elements = append(elements, *(*T)(at))
	}
	return elements
}

// Enumerate calls a function whose last arguments are a 32-bit count and an array: first for the count,
// then for the elements. Each element starts as a copy of blank, which carries the type tag if the API has one.
// Any code but zero gives no elements.
func Enumerate[T any](l Lib, name string, blank T, args ...any) (elements []T, code int32) {
	var count uint32
	code = l.Call(name, append(args, &count, nil)...)
	if code != 0 || count == 0 {
		return nil, code
	}
	count = min(count, MaxCount)
	elements = make([]T, count)
	for i := range elements {
		elements[i] = blank
	}
	code = l.Call(name, append(args, &count, elements)...)
	if code != 0 {
		return nil, code
	}
	return elements[:min(count, uint32(len(elements)))], 0
}
