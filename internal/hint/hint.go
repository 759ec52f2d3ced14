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
