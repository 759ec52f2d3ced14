package cli

import (
	"bytes"
	"cmp"
	"io"
	"iter"
	"slices"

	"devctl/internal/device"
	"devctl/internal/notation"
	"devctl/internal/render"
	"devctl/internal/saved"
)

// listing is what list and ps share: which devices to show, and where.
type listing struct {
	*globalOptions
	output outputOptions
	names  []string
	vendor device.Vendor
	kinds  []device.Kind
	// draw writes the hosts. named is the devices that were named, if any was.
	draw func(out destination, list render.List, named []*device.Device) error
}

// once looks at the hosts, and writes them as they are read.
func (l *listing) once(need device.Need) error {
	if len(l.names) == 0 {
		return l.write(l.src.env.Out, l.src.env.Err, func(out destination, list render.List) error {
			return l.src.streamHosts(need, func(hosts iter.Seq[*device.Inventory], many bool) error {
				list.Hosts, list.Many = hosts, many
				return l.draw(out, list, nil)
			})
		})
	}
	inv, named, err := l.src.findNamed(l.names, l.vendor, need)
	if err != nil {
		return err
	}
	return l.writeMachine(l.src.env.Out, l.src.env.Err, inv, named)
}

// write lets fill write one listing. What a script should not find in the table goes to aside.
func (l *listing) write(to Stream, aside io.Writer, fill func(destination, render.List) error) error {
	var notes bytes.Buffer // they follow the table, which is buffered
	defer func() { _, _ = notes.WriteTo(aside) }()
	list := render.List{Keep: l.matches, Owner: l.vendor, Notes: &notes}
	return l.output.emit(to, l.format, func(out destination) error { return fill(out, list) })
}

// writeMachine writes one machine's devices, or those of them that are named.
func (l *listing) writeMachine(to Stream, aside io.Writer, inv *device.Inventory, named []*device.Device) error {
	return l.write(to, aside, func(out destination, list render.List) error {
		list.Hosts = slices.Values([]*device.Inventory{inv})
		if named != nil {
			list.All = true
			list.Keep = func(d *device.Device) bool {
				return slices.ContainsFunc(named, func(n *device.Device) bool { return n.ID == d.ID })
			}
		}
		return l.draw(out, list, named)
	})
}

func (l *listing) matches(d *device.Device) bool {
	rightVendor := l.vendor == "" || d.Vendor == l.vendor
	rightKind := l.kinds == nil || slices.Contains(l.kinds, d.Kind)
	return rightVendor && rightKind
}

// streamHosts hands write the hosts as they are read, with their claims, after checking whether there is a second.
func (s *source) streamHosts(need device.Need, write func(hosts iter.Seq[*device.Inventory], many bool) error) error {
	var readErr error
	next, stop := iter.Pull(func(yield func(*device.Inventory) bool) {
		readErr = s.eachHost(need, func(h saved.Host) bool {
			if h.Inventory == nil {
				s.env.say(cmp.Or(h.Name, "other text") + " is left out: " + h.Problem.Error())
				return true
			}
			if need.Detail >= device.DetailRow {
				s.addClaims(h.Inventory)
			}
			return yield(h.Inventory)
		})
	})
	defer stop()
	first, found := next()
	second, many := next()
	unreadable := readErr != nil && !s.interrupted
	if !found || unreadable {
		return readErr
	}
	hosts := func(yield func(*device.Inventory) bool) {
		if !yield(first) {
			return
		}
		for inv, more := second, many; more && yield(inv); {
			inv, more = next()
		}
	}
	if err := write(hosts, many); err != nil {
		return err
	}
	return readErr
}

// findNamed returns the one machine, with its claims, and the devices that the inputs name.
func (s *source) findNamed(
	inputs []string, owner device.Vendor, need device.Need,
) (inv *device.Inventory, found []*device.Device, err error) {
	reader := notation.Translator{Inventory: s.inventory}
	var names []notation.Name
	for _, input := range inputs {
		names, err = reader.Read(names, input, nil)
		if err != nil {
			return nil, nil, err
		}
	}
	for _, n := range names {
		need = need.With(n.Need())
	}
	inv, err = s.inventory(need)
	if err != nil {
		return nil, nil, err
	}
	s.addClaims(inv)
	index := notation.NewIndex(inv, owner)
	for _, n := range names {
		d, err := index.Find(n)
		if err != nil {
			return nil, nil, err
		}
		found = append(found, d)
	}
	return inv, found, nil
}
