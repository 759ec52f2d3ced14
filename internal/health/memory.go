package health

import (
	"fmt"

	"devctl/internal/advice"
	"devctl/internal/device"
	"devctl/internal/stack"
	"devctl/internal/stack/kit"
)

func memoryErrors(inv *device.Inventory, d *device.Device) device.Verdict {
	h := &d.Health
	broken := func(text, fix string) device.Verdict { return device.Broken(device.CodeMemoryErrors, text, fix) }
	const thenReplace = "; replace it if errors return"
	switch {
	case h.RepairFailed:
		return broken("setting faulty memory aside has failed", kit.Replace)
	case h.SRAMWornOut:
		return broken("its uncorrected SRAM errors are past the vendor's threshold", kit.Replace)
	case h.SRAMUncorrected > 0:
		return broken(uncorrected(h.SRAMUncorrected, "SRAM"), howToReset(inv, d)+thenReplace)
	case h.ECCUncorrected != nil && *h.ECCUncorrected > 0:
		return broken(uncorrected(*h.ECCUncorrected, "ECC"), howToReset(inv, d)+thenReplace)
	case h.RepairPending:
		v := broken("the repair of faulty memory waits for a reset", howToReset(inv, d)+thenReplace)
		v.State = "" // work goes on meanwhile
		return v
	}
	return device.Verdict{}
}

// manyCorrectedErrors is where the node check of Meta's GPU cluster monitoring (facebookresearch/gcm) fails a card.
const manyCorrectedErrors = 50_000_000

// correctedErrors cost no data, but so many slow the card down and often come before uncorrected ones.
func correctedErrors(inv *device.Inventory, d *device.Device) device.Verdict {
	count := d.Health.ECCCorrected
	if count == nil || *count <= manyCorrectedErrors {
		return device.Verdict{}
	}
	return device.Warn(device.CodeMemoryErrors, fmt.Sprintf("%d corrected ECC errors since the driver was loaded", *count),
		howToReset(inv, d)+"; replace it if the count rises as fast again")
}

func uncorrected(count uint64, sort string) string {
	noun := "errors"
	if count == 1 {
		noun = "error"
	}
	return fmt.Sprintf("%d uncorrected %s %s since the driver was loaded", count, sort, noun)
}

func howToReset(inv *device.Inventory, d *device.Device) string {
	return kit.HowToReset(inv, d, stack.Of(d).Advice.Reset)
}

func needsReset(inv *device.Inventory, d *device.Device) device.Verdict {
	action := d.Health.Recovery
	if action == "" || action == device.RecoverDomain { // which is no fault of this card
		return device.Verdict{}
	}
	return device.Broken(device.CodeNeedsReset, "the driver asks for a "+string(action),
		howToReset(inv, d)+"; "+advice.For(inv).Log()+" says what went wrong")
}

// failedQuery keeps a card whose health could not be read from passing as healthy.
func failedQuery(inv *device.Inventory, d *device.Device) device.Verdict {
	if d.Health.FailedQuery == "" || d.State == device.Unusable {
		return device.Verdict{}
	}
	return device.Warn(device.CodeIncomplete, "its health could not be read: "+d.Health.FailedQuery,
		"look in "+advice.For(inv).Log()+" for errors, and check again; "+howToReset(inv, d))
}
