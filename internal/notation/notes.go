package notation

import (
	"fmt"

	"devctl/internal/device"
	"devctl/internal/stack"
)

// answerBasis is what an answer rests on, beyond the name and the device itself.
type answerBasis struct {
	convention bool // there was no GPU to look up
	owner      bool // it matters whose GPUs cuda:N means
	// otherVendor is the device's vendor, if it is called cuda:N although that is not the owner.
	otherVendor device.Vendor
}

// recordVendor notes that a name, which was given or is the answer, stands for one of a vendor's GPUs.
func (t *Translator) recordVendor(n Name, vendor device.Vendor) {
	if !n.dependsOnOwner {
		return
	}
	t.basis.owner = true
	if n.nameType == torchCUDA && vendor != t.index.owner {
		t.basis.otherVendor = vendor
	}
}

// giveNotes tells the user of each basis of an answer that has not come up before.
func (t *Translator) giveNotes(n, out Name) {
	if t.Note == nil || t.Resolve == Never {
		return
	}
	if t.basis.convention && !t.noted.convention {
		t.noted.convention = true
		t.Note(fmt.Sprintf("this machine has no GPU that could be %s, so devctl assumes that it is %s; "+
			"--resolve=never gives the same answer without this note", n, out))
	}
	if vendor := t.basis.otherVendor; vendor != "" && t.noted.otherVendor == "" {
		t.noted.otherVendor = vendor
		t.Note(fmt.Sprintf("%s is an %s device, so this answer holds only for a %s build of torch; "+
			"pass --vendor %s or --resolve=never to hide this note", n, vendor.Title(), vendor.TorchBuild(), vendor))
	}
	if t.basis.owner && !t.noted.owner {
		t.noted.owner = true
		if stack.IsOwnerGuessed(t.index.inv, t.Vendor) {
			t.Note("both NVIDIA and AMD have a GPU here, so devctl assumes a torch built for " + t.index.owner.Title() + "; " +
				"pass --vendor nvidia or --vendor amd to say which yours is")
		}
	}
}
