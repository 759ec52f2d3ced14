package notation

import (
	"strings"

	"devctl/internal/device"
)

var (
	// Vendor is a vendor's token.
	Vendor = &Notation{
		Name: "vendor", Example: "nvidia", About: "the vendor alone",
		nameTypes: []*nameType{vendorType}, list: listVendors, read: readVendor,
	}
	// CargoFeature writes the feature that Rust tensor crates use for a vendor.
	CargoFeature = &Notation{
		Name: "cargo-feature", Example: "cuda", About: "the vendor, as a Rust build feature",
		base: Vendor, nameTypes: []*nameType{
			{typ: "nvidia", written: "cuda"},
			{typ: "amd", written: "rocm"},
		},
	}
)

var vendorType = &nameType{written: "*"}

func vendorName(vendor device.Vendor) Name {
	if vendor == "" {
		return Name{}
	}
	return vendorType.withText(device.Printable(string(vendor)))
}

func readVendor(text string) Name {
	const enum = "GpuVendor::" // flodl's
	if len(text) > len(enum) && strings.EqualFold(text[:len(enum)], enum) {
		text = text[len(enum):]
	}
	if vendor, ok := device.ParseVendor(text); ok {
		return vendorName(vendor)
	}
	return Name{}
}

func listVendors(l *listing) {
	for d := range l.inv.All() {
		l.printed[d] = vendorName(d.Vendor)
		l.addUnprinted(l.cardOf(d), vendorName(d.Vendor))
	}
}
