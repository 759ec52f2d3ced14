// Package conformance checks the built program against captures of real
// machines and recorded cases, which are not part of the repository. Run it
// with "make conformance SHARED=dir".
package conformance
