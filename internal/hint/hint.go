// Package hint lets an error say what to try next.
package hint

import (
	"errors"
	"fmt"
)

type hinted struct {
	error
	hint string
}

func (e hinted) Hint() string  { return e.hint }
func (e hinted) Unwrap() error { return e.error }

// Errorf is fmt.Errorf with a next step attached.
func Errorf(next, format string, args ...any) error {
	return hinted{fmt.Errorf(format, args...), next}
}

// Of returns the next step that err or an error inside it offers, or "".
func Of(err error) string {
	var h interface{ Hint() string }
	if errors.As(err, &h) {
		return h.Hint()
	}
	return ""
}

// alternatives is an error with several things to try.
type alternatives struct {
	error
	steps []string
}

func (e alternatives) Unwrap() error { return e.error }

// With attaches several things to try to an error.
func With(err error, steps ...string) error { return alternatives{err, steps} }

// Steps returns each thing to try after err.
func Steps(err error) []string {
	if several, ok := errors.AsType[alternatives](err); ok {
		return several.steps
	}
	if next := Of(err); next != "" {
		return []string{next}
	}
	return nil
}
