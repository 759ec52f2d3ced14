package machine

import (
	"slices"

	"devctl/internal/device"
	"devctl/internal/probe"
	"devctl/internal/probe/source"
	"devctl/internal/probe/sysfs"
)

// IsAwake reports whether a device is there and not suspended. It reads nothing that would keep it so.
func IsAwake(root string, id device.ID) bool {
	files, goos, _ := probe.Files(sysfs.Options{Root: root})
	i := slices.IndexFunc(files.Devices, func(s source.Reading) bool { return s.ID == string(id) })
	if i < 0 {
		return goos == "windows" // where only the sleeping ones are known without a library
	}
	return !files.Devices[i].Asleep
}
