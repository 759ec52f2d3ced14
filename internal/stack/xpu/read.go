package xpu

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"devctl/internal/stack/kit"
)

// maskEntry is "card" or "card.tile".
type maskEntry struct {
	card, tile int
	dotted     bool
}

func parseEntry(text string) (e maskEntry, ok bool) {
	card, tile, dotted := strings.Cut(text, ".")
	e.card, _, ok = kit.Strtol(card, kit.AnyBase)
	e.tile, _, _ = kit.Strtol(tile, kit.AnyBase)
	e.dotted = dotted
	return e, ok
}

func (e maskEntry) String() string {
	if e.dotted {
		return strconv.Itoa(e.card) + "." + strconv.Itoa(e.tile)
	}
	return strconv.Itoa(e.card)
}

// isIgnored reports whether the entry names a tile that a mask cannot name here.
func (e maskEntry) isIgnored(tilesAreDevices, cardsHaveTiles bool) bool {
	noSuchTile := !cardsHaveTiles && e.tile != 0
	tileIsWrong := tilesAreDevices || noSuchTile
	return e.dotted && tileIsWrong
}

func hidesNothing(mask string) bool { return mask == "" || mask == "default" }

func isFlat(hierarchy string) bool { return hierarchy == "FLAT" || hierarchy == "COMBINED" }

// readMask reads ZE_AFFINITY_MASK over cards of one tile. It filters, never
// reorders, and skips what is out of range.
func readMask(mask, hierarchy string, count int) (r kit.Reading) {
	if hidesNothing(mask) {
		return kit.Everything(count)
	}
	for _, text := range kit.Entries(mask) {
		entry, ok := parseEntry(text)
		switch {
		case !ok:
			return kit.Reading{Problem: fmt.Sprintf("entry %.60q is not a number, so the runtime does not start", text)}
		case entry.card == -1: // hides on purpose
			continue
		case entry.card < 0, entry.card >= count, entry.isIgnored(isFlat(hierarchy), false):
			r.Problem = fmt.Sprintf("entry %.60q names none of the %d GPUs and is ignored", text, count)
		case !slices.Contains(r.Visible, entry.card):
			r.Visible = append(r.Visible, entry.card)
		}
	}
	slices.Sort(r.Visible)
	return r
}

// selects reads ONEAPI_DEVICE_SELECTOR for the GPU that has an index in Level Zero.
// A selector that picks sub-devices leaves the answer unknown.
func selects(selector string, index int) (selected, known bool) {
	namesIt := func(entry string) bool { return entry == "*" || entry == "gpu" || entry == strconv.Itoa(index) }
	onlyDiscards := true
	for term := range strings.SplitSeq(strings.ToLower(selector), ";") {
		term, discards := strings.CutPrefix(strings.TrimSpace(term), "!")
		backend, devices, ok := strings.Cut(term, ":")
		if !ok || strings.Contains(devices, ".") {
			return false, false
		}
		ofLevelZero := backend == "*" || backend == "level_zero"
		matches := ofLevelZero && slices.ContainsFunc(kit.Entries(devices), namesIt)
		if matches && discards {
			return false, true
		}
		onlyDiscards = onlyDiscards && discards
		selected = selected || matches
	}
	return selected || onlyDiscards, true
}
