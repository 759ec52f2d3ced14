package rocm

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"devctl/internal/stack/kit"
)

// readROCr reads ROCR_VISIBLE_DEVICES: any letter case, C integers, and a repeat ends the list.
func readROCr(mask string, uuids []string) (r kit.Reading) {
	entries := kit.Entries(mask)
	if slices.Contains(entries, "") {
		return kit.Reading{Problem: "it has an empty entry, so the runtime does not start"}
	}
	for _, entry := range entries {
		position := findForROCr(strings.ToLower(strings.TrimSpace(entry)), uuids)
		switch {
		case position < 0:
			return r.EndAt(entry, len(uuids))
		case slices.Contains(r.Visible, position):
			r.Problem = fmt.Sprintf("%.60q is listed twice, so the list ends at the second", entry)
			return r
		}
		r.Visible = append(r.Visible, position)
	}
	return r
}

func findForROCr(entry string, uuids []string) int {
	if digits, isUUID := strings.CutPrefix(entry, "gpu-"); isUUID && digits != "" {
		return kit.UniquePrefix(uuids, "GPU-"+digits)
	}
	if n, rest, ok := kit.Strtol(entry, kit.AnyBase); ok && rest == "" && n < len(uuids) {
		return n
	}
	return -1
}

// ReadHIP reads HIP's own layer: plain decimals, the first UUID that matches, repeats skipped.
func ReadHIP(mask string, uuids []string) (r kit.Reading) {
	if len(mask) > 1 && mask[0] == '"' && mask[len(mask)-1] == '"' {
		mask = mask[1 : len(mask)-1]
	}
	for _, entry := range kit.Entries(mask) {
		position := findForHIP(entry, uuids)
		if position < 0 {
			return r.EndAt(entry, len(uuids))
		}
		if !slices.Contains(r.Visible, position) {
			r.Visible = append(r.Visible, position)
		}
	}
	return r
}

// noUUID is what ROCm calls a GPU that has no unique ID.
const noUUID = "GPU-XX"

func findForHIP(entry string, uuids []string) int {
	if strings.HasPrefix(entry, "GPU-") {
		return slices.IndexFunc(uuids, func(uuid string) bool { return strings.HasPrefix(cmp.Or(uuid, noUUID), entry) })
	}
	if n, err := strconv.Atoi(entry); err == nil && strconv.Itoa(n) == entry && n < len(uuids) {
		return n
	}
	return -1
}
