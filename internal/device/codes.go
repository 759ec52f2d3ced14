package device

// Code is the word by which scripts know a type of finding.
type Code string

// Codes lists every code that a finding of this release can have.
var Codes []Code

func newCode(word string) Code {
	Codes = append(Codes, Code(word))
	return Code(word)
}

// The codes. docs/reference/findings.md explains each.
var (
	CodeNoDriver          = newCode("no-driver")
	CodeDriverMismatch    = newCode("driver-mismatch")
	CodeNoPermission      = newCode("no-permission")
	CodeLost              = newCode("lost")
	CodeUnresponsive      = newCode("unresponsive")
	CodeFabricNotReady    = newCode("fabric-not-ready")
	CodeMemoryErrors      = newCode("memory-errors")
	CodeExpectation       = newCode("expectation")
	CodeUnreachable       = newCode("unreachable")
	CodeBadMask           = newCode("bad-mask")
	CodeLinkDegraded      = newCode("link-degraded")
	CodeNumberingMismatch = newCode("numbering-mismatch")
	CodeOutlier           = newCode("outlier")
	CodeConflict          = newCode("conflict")
	CodeNotInContainer    = newCode("not-in-container")
	CodeMemoryLimit       = newCode("memory-limit")
	CodeOverheating       = newCode("overheating")
	CodeThrottled         = newCode("throttled")
	CodeNVLink            = newCode("nvlink")
	CodeNeedsReset        = newCode("needs-reset")
	CodePCIeErrors        = newCode("pcie-errors")
	CodeKernelLog         = newCode("kernel-log")
	CodeOddCard           = newCode("odd-card")
	CodeNoSlices          = newCode("no-slices")
	CodeUnlicensed        = newCode("unlicensed")
	CodeNoMemoryWindow    = newCode("no-memory-window")
	CodeWrongModule       = newCode("wrong-module")
	CodeLibraryPath       = newCode("library-path")
	CodeMissingNode       = newCode("missing-node")
	CodeMasked            = newCode("masked")
	CodePassthrough       = newCode("passthrough")
	CodeNoRuntime         = newCode("no-runtime")
	CodeNoComputeDriver   = newCode("no-compute-driver")
	CodeIncomplete        = newCode("incomplete")
	CodeDrained           = newCode("drained")
	CodeInfoROM           = newCode("corrupt-inforom")
	CodeCannotCompute     = newCode("cannot-compute")
)

// Each framework has a code for a build that cannot use the GPU, and one for seeing other GPUs than devctl does.
func init() {
	for _, f := range FrameworkNames {
		Codes = append(Codes, f.BuildCode(), f.ViewCode())
	}
}
