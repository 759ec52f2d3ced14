package cuda

import (
	"fmt"
	"slices"
	"strings"

	"devctl/internal/stack/kit"
)

// ReadMask reads CUDA_VISIBLE_DEVICES over the GPUs that have the given UUIDs. The first
// entry decides between indices and UUIDs, text after digits is dropped, and a repeat hides all.
func ReadMask(mask string, uuids []string) (r kit.Reading) {
	find := findIndex
	if kit.IsUUID(mask) {
		find = findUUID
	}
	for _, entry := range kit.Entries(mask) {
		position, problem := find(entry, uuids)
		if problem != "" {
			r.Problem = problem
		}
		switch {
		case position < 0:
			return r.EndAt(entry, len(uuids))
		case slices.Contains(r.Visible, position):
			return kit.Reading{Problem: fmt.Sprintf("%.60q is listed twice, so all GPUs are hidden", entry)}
		}
		r.Visible = append(r.Visible, position)
	}
	return r
}

// readOrder objects to a CUDA_DEVICE_ORDER that is set to anything but the two values that NVIDIA documents.
func readOrder(masks map[string]string) kit.Reading {
	order, isSet := masks[Order]
	if !isSet || order == pciOrder || order == "FASTEST_FIRST" {
		return kit.Reading{}
	}
	return kit.Reading{
		Problem: "CUDA knows only PCI_BUS_ID and FASTEST_FIRST, and may not start with any other value",
		Fix:     "set it to PCI_BUS_ID",
	}
}

func findIndex(entry string, uuids []string) (position int, problem string) {
	n, rest, ok := kit.Strtol(entry, 10)
	switch {
	case !ok || n >= len(uuids):
		return -1, ""
	case rest != "":
		return n, fmt.Sprintf("entry %.60q is read as %d: the variable takes no ranges, and only commas separate its entries", entry, n)
	}
	return n, ""
}

func findUUID(entry string, uuids []string) (position int, problem string) {
	if !kit.IsUUID(entry) || uuidDigits(entry) == "" {
		return -1, ""
	}
	known := make([]string, len(uuids))
	for i, uuid := range uuids {
		known[i] = uuidDigits(uuid)
	}
	position = kit.UniquePrefix(known, uuidDigits(entry))
	if position >= 0 && !strings.HasPrefix(uuids[position], entry) {
		problem = fmt.Sprintf("the driver reads entry %.60q as %s, but torch.cuda.device_count() takes only that exact spelling",
			entry, uuids[position])
	}
	return position, problem
}

// uuidDigits is what NVIDIA's driver compares, as tried on 580: it ignores which
// prefix a UUID has, its dashes, the case of its digits and whatever follows the 32nd.
func uuidDigits(uuid string) string {
	afterPrefix := uuid[min(len(uuid), len("GPU-")):]
	digits := strings.ToLower(strings.ReplaceAll(afterPrefix, "-", ""))
	return digits[:min(len(digits), 32)]
}
