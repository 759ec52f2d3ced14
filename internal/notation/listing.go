package notation

import (
	"strings"

	"devctl/internal/device"
)

// listing is one machine's devices under the names of one notation.
type listing struct {
	*Index
	// owner is the vendor whose cards have the names that NVIDIA and AMD share.
	owner   device.Vendor
	printed map[*device.Device]Name
	devices map[Name][]*device.Device // in the inventory's order
	// findOther, if set, is asked about a name that was not added.
	findOther func(Name) []*device.Device

	// The reasons why a name that was not added may yet be a device's, and why a device without a name may have one.
	unsureNames   map[*nameType]*ambiguity
	unsureDevices map[*device.Device]*ambiguity
}

// listing returns a notation's, which it makes when first asked.
func (ix *Index) listing(t *Notation) *listing {
	if ix.listings[t] == nil {
		l := &listing{
			Index: ix, owner: ix.owner, printed: map[*device.Device]Name{}, devices: map[Name][]*device.Device{},
			unsureNames: map[*nameType]*ambiguity{}, unsureDevices: map[*device.Device]*ambiguity{},
		}
		t.list(l)
		if cpu := typeOfAPI(t.nameTypes, device.DLCPU); cpu != nil && ix.cpu != nil {
			l.add(ix.cpu, cpu.at(NoIndex))
		}
		ix.listings[t] = l
	}
	return ix.listings[t]
}

// add gives a device a name. The first that it is given is the one to print.
func (l *listing) add(d *device.Device, n Name) {
	if n.Known() && !n.isSecondary && !l.printed[d].Known() {
		l.printed[d] = n
	}
	l.addUnprinted(d, n)
}

// addUnprinted lets a name find a device. A name that a partition shares with its card finds only the card.
func (l *listing) addUnprinted(d *device.Device, n Name) {
	if !n.Known() || l.isRivals(n, d) {
		return
	}
	found := l.devices[keyOf(n)]
	if len(found) == 0 || found[0] != l.cardOf(d) && found[len(found)-1] != d {
		l.devices[keyOf(n)] = append(found, d)
	}
}

// isRivals reports whether d has the name only to a program built for the vendor that does not own it.
func (l *listing) isRivals(n Name, d *device.Device) bool {
	return n.dependsOnOwner && d.Vendor != l.owner && d.Vendor.SharesCUDAName()
}

func keyOf(n Name) Name { return Name{n.nameType, n.id(), strings.ToLower(n.text)} }

func (l *listing) find(n Name) []*device.Device {
	found := l.devices[keyOf(n)]
	if found == nil && l.findOther != nil {
		return l.findOther(n)
	}
	return found
}

// ambiguity records, unless there is none, a doubt about a type's other names and about the devices that it concerns.
func (l *listing) ambiguity(s *nameType, unsure *ambiguity, concerns func(*device.Device) bool) {
	if unsure == nil {
		return
	}
	l.unsureNames[s] = unsure
	for _, d := range l.inv.Select(concerns) {
		l.unsureDevices[d] = unsure
	}
}

// addCounted numbers the devices from 0. The doubt is about whatever follows them. Only those
// that it concerns are printed so, since a program may have a better way to reach the others.
func (l *listing) addCounted(s *nameType, counted []*device.Device, unsure *ambiguity, concerns func(*device.Device) bool) {
	for i, d := range counted {
		if concerns(d) {
			l.add(d, s.at(int64(i)))
		}
		l.addUnprinted(d, s.at(int64(i)))
	}
	l.ambiguity(s, unsure, concerns)
}

// addOrdinals numbers the devices of an API as torch and DLPack do, unless there is a doubt.
func (l *listing) addOrdinals(s *nameType, api device.DLPackType, unsure *ambiguity) {
	isOfAPI := func(d *device.Device) bool { return d.Names.DLPack.Type == api }
	l.ambiguity(s, unsure, isOfAPI)
	if unsure == nil {
		for _, d := range l.inv.Select(isOfAPI) {
			l.add(d, s.at(int64(d.Names.DLPack.Index)))
		}
	}
}
