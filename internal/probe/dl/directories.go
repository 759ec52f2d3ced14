package dl

import "errors"

// OffPathError says that a library is installed where programs do not look for it.
type OffPathError struct{ Name, Directory string }

func (e *OffPathError) Error() string {
	return e.Name + " is in " + e.Directory + ", which is not on the loader's path"
}

// DirectoryOf returns where a library that was not loaded is installed, or "".
func DirectoryOf(err error) string {
	if offPath, ok := errors.AsType[*OffPathError](err); ok {
		return offPath.Directory
	}
	return ""
}
