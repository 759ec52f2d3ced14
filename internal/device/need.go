package device

// Detail is how much is read about each device. Each level includes the ones before it.
type Detail int

// The levels of detail.
const (
	// DetailOwner tells only whose cards cuda:N means: which drivers have devices, and which torch is installed.
	DetailOwner Detail = iota
	// DetailIdentity lists every device with its name and address. Where the files have those, it loads no library.
	DetailIdentity
	// DetailState adds what makes a device unusable, since a broken device changes the numbers of the others.
	DetailState
	// DetailRow adds what a table shows: memory, load, temperature, power and processes.
	DetailRow
	// DetailInventory adds the rest of a saved inventory, such as the topology and the error counters.
	DetailInventory
	// DetailCheck also starts each compute runtime, to see that it starts.
	DetailCheck
)

// Need is what a command must know of a machine: a level of detail, and the slow sources that it takes.
// A slow library is loaded only where its answer does not follow from what is already known.
type Need struct {
	Detail Detail

	Order      bool // the numbers in CUDA, HIP and Level Zero, and so torch and DLPack names
	UUIDs      bool // which for Intel's GPUs only Level Zero has
	Wgpu       bool
	GGML       bool
	TensorFlow bool
	Vulkan     bool // always loaded
	OpenCL     bool // always loaded
	// AllProcesses walks /proc for the processes that no driver lists.
	AllProcesses bool
}

// The usual needs. The zero Need asks for DetailOwner.
var (
	NeedIdentity  = Need{Detail: DetailIdentity}
	NeedState     = Need{Detail: DetailState}
	NeedOrder     = Need{Detail: DetailState, Order: true}
	NeedRow       = Need{Detail: DetailRow, Order: true, Wgpu: true}
	NeedInventory = Need{Detail: DetailInventory, Order: true, Wgpu: true}
	NeedCheck     = Need{Detail: DetailCheck, Order: true, Wgpu: true}
)

// With returns a need that meets both, and that has the facts from which theirs are concluded.
func (n Need) With(other Need) Need {
	n.Detail = max(n.Detail, other.Detail)
	n.Wgpu = n.Wgpu || other.Wgpu
	n.GGML = n.GGML || other.GGML
	n.TensorFlow = n.TensorFlow || other.TensorFlow
	n.Vulkan = n.Vulkan || other.Vulkan
	n.OpenCL = n.OpenCL || other.OpenCL
	n.AllProcesses = n.AllProcesses || other.AllProcesses
	n.Order = n.Order || other.Order || n.Wgpu || n.GGML || n.TensorFlow
	n.UUIDs = n.UUIDs || other.UUIDs
	if n.Order || n.Vulkan || n.OpenCL {
		n.Detail = max(n.Detail, DetailState)
	}
	return n
}

// Covers reports whether an inventory that was loaded for n meets the other need too.
func (n Need) Covers(other Need) bool { return n.With(other) == n.With(n) }

// Wake says which sleeping GPUs a command may wake to learn what it needs.
type Wake int

// The choices.
const (
	WakeNone   Wake = iota
	WakeRivals      // those that have a rival of their kind, since memory then decides between them
	WakeAll
)
