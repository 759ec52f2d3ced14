// Package dl calls C libraries without cgo. It is meant for a short-lived
// worker process: it never unloads a library or frees a buffer.
package dl

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"unsafe"
)

// Lib is a loaded library.
type Lib struct{ handle uintptr }

// Missing is what Call returns for a function that the library lacks.
const Missing = math.MinInt32

// Open loads the first of the named libraries that this system has.
func Open(names ...string) (Lib, error) {
	first := errors.New("this system has no such library")
	for i, name := range names {
		handle, err := open(name)
		if err == nil {
			return Lib{handle}, nil
		}
		if i == 0 {
			first = err
		}
	}
	return Lib{}, first
}

// Call calls a function that returns a 32-bit code. An argument is an integer or a Buf.
func (l Lib) Call(name string, args ...any) int32 {
	fn := symbol(l.handle, name)
	if fn == 0 {
		return Missing
	}
	return invoke(fn, args)
}

// Method calls a slot of a COM object's table.
func Method(object uintptr, slot int, args ...any) int32 {
	table := *(**[64]uintptr)(*(*unsafe.Pointer)(unsafe.Pointer(&object)))
	return invoke(table[slot], append([]any{object}, args...))
}

func invoke(fn uintptr, args []any) int32 {
	words := make([]uintptr, len(args))
	for i, arg := range args {
		switch v := arg.(type) {
		case Buf:
			words[i] = v.address()
		case uintptr:
			words[i] = v
		case int:
			words[i] = uintptr(v)
		default:
			panic(fmt.Sprintf("dl: argument of type %T", arg))
		}
	}
	return int32(call(fn, words...))
}

// Buf is memory that C reads and writes, addressed by the offsets of a header's layout.
type Buf []byte

// held keeps every buffer on the heap and alive, since C holds bare addresses.
var held struct {
	sync.Mutex
	bufs []Buf
}

// New returns zeroed, aligned memory.
func New(size int) Buf {
	b := make(Buf, size, max(16, (size+15)&^15))
	held.Lock()
	defer held.Unlock()
	held.bufs = append(held.bufs, b)
	return b
}

// Tagged returns a struct whose first field is a type or version tag.
func Tagged(size int, tag uint32) Buf { return New(size).SetU32(0, tag) }

// CString returns s with a final NUL.
func CString(s string) Buf {
	b := New(len(s) + 1)
	copy(b, s)
	return b
}

func (b Buf) address() uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(b))) }

// U32 reads a field.
func (b Buf) U32(at int) uint32 { return binary.NativeEndian.Uint32(b[at:]) }

// Int reads a 32-bit field.
func (b Buf) Int(at int) int { return int(b.U32(at)) }

// U64 reads a field.
func (b Buf) U64(at int) uint64 { return binary.NativeEndian.Uint64(b[at:]) }

// Handle reads a pointer field.
func (b Buf) Handle(at int) uintptr { return uintptr(b.U64(at)) }

// SetU32 writes a field.
func (b Buf) SetU32(at int, v uint32) Buf {
	binary.NativeEndian.PutUint32(b[at:], v)
	return b
}

// SetPointer makes a field point at another buffer.
func (b Buf) SetPointer(at int, to Buf) Buf {
	binary.NativeEndian.PutUint64(b[at:], uint64(to.address()))
	return b
}

// Text reads a C string. Some drivers return names that are not UTF-8.
func (b Buf) Text() string {
	text, _, _ := bytes.Cut(b, []byte{0})
	return strings.TrimSpace(strings.ToValidUTF8(string(text), ""))
}

// MaxCount bounds every count that a driver returns.
const MaxCount = 1024

// List calls an enumerator that takes a count and an array last, first for
// the count. Each element has the given size and starts with tag.
func (l Lib) List(name string, size int, tag uint32, args ...any) (elements []Buf, code int32) {
	count := New(4)
	if code = l.Call(name, append(args, count, 0)...); code != 0 || count.Int(0) == 0 {
		return nil, code
	}
	n := min(count.Int(0), MaxCount)
	array := New(n * size)
	for i := range n {
		elements = append(elements, array[i*size:(i+1)*size].SetU32(0, tag))
	}
	if code = l.Call(name, append(args, count.SetU32(0, uint32(n)), array)...); code != 0 {
		return nil, code
	}
	return elements[:min(n, count.Int(0))], 0
}

// Handles is List for an array of handles.
func (l Lib) Handles(name string, args ...any) (handles []uintptr, code int32) {
	elements, code := l.List(name, 8, 0, args...)
	for _, e := range elements {
		handles = append(handles, e.Handle(0))
	}
	return handles, code
}
