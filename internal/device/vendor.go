package device

import (
	"cmp"
	"slices"
	"strings"
)

// Vendor is the vendor of a device as a lower-case token. It is not the API:
// an AMD card is "amd" although torch calls it cuda:N.
type Vendor string

// The vendors that have rules of their own.
const (
	NVIDIA    Vendor = "nvidia"
	AMD       Vendor = "amd"
	Intel     Vendor = "intel"
	Apple     Vendor = "apple"
	Microsoft Vendor = "microsoft"
	Google    Vendor = "google"
	// UnknownVendor is a vendor that the table lacks; vendor_id says more.
	UnknownVendor Vendor = "unknown"
)

type vendorRow struct {
	token Vendor
	title string
	ids   []uint32 // PCI vendor IDs, which Vulkan and OpenCL share
}

func vendor(token Vendor, title string, ids ...uint32) vendorRow { return vendorRow{token, title, ids} }

var vendors = []vendorRow{
	vendor(NVIDIA, "NVIDIA", 0x10de),
	vendor(AMD, "AMD", 0x1002, 0x1022),
	vendor(Intel, "Intel", 0x8086),
	vendor(Apple, "Apple", 0x106b, 0x1027f00),
	vendor(Microsoft, "Microsoft", 0x1414),
	vendor("allwinner", "Allwinner"),
	vendor("amazon", "Amazon", 0x1d0f),
	vendor("amlogic", "Amlogic"),
	vendor("arm", "Arm", 0x13b5),
	vendor("aspeed", "ASPEED", 0x1a03),
	vendor("broadcom", "Broadcom", 0x14e4),
	vendor("cirrus", "Cirrus", 0x1013),
	vendor(Google, "Google", 0x1ae0, 0x1ac1), // the second is Coral's
	vendor("habana", "Habana", 0x1da3),
	vendor("hailo", "Hailo", 0x1e60),
	vendor("hisilicon", "HiSilicon", 0x19e5),
	vendor("imagination", "Imagination", 0x1010),
	vendor("loongson", "Loongson", 0x0014),
	vendor("matrox", "Matrox", 0x102b),
	vendor("mediatek", "MediaTek"),
	vendor("moorethreads", "Moore Threads", 0x1ed5),
	vendor("parallels", "Parallels", 0x1ab8),
	vendor("qemu", "QEMU", 0x1234, 0x1b36),
	vendor("qualcomm", "Qualcomm", 0x5143, 0x17cb, 0x4d4f4351),
	vendor("rockchip", "Rockchip"),
	vendor("samsung", "Samsung", 0x144d),
	vendor("siliconmotion", "Silicon Motion", 0x126f),
	vendor("tenstorrent", "Tenstorrent", 0x1e52),
	vendor("virtio", "virtio", 0x1af4),
	vendor("virtualbox", "VirtualBox", 0x80ee),
	vendor("vivante", "Vivante", 0x10001),
	vendor("vmware", "VMware", 0x15ad),
	vendor("xilinx", "Xilinx", 0x10ee),
	vendor("zhaoxin", "Zhaoxin", 0x1d17),
}

// vendorAliases are former names, device-tree prefixes, and the APIs that imply a vendor.
var vendorAliases = map[string]Vendor{
	"ati": AMD, "huawei": "hisilicon",
	"brcm": "broadcom", "img": "imagination", "qcom": "qualcomm", "xlnx": "xilinx",
	"cuda": NVIDIA, "rocm": AMD, "hip": AMD,
}

// Vendors lists every known vendor, the GPU vendors first.
func Vendors() (all []Vendor) {
	for _, v := range vendors {
		all = append(all, v.token)
	}
	return all
}

// VendorOfID returns the vendor with that PCI, Vulkan or OpenCL vendor ID.
func VendorOfID(id uint32) Vendor {
	for _, v := range vendors {
		if slices.Contains(v.ids, id) {
			return v.token
		}
	}
	return UnknownVendor
}

// ParseVendor reads a vendor's token or alias in any letter case.
func ParseVendor(s string) (Vendor, bool) {
	s = strings.ToLower(strings.TrimSpace(s))
	token := cmp.Or(vendorAliases[s], Vendor(s))
	if slices.ContainsFunc(vendors, func(v vendorRow) bool { return v.token == token }) {
		return token, true
	}
	return UnknownVendor, false
}

// Title is the name as the vendor writes it.
func (v Vendor) Title() string {
	for _, row := range vendors {
		if row.token == v {
			return row.title
		}
	}
	return string(v)
}

// SharesCUDAName reports whether torch calls this vendor's GPUs cuda:N.
func (v Vendor) SharesCUDAName() bool { return v == NVIDIA || v == AMD }

// Model strips the vendor and trademark signs from a product name.
func (v Vendor) Model(name string) string {
	for _, sign := range [...]string{"(R)", "(TM)", "(tm)"} {
		name = strings.ReplaceAll(name, sign, "")
	}
	return strings.TrimPrefix(strings.Join(strings.Fields(name), " "), v.Title()+" ")
}

// computeRow is a vendor whose devices torch can compute on. Its rules are in a directory of package stack.
type computeRow struct {
	vendor  Vendor
	runtime Runtime
	build   string // what torch's build for it is called
}

var computeVendors = []computeRow{
	{NVIDIA, CUDA, "CUDA"},
	{AMD, HIP, "ROCm"},
	{Intel, LevelZero, "XPU"},
	{Apple, Metal, "macOS"},
}

func (v Vendor) computeRow() computeRow {
	for _, row := range computeVendors {
		if row.vendor == v {
			return row
		}
	}
	return computeRow{}
}

// Runtime is the compute runtime through which torch reaches this vendor's GPUs, or "".
func (v Vendor) Runtime() Runtime { return v.computeRow().runtime }

// TorchBuild is what the build of torch for this vendor's GPUs is called, or "".
func (v Vendor) TorchBuild() string { return v.computeRow().build }
