package notation

import (
	"strings"

	"devctl/internal/device"
)

var (
	// Vendor is a maker's token.
	Vendor = &Notation{
		Name: "vendor", Example: "nvidia", About: "the vendor alone",
		sorts: []*sort{vendorSort}, list: listVendors, read: readVendor,
	}
	// CargoFeature writes the feature that Rust tensor crates use for a maker.
	CargoFeature = &Notation{
		Name: "cargo-feature", Example: "cuda", About: "the Cargo feature for the GPU's vendor",
		base: Vendor, sorts: []*sort{
			{typ: "nvidia", written: "cuda"},
			{typ: "amd", written: "rocm"},
		},
	}
)

var vendorSort = &sort{written: "*"}

func vendorName(maker device.Vendor) Name {
	if maker == "" {
		return Name{}
	}
	return vendorSort.withText(device.Printable(string(maker)))
}

func readVendor(text string) Name {
	const enum = "GpuVendor::" // flodl's
	if len(text) > len(enum) && strings.EqualFold(text[:len(enum)], enum) {
		text = text[len(enum):]
	}
	if maker, ok := device.ParseVendor(text); ok {
		return vendorName(maker)
	}
	return Name{}
}

func listVendors(l *listing) {
	for d := range l.inv.All() {
		l.printed[d] = vendorName(d.Vendor)
		l.addUnprinted(l.cardOf(d), vendorName(d.Vendor))
	}
}
