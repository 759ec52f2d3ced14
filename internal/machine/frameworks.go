package machine

import (
	"sync"

	"devctl/internal/device"
	"devctl/internal/probe/host"
	"devctl/internal/probe/python"
)

// frameworkSearch waits for a search that has been started.
type frameworkSearch func() device.Frameworks

func (m *Machine) searchFrameworks() frameworkSearch {
	finder := python.Finder{LookupEnv: m.LookupEnv, OS: host.OS, OnlyTorch: m.Detail < device.DetailRow}
	search := sync.OnceValue(func() device.Frameworks {
		switch {
		case m.Root != "": // this machine's Python knows nothing of it
			return device.Frameworks{}
		case m.Python != "":
			return finder.Import(m.Python, m.Timeout)
		}
		return finder.Find(m.Command)
	})
	go search()
	return search
}
