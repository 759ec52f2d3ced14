package notation

import (
	"slices"
	"strings"

	"devctl/internal/device"
)

// UUID is GPU- or MIG- and hex digits, or the start of that.
var UUID = &Notation{
	Name: "uuid", Example: "GPU-8932f937", About: "the UUID, or the start of it",
	nameTypes: []*nameType{uuidType}, list: listUUIDs, read: readUUID, readNeedsOneOf: "-", need: device.Need{UUIDs: true},
}

var uuidType = &nameType{typ: "uuid", written: "*"}

var (
	// Drivers before 470 call a slice by its card's UUID, its GPU instance and its compute instance.
	prefixedUUID = matching(`(GPU-|MIG-)([0-9a-f-]+)|(MIG-GPU-)([0-9a-f-]+)(/\d\d?/\d\d?)`)
	// bareUUID is what torch prints.
	bareUUID = matching(`[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	// listedUUID is a line of nvidia-smi -L.
	listedUUID = matching(`(?:GPU *\d+:|MIG).*\(UUID: (.*)\)`)
)

// readUUID writes the prefix in upper case and the digits in lower case.
func readUUID(text string) Name {
	if m := listedUUID(text); m != nil {
		text = m[1]
	}
	if bareUUID(text) != nil {
		text = "GPU-" + text
	}
	const longest = 36
	m := prefixedUUID(text)
	if m == nil || len(m[2]+m[4]) > longest {
		return Name{}
	}
	return uuidType.withText(strings.ToUpper(m[1]+m[3]) + strings.ToLower(m[2]+m[4]) + m[5])
}

func listUUIDs(l *listing) {
	var uuids []string // in lower case and sorted, which puts those with one prefix side by side
	for _, d := range l.inv.Select(func(d *device.Device) bool { return d.UUID != "" }) {
		n := uuidType.withText(device.Printable(d.UUID))
		l.add(d, n)
		uuids = append(uuids, keyOf(n).text)
	}
	slices.Sort(uuids)
	uuids = slices.Compact(uuids)
	l.findOther = func(n Name) (found []*device.Device) {
		prefix := keyOf(n).text
		first, _ := slices.BinarySearch(uuids, prefix)
		for _, uuid := range uuids[first:] {
			if !strings.HasPrefix(uuid, prefix) {
				break
			}
			found = append(found, l.find(uuidType.withText(uuid))...)
		}
		// Partitions do not make their card's prefix ambiguous.
		return slices.DeleteFunc(found, func(d *device.Device) bool {
			card := l.cardOf(d)
			return card != d && strings.HasPrefix(strings.ToLower(card.UUID), prefix)
		})
	}
}
