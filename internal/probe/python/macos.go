package python

import (
	"cmp"
	"path/filepath"
)

// behindAppleShim returns the interpreter that /usr/bin/python3 starts on a Mac: that of the developer tools.
func (f Finder) behindAppleShim(python string) string {
	if f.OS != "darwin" || python != "/usr/bin/python3" {
		return python
	}
	for _, tools := range []string{ // in the order in which xcrun looks
		f.getenv("DEVELOPER_DIR"), "/var/db/xcode_select_link",
		"/Applications/Xcode.app/Contents/Developer", "/Library/Developer/CommandLineTools",
	} {
		if tools != "" && exists(tools) {
			return cmp.Or(executable(filepath.Join(tools, "usr/bin/python3")), python)
		}
	}
	return python
}
