//go:build unix

package sysfs

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"devctl/internal/device"
)

// addPorts asks all adapters at once. Their firmware answers, so a read may never return; the ports then stay unknown.
func (s *scan) addPorts(nics []device.NIC) {
	const longest = 2 * time.Second
	waiting, stop := context.WithTimeout(context.Background(), min(cmp.Or(s.Timeout, longest), longest))
	defer stop()
	type answer struct {
		nic   int
		ports []device.Port
	}
	answers := make(chan answer, len(nics))
	for i, nic := range nics {
		ports := s.root.sub("sys/class/infiniband/" + nic.Name + "/ports")
		go func() {
			defer ports.close()
			answers <- answer{i, readPorts(ports)}
		}()
	}
	for range nics {
		select {
		case a := <-answers:
			nics[a.nic].Ports = a.ports
		case <-waiting.Done():
			return
		}
	}
}

// readPorts reads a state such as "4: ACTIVE" and a rate such as "400 Gb/sec (4X NDR)". It gives all ports or none.
func readPorts(directory dir) (ports []device.Port) {
	ask := func(file string) string {
		content, _ := directory.readInto(make([]byte, 64), file, 0)
		return trim(content)
	}
	for number := 1; directory.exists(strconv.Itoa(number)); number++ {
		name := strconv.Itoa(number)
		_, state, found := strings.Cut(ask(name+"/state"), ": ")
		if !found {
			return nil
		}
		port := device.Port{Number: number, State: strings.ToLower(state)}
		if port.IsUp() { // others show a rate too, which means nothing
			rate, _, _ := strings.Cut(ask(name+"/rate"), " ")
			gbps, err := strconv.ParseFloat(rate, 64)
			if err != nil || strings.Trim(rate, "0123456789.") != "" { // ParseFloat also takes "inf"
				return nil
			}
			port.Gbps = gbps
		}
		ports = append(ports, port)
	}
	return ports
}
