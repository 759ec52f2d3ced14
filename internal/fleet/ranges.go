package fleet

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"devctl/internal/hint"
)

// MaxHosts is the most hosts that one check takes, and the most that a range may spell out.
const MaxHosts = 1_000_000

const (
	digits      = "0123456789"
	longestHost = 253 // as in DNS
)

var errTooMany = errors.New("it names more than a million hosts")

// ExpandHosts reads a host range as ClusterShell's nodeset does, and returns its names in order.
// From left to right, a comma or a blank adds hosts, ! removes them, & keeps those
// on both sides, and ^ those on only one.
func ExpandHosts(text string) ([]string, error) {
	hosts, err := evaluate(strings.TrimSpace(text))
	if err == nil && len(hosts) == 0 {
		err = errors.New("it names no host")
	}
	if err != nil {
		const advice = "write hosts as for clush or Slurm: 'gpu[001-128]', 'r[1-4]n[1-8],login1', 'gpu[1-9]!gpu5'"
		return nil, hint.Errorf(advice, "%.60q is not a host range: %w", text, err)
	}
	return slices.Sorted(maps.Keys(hosts)), nil
}

func evaluate(text string) (map[string]bool, error) {
	// A term ends at the first operator or blank outside brackets.
	terms := regexp.MustCompile(`^((?:\[[^\]]*\]|[^,!&^\s])*)\s*([,!&^]?)\s*`)
	hosts, room := map[string]bool{}, MaxHosts
	for operator := ","; ; {
		parts := terms.FindStringSubmatch(text)
		names, err := expandTerm(parts[1], room)
		if err != nil {
			return nil, err
		}
		room -= len(names)
		hosts = combine(hosts, operator, names)
		operator, text = cmp.Or(parts[2], ","), text[len(parts[0]):]
		if text == "" && parts[2] == "" {
			return hosts, nil
		}
	}
}

// combine applies an operator. It takes time for the names only, however many hosts there are.
func combine(hosts map[string]bool, operator string, names []string) map[string]bool {
	result := hosts
	if operator == "&" {
		result = map[string]bool{}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if operator == "," || operator == "&" && hosts[name] || operator == "^" && !hosts[name] {
			result[name] = true
		} else {
			delete(result, name)
		}
	}
	return result
}

// expandTerm spells out a name with any number of brackets, as at most room names.
func expandTerm(term string, room int) ([]string, error) {
	switch {
	case term == "":
		return nil, errors.New("a name is missing")
	case strings.Contains(term, "]["):
		return nil, errors.New("two brackets have nothing between them")
	}
	names := []string{""}
	for term != "" {
		literal, rest, hasBracket := strings.Cut(term, "[")
		if !isHostText(literal) {
			return nil, fmt.Errorf("%.40q cannot be part of a host name; nodeset -f expands groups and wildcards", literal)
		}
		endings := []string{""}
		if hasBracket {
			list, after, isClosed := strings.Cut(rest, "]")
			if !isClosed {
				return nil, errors.New("a bracket is not closed")
			}
			stem := strings.TrimRight(literal, digits)
			var err error
			if endings, err = expandList(literal[len(stem):], list, room/len(names)); err != nil {
				return nil, err
			}
			literal, rest = stem, after
		}
		longer := make([]string, 0, len(names)*len(endings))
		for _, name := range names {
			for _, ending := range endings {
				if len(name)+len(literal)+len(ending) > longestHost {
					return nil, fmt.Errorf("a name is longer than %d characters", longestHost)
				}
				longer = append(longer, name+literal+ending)
			}
		}
		names, term = longer, rest
	}
	if len(names) > room {
		return nil, errTooMany
	}
	return names, nil
}

// isHostText reports whether text holds only what the name of a host may.
func isHostText(text string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" + digits + "-._"
	return strings.Trim(text, allowed) == ""
}

// expandList spells out what a bracket holds, such as 1-9/2,12. lead is the digits just before the bracket.
func expandList(lead, list string, room int) (numbers []string, err error) {
	spans := regexp.MustCompile(`^\s*(\d+)\s*(?:-\s*(\d+)\s*(?:/\s*0*([1-9]\d*)\s*)?)?$`)
	for item := range strings.SplitSeq(list, ",") {
		parts := spans.FindStringSubmatch(item)
		if parts == nil {
			return nil, fmt.Errorf("%.40q is not a number, first-last or first-last/step", item)
		}
		from := parts[1]
		to := cmp.Or(parts[2], parts[1])
		stem := lead
		if parts[3] == "" { // nodeset reads n1[8-10] as n[18-110]
			from = lead + from
			to = lead + to
			stem = ""
		}
		first, firstErr := strconv.Atoi(from)
		last, lastErr := strconv.Atoi(to)
		step, stepErr := strconv.Atoi(cmp.Or(parts[3], "1"))
		switch {
		case cmp.Or(firstErr, lastErr, stepErr) != nil, len(from) > longestHost:
			return nil, fmt.Errorf("%.40q has too many digits", item)
		case first > last:
			return nil, fmt.Errorf("%.40q runs backwards", item)
		case (isPadded(from) || isPadded(to)) && len(from) != len(to):
			return nil, fmt.Errorf("the ends of %.40q are padded to different widths", item)
		case (last-first)/step >= room-len(numbers):
			return nil, errTooMany
		}
		for i := range (last-first)/step + 1 {
			numbers = append(numbers, fmt.Sprintf("%s%0*d", stem, len(from), first+i*step))
		}
	}
	return numbers, nil
}

func isPadded(number string) bool { return len(number) > 1 && number[0] == '0' }
