//go:build !darwin

package metal

import "errors"

func list() ([]GPU, error) { return nil, errors.New("only macOS has Metal") }
