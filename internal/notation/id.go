package notation

import "devctl/internal/device"

// ID is a device's id in an inventory, by which machine formats refer to it. Most are PCI addresses. The others
// are a partition's, such as 0000:0a:00.0/1, and those of devices off the bus, such as 3d00000.gpu.
var ID = &Notation{
	Name: "id", Example: "0000:41:00.0/1", About: "the id in devctl's JSON",
	nameTypes: []*nameType{idType}, list: listIDs, read: readID, readNeedsOneOf: "./",
}

var idType = &nameType{typ: "id", written: "*"}

var (
	// anyID is what is taken when the notation is given.
	anyID       = matching(`[\w.:@+/,-]+`)
	partitionID = matching(`([\w.:-]+)/[\w.:@+/-]+`)
	// platformID is what Linux calls a device of the device tree: its address in memory, and its node's name.
	platformID = matching(`[0-9a-f]{5,}\.[a-z_][\w.:@+/-]*`)
)

func readID(text string) Name {
	m := partitionID(text)
	isOfPartition := m != nil && (readPCI(m[1]).Known() || readUUID(m[1]).Known())
	if isOfPartition || platformID(text) != nil {
		return idType.withText(text)
	}
	return Name{}
}

func idOf(d *device.Device) Name { return idType.withText(device.Printable(string(d.ID))) }

// listIDs also finds an accelerator by its node, which has no notation.
func listIDs(l *listing) {
	for d := range l.inv.All() {
		l.add(d, idOf(d))
		if d.Kind == device.Accelerator {
			for _, node := range d.Nodes {
				l.add(d, idType.withText(node.Path))
			}
		}
	}
}

// readID reads what is in no notation as the id of one of the machine's devices, which can be any word, such as gpu.
func (t *Translator) readID(text string) Name {
	ix, err := t.indexFor(device.Need{}) // so that a typing error waits for no driver
	if err != nil {
		return Name{}
	}
	if found := ix.listing(ID).find(idType.withText(text)); len(found) == 1 {
		return idOf(found[0])
	}
	return Name{}
}
