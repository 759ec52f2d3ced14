package fleet

import (
	"fmt"
	"slices"

	"devctl/internal/compare"
	"devctl/internal/device"
)

const findLostCards = "a card that is gone from the bus needs a power cycle or reseating"

// hostFacts are what hosts are compared by, beside the facts of their cards. profileOf gives the values in this order.
var hostFacts = [...]compare.Fact{
	gpuCount: {
		Phrase: "%s GPUs", Singular: "1 GPU", Unranked: true,
		Fix: findLostCards + "; if the count is intended, add --expect HOSTS=COUNT",
	},
	withoutDriver: {
		Phrase: "%s GPUs without a compute driver", Singular: "1 GPU without a compute driver", Unranked: true,
		Fix: "install and load the same driver and libraries as on the others",
	},
	{
		Phrase: "partitioning of %q", Unranked: true,
		Fix: "apply the same MIG or compute partition mode as on the others",
	},
	{Phrase: "%s", Fix: `see which with "rdma link" or ibstat there, and check its cable and its port on the switch`},
}

const gpuCount, withoutDriver = 0, 1

var allFacts = slices.Concat(hostFacts[:], compare.Facts[:])

// linksBetweenCards names the facts in which a host falls short as soon as it lacks a card, which is the same fault.
var linksBetweenCards = []string{"NVLinks", "XGMI hive"}

// outliers finds the hosts that differ from most of their peers.
func outliers(alike tally[*profile]) (findings []device.Finding) {
	report := func(p *profile, text, fix string) {
		for _, host := range alike[p] {
			findings = append(findings, device.Finding{
				Code: device.CodeOutlier, Severity: device.Warning, Host: host, Text: text, Fix: fix,
			})
		}
	}
	for _, p := range withoutCards(alike) {
		report(p, "has no GPU card to compute on, while other hosts have some", hostFacts[gpuCount].Fix)
	}
	hasOddCount := map[*profile]bool{}
	for _, peers := range peersIn(alike) {
		for i, fact := range allFacts {
			votes := map[compare.Value]int{}
			for _, p := range peers {
				votes[p.values[i]] += len(alike[p])
			}
			odd := fact.Usual(votes)
			for _, p := range peers {
				usual, isOdd := odd[p.values[i]]
				isGiven := (hasOddCount[p] || p.main.broken > 0) && slices.Contains(linksBetweenCards, fact.Name)
				if i == gpuCount {
					hasOddCount[p], isGiven = isOdd, p.isSettled
				}
				if isOdd && !isGiven {
					report(p, fmt.Sprintf("has %s, while %d other hosts with %s have %s",
						fact.Describe(p.values[i]), votes[usual], p.main.name, fact.Describe(usual)), fact.Fix)
				}
			}
		}
	}
	return findings
}

// kindOfHost is what peers have in common.
type kindOfHost struct {
	product
	count int
}

// peersIn groups hosts by their main model. Those that the user knows to have fewer of it than
// others are machines of another sort, such as guests among servers, and are compared with each other.
func peersIn(alike tally[*profile]) map[kindOfHost][]*profile {
	most := map[product]int{}
	for p := range alike {
		most[p.main.product] = max(most[p.main.product], p.main.count)
	}
	peers := map[kindOfHost][]*profile{}
	for p := range alike {
		kind := kindOfHost{p.main.product, most[p.main.product]}
		if p.isMeant {
			kind.count = p.main.count
		}
		if p.main.count > 0 {
			peers[kind] = append(peers[kind], p)
		}
	}
	return peers
}

// withoutCards finds the hosts that may have lost every card: they have no GPU, or only the
// small one that others have beside their cards. Only the user can tell those from CPU nodes.
func withoutCards(alike tally[*profile]) (bare []*profile) {
	someHaveGPUs, builtIn := false, map[product]bool{}
	for p := range alike {
		someHaveGPUs = someHaveGPUs || p.main.count > 0
		builtIn[p.builtIn] = true
	}
	for p := range alike {
		lacksCards := p.composition == NoGPU && someHaveGPUs || p.main.count > 0 && builtIn[p.main.product]
		if lacksCards && !p.isSettled {
			bare = append(bare, p)
		}
	}
	return bare
}
