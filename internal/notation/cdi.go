package notation

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"devctl/internal/device"
)

// CDI is what a container runtime's --device takes. A name is a label in the vendor's spec file, and obeys no mask.
// Where the machine has no such file, the names are those that the vendor's generator would write.
var CDI = &Notation{
	Name: "cdi", Example: "nvidia.com/gpu=1", About: "Docker's and Podman's --device",
	nameTypes: cdiTypes, list: listCDI, read: readCDI, readNeedsOneOf: "=",
	need: device.Need{Detail: device.DetailInventory},
}

// cdiTypes has one for each of device.CDIMakers, whose token is its word.
var cdiTypes = func() (nameTypes []*nameType) {
	for _, vendor := range device.CDIVendors {
		nameTypes = append(nameTypes, &nameType{typ: "cdi", written: device.CDIKind(vendor) + "=*", words: []string{string(vendor)}})
	}
	return nameTypes
}()

func cdiVendor(s *nameType) device.Vendor { return device.Vendor(s.words[0]) }

// cdiName has the label as its text, and an index if that is a number.
func cdiName(vendor device.Vendor, label string) Name {
	n := typeCalled(cdiTypes, string(vendor)).withText(device.Printable(label))
	if number, length := readNumber(label); length == len(label) {
		n.Index = number
	}
	return n
}

var (
	cdiText  = matching(`(\w+)\.com/gpu=(.+)`)
	cdiLabel = matching(`[\w.:-]+`)
)

func readCDI(text string) Name {
	m := cdiText(text)
	if m == nil {
		return Name{}
	}
	vendor, label := device.Vendor(m[1]), strings.ToLower(m[2])
	switch uuid := readUUID(label); {
	case strings.EqualFold(uuid.text, label):
		return cdiName(vendor, uuid.text)
	case cdiLabel(label) != nil && label != "all":
		return cdiName(vendor, label)
	}
	return Name{}
}

func listCDI(l *listing) {
	generated, ambiguities := generatedLabels(l.inv)
	for d := range l.inv.All() {
		s := typeCalled(cdiTypes, string(d.Vendor))
		if s == nil || !d.Kind.IsGPU() || l.inv.OS != "linux" {
			continue
		}
		labels, unsure := cdiLabels(d, l.cardOf(d), generated[d], ambiguities[d.Vendor])
		l.unsureDevices[d], l.unsureNames[s] = unsure, cmp.Or(l.unsureNames[s], unsure)
		for _, label := range labels {
			l.add(d, cdiName(d.Vendor, label))
		}
		if d.Vendor == device.Intel && d.PCI != 0 {
			l.addUnprinted(d, cdiName(d.Vendor, intelAddressLabel(d)))
		}
	}
}

// cdiLabels returns the labels that surely mean d, the one to print first, and the doubt about any others.
// The last two arguments are what generatedLabels says.
func cdiLabels(d, card *device.Device, generated []string, ofGenerated *ambiguity) (labels []string, unsure *ambiguity) {
	switch {
	case d.Labels.CDISpec == device.CDISpecRead:
		return labelsInSpec(d)
	case d.Unbound, d.Reserved(), d.Driver == "nouveau":
		return nil, nil
	case d.Vendor == device.NVIDIA && card.Minor == nil: // as under WSL and on a Jetson
		why := "NVIDIA's spec may have no entry for a GPU without a /dev/nvidiaN"
		return nil, &ambiguity{why, `"nvidia-ctk cdi list" shows the names that there are`}
	case d.Vendor == device.NVIDIA && d.UUID != "" && !d.Split():
		labels = []string{d.UUID}
	}
	switch d.Labels.CDISpec {
	case device.NoCDISpec:
		return append(labels, generated...), ofGenerated
	case device.CDISpecUnreadable:
		return labels, &ambiguity{"a CDI spec file cannot be read", "check the files in /etc/cdi and /var/run/cdi"}
	}
	return labels, &ambiguity{"the inventory does not record the machine's CDI specs", saveAgain}
}

// labelsInSpec puts NVIDIA's UUID first, which outlasts a change of cards.
func labelsInSpec(d *device.Device) (labels []string, unsure *ambiguity) {
	for _, name := range d.Labels.CDI {
		_, label, _ := strings.Cut(name, "=")
		if label == d.UUID && d.Vendor == device.NVIDIA {
			labels = slices.Insert(labels, 0, label)
		} else {
			labels = append(labels, label)
		}
	}
	if len(labels) == 0 && d.State.Usable() && !d.Split() {
		why := "the CDI spec for " + device.CDIKind(d.Vendor) + " has no entry for " + d.Label() + " alone"
		return nil, &ambiguity{why, "if the GPUs have changed since the spec was written, generate it again"}
	}
	return labels, nil
}

// generatedLabels returns the numbered labels that the vendors' generators would write today, as far as they are sure.
func generatedLabels(inv *device.Inventory) (map[*device.Device][]string, map[device.Vendor]*ambiguity) {
	units, ofAMD := countAMDUnits(inv, whyPartitionsAreUnseen)
	labels, ambiguities := map[*device.Device][]string{}, map[device.Vendor]*ambiguity{device.AMD: ofAMD}
	for i, d := range units {
		labels[d] = []string{strconv.Itoa(i)}
	}
	if inv.Has(func(d *device.Device) bool { return d.Vendor == device.NVIDIA && d.NotPassedIn() }) {
		ambiguities[device.NVIDIA] = &ambiguity{"it counts all the host's GPUs, and some are not passed to this process", useFixedName}
	}
	for d := range inv.All() {
		index, isInNVML := d.Index(device.NVML)
		switch number := strconv.Itoa(index); {
		case d.Vendor == device.Intel && d.Labels.Card != nil:
			labels[d] = []string{"card" + strconv.Itoa(*d.Labels.Card)}
		case !isInNVML, ambiguities[device.NVIDIA] != nil:
			continue
		case !d.Split():
			labels[d] = []string{number, "gpu" + number}
		default:
			for i := range d.Partitions {
				slice := number + ":" + strconv.Itoa(i)
				labels[&d.Partitions[i]] = []string{slice, "mig" + slice}
			}
		}
	}
	return labels, ambiguities
}

func whyPartitionsAreUnseen(d *device.Device) string {
	if d.Health.Has(device.FaultBlocked) || d.Nodes.Any(device.Denied) {
		return "is not passed to this process"
	}
	return ""
}

// intelAddressLabel is how Intel's Kubernetes driver names a card, whatever the specs hold at the moment.
func intelAddressLabel(d *device.Device) string {
	address := strings.NewReplacer(":", "-", ".", "-").Replace(d.PCI.String())
	return fmt.Sprintf("%s-0x%04x", address, d.DeviceID.Number())
}
