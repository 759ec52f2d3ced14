// Package saved reads the inventories that "devctl list" wrote.
//
// The start of the input tells its form (input.go): JSON, YAML or a cluster's
// stream of lines. Each form has a file that cuts it into documents, which are
// then decoded on several cores (parallel.go, decode.go). Damage to JSON or YAML
// ends the input. In a stream it costs one line, and silent.go tells whose.
package saved

import (
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"

	"devctl/internal/device"
	"devctl/internal/fleet"
	"devctl/internal/hint"
)

// Host is one host's part of a saved input: an inventory, or what came instead.
type Host struct {
	Name      string
	Inventory *device.Inventory
	Problem   error
	// IsOtherText is set on one last entry, without a name, for the lines that are no host's.
	IsOtherText bool
	damage      error // of an inventory among the other text
}

const saveOne = `save one with "devctl list -o json"; from a cluster, collect "devctl list -o jsonl"`

func cutOff(detail string) error {
	return hint.Errorf("save or collect it again", "the inventory is cut off%s", detail)
}

// Read yields each host in what "list -o json|jsonl|yaml" wrote, alone or as collected by
// clush, pdsh or srun. Hosts that sent no inventory come last. An error ends the input.
//
// listed is the hosts that the user expects, if any. Only those can then be
// silent, other text is skipped, and input without an inventory is no error.
func Read(r io.Reader, listed fleet.HostSet) iter.Seq2[Host, error] {
	return func(yield func(Host, error) bool) {
		senders := newSenders(listed)
		for p := range decoded(r) {
			switch {
			case p.inventory != nil:
				senders.addAnswer(p)
				if !yield(Host{Name: p.inventory.Host, Inventory: p.inventory}, nil) {
					return
				}
			case p.isStreamed:
				if err := senders.addOther(p); err != nil {
					yield(Host{}, err)
					return
				}
			default:
				yield(Host{}, p.problem)
				return
			}
		}
		silent, err := senders.silent()
		if err != nil {
			yield(Host{}, err)
		}
		for _, h := range silent {
			if !yield(h, nil) {
				return
			}
		}
	}
}

// ReadOne reads input that must describe one machine. Text that is no host's is skipped.
func ReadOne(r io.Reader) (*device.Inventory, error) {
	var inv *device.Inventory
	var names []string
	for h, err := range Read(r, fleet.HostSet{}) {
		switch {
		case err != nil:
			return nil, err
		case h.Inventory != nil:
			inv = h.Inventory
		case h.damage != nil:
			return nil, h.damage
		case h.IsOtherText:
			continue
		}
		names = append(names, device.Brief(h.Name, 60))
		if len(names) > 1 {
			return nil, hint.Errorf("this command needs one machine: select its line with grep or jq",
				"it holds several hosts (%s, …)", strings.Join(names, ", "))
		}
	}
	return inv, nil
}

// piece is a part of the input: a document, a line of other text, or the error that ends it.
type piece struct {
	line       int    // on which it starts
	label      string // as clush, pdsh or srun put it before the line; or ""
	isStreamed bool   // it is a line of a stream, and so the input goes on if it is no inventory
	text       []byte
	decode     func([]byte) (*device.Inventory, error) // nil for what is no document

	inventory *device.Inventory
	problem   error
}

func (p *piece) place() string { return "line " + strconv.Itoa(p.line) }

// read decodes a document.
func (p *piece) read() {
	if p.decode == nil {
		return
	}
	p.inventory, p.problem = p.decode(p.text)
	if p.problem != nil && !p.isStreamed && p.line > 1 {
		p.problem = fmt.Errorf("in the document that starts on %s: %w", p.place(), p.problem)
	}
}
