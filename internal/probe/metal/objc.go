package metal

import (
	"sync"

	"devctl/internal/probe/dl"
)

var openObjC = sync.OnceValues(func() (dl.Lib, error) { return dl.Open("/usr/lib/libobjc.A.dylib") })

func framework(name string) func() (dl.Lib, error) {
	return sync.OnceValues(func() (dl.Lib, error) {
		return dl.Open("/System/Library/Frameworks/" + name + ".framework/" + name)
	})
}

// object is an Objective-C object, or nil. Core Foundation's strings, dictionaries and numbers are such objects too.
type object uintptr

func class(name string) object {
	objc, _ := openObjC()
	return object(objc.Word("objc_getClass", name))
}

// send sends a message whose arguments and result are integers or pointers. One to nil does nothing, and returns zero.
func (o object) send(selector string, args ...any) uintptr {
	objc, _ := openObjC()
	return objc.Word("objc_msgSend", append([]any{o, objc.Word("sel_registerName", selector)}, args...)...)
}

func (o object) get(selector string, args ...any) object { return object(o.send(selector, args...)) }

// is asks for a BOOL, which fills only the low byte of the result.
func (o object) is(selector string, args ...any) bool { return uint8(o.send(selector, args...)) != 0 }

func (o object) release() { o.send("release") }

// as returns the object if it is of a class, and otherwise nil. A message that an object does not know ends the process.
func (o object) as(className string) object {
	if !o.is("isKindOfClass:", class(className)) {
		return 0
	}
	return o
}

func newString(s string) object { return class("NSString").get("stringWithUTF8String:", s) }

// text is "" for anything but a string.
func (o object) text() string { return dl.Text(dl.ArrayAt[byte](o.as("NSString").send("UTF8String"))) }

// elements is empty for anything but an array.
func (o object) elements() (all []object) {
	array := o.as("NSArray")
	for i := range array.send("count") {
		all = append(all, array.get("objectAtIndex:", i))
	}
	return all
}

// number returns a dictionary's entry, or nil if that is no number.
func (o object) number(key string) *uint64 {
	entry := o.as("NSDictionary").get("objectForKey:", newString(key)).as("NSNumber")
	if entry == 0 {
		return nil
	}
	return new(uint64(entry.send("unsignedLongLongValue")))
}
