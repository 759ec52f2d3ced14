package fleet

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"devctl/internal/device"
	"devctl/internal/hint"
)

// Expectation is a number of GPUs, of one model or vendor or of any.
type Expectation struct {
	count int // or atLeastOne
	what  string
	hosts HostSet       // empty for all
	gres  []Expectation // in place of count and what: Slurm's counts, of which there may be more
}

const atLeastOne = -1

// ParseExpectation reads 8, 8xH100, 8xnvidia, a bare H100 for at least one, or gres:gpu:h100:8.
// After a host range and an equals sign, it holds for those hosts only.
func ParseExpectation(s string) (Expectation, error) {
	hosts, gpus, err := cutHosts(s)
	if err != nil {
		return Expectation{}, err
	}
	e, err := parseGPUs(gpus)
	e.hosts = hosts
	return e, err
}

func parseGPUs(s string) (Expectation, error) {
	clean := strings.TrimSpace(s)
	if gres, isGres := strings.CutPrefix(strings.ToLower(clean), "gres:"); isGres {
		return parseGres(gres), nil
	}
	if regexp.MustCompile(`(?i)^[a-wyz]`).MatchString(clean) { // an x would lack its count
		return Expectation{count: atLeastOne, what: clean}, nil
	}
	parts := regexp.MustCompile(`^(\d{1,9})(?:\s*[xX×*]\s*(.*[\pL\d].*))?$`).FindStringSubmatch(clean)
	if parts == nil {
		const advice = "write a count and optionally a model or vendor: 8, 8xH100, 8xnvidia, 'gpu[01-64]=8xH100'"
		return Expectation{}, hint.Errorf(advice, "%.40q is not a count or a model of GPUs", s)
	}
	count, err := strconv.Atoi(parts[1])
	return Expectation{count: count, what: parts[2]}, err
}

func (e Expectation) String() string {
	switch {
	case e.count == atLeastOne:
		return "at least one " + e.what
	case e.what == "" && e.count == 1:
		return "1 GPU"
	case e.what == "":
		return strconv.Itoa(e.count) + " GPUs"
	}
	return strconv.Itoa(e.count) + " × " + e.what
}

func words(s string) []string {
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.FieldsFunc(strings.ToLower(s), separates)
}

// matches takes whole words, so that A10 is not A100 but RTX4090 is RTX 4090.
func (e Expectation) matches(d *device.Device) bool {
	if e.what == "" {
		return true
	}
	if vendor, ok := device.ParseVendor(e.what); ok {
		return vendor == d.Vendor
	}
	want, name := strings.Join(words(e.what), ""), words(string(d.Vendor)+" "+d.Name+" "+d.Arch)
	for first := range name {
		spelt := ""
		for _, word := range name[first:min(len(name), first+len(want))] {
			if spelt += word; spelt == want {
				return true
			}
		}
	}
	return false
}

// check says how a host falls short and what to do about it, or gives "".
func (e Expectation) check(inv *device.Inventory, p *profile) (problem, fix string) {
	fix = `compare "devctl list --all" with what was installed; ` + findLostCards
	if e.gres != nil {
		return checkGres(e.gres, inv, p), fix
	}
	found, driverless := e.countIn(inv, func(d *device.Device) bool {
		isNamedAccelerator := d.Kind == device.Accelerator && e.what != "" // a bare count is of GPUs
		return d.Partition == "" && (d.IsGPU() || isNamedAccelerator)
	})
	anyWillDo := e.count == atLeastOne && found > 0
	if anyWillDo || found == e.count {
		return "", ""
	}
	problem = shortfall(e.String(), found, p)
	switch {
	case e.count != atLeastOne && found > e.count:
		fix = "--expect takes the exact count; correct it, or add --visible to count only this job's GPUs"
	case driverless > 0:
		problem += fmt.Sprintf(", of which %d cannot run compute jobs", driverless)
		fix = "follow the fix that is given for each of those GPUs"
	}
	return problem, fix
}

// countIn counts the devices that work, that match, and that counts accepts: those that can compute, and the others.
func (e Expectation) countIn(inv *device.Inventory, counts func(*device.Device) bool) (found, driverless int) {
	unfit := withoutComputeDriver(inv)
	for d := range inv.All() {
		switch {
		case !counts(d), d.State == device.Unusable, !e.matches(d):
			continue
		case unfit[d.ID]:
			driverless++
		default:
			found++
		}
	}
	return found, driverless
}

func shortfall(expected string, found int, p *profile) string {
	return fmt.Sprintf("expected %s, found %d that can compute; the machine has %s", expected, found, p.composition)
}
