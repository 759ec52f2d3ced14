package pick

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"devctl/internal/device"
	lit "devctl/internal/testbed/literal"
	"devctl/internal/topo"
)

func load(percent int) lit.Change { return func(d *device.Device) { d.Usage.Percent = &percent } }

func inHive(hive string) lit.Change { return func(d *device.Device) { d.Topology.Hive = hive } }

func TestLinksComeAfterBeingFree(t *testing.T) {
	idle, working, joined := load(0), load(20), inHive("a")
	apart, near := lit.AMD(1, idle), lit.AMD(2, idle, joined)
	for title, c := range map[string]struct {
		cards cards
		want  string
	}{
		"a link before memory":  {cards{apart, near, lit.AMD(3, idle, joined, lit.Free(70))}, "2 3"},
		"a link before idle":    {cards{apart, near, lit.AMD(3, working, joined)}, "2 3"},
		"free before a link":    {cards{apart, near, lit.AMD(3, load(90), lit.Free(70), joined)}, "1 2"},
		"unclaimed before it":   {cards{apart, near, lit.AMD(3, idle, joined, isClaimed)}, "1 2"},
		"no link to a full one": {cards{lit.AMD(1), lit.AMD(2, joined), lit.AMD(3, joined, lit.Free(2))}, "1 2"},
		"near the only idle":    {cards{lit.AMD(1, working), near, lit.AMD(3, working, joined)}, "2 3"},
		"no links, so memory":   {cards{lit.AMD(1, lit.Free(60)), lit.AMD(2, lit.Free(70)), lit.AMD(3)}, "3 2"},
	} {
		if got := outcome(Request{Count: 2}, c.cards); got != c.want {
			t.Errorf("%s: got %s, want %s", title, got, c.want)
		}
	}
}

// split gives each card some compute partitions.
func split(inv *device.Inventory, parts func() int) {
	for i := range len(inv.Devices) - 1 {
		card := &inv.Devices[i]
		for n := range parts() {
			p := lit.AMD(n, load(0))
			p.ID, p.Partition = card.ID.Part(strconv.Itoa(n)), device.ComputePartition
			card.Partitions = append(card.Partitions, p)
		}
	}
}

// randomMachine has up to 16 devices to choose from, which are cards or partitions.
func randomMachine(r *rand.Rand) *device.Inventory {
	partitioned := r.IntN(3) == 0
	all := make(cards, 2+r.IntN(15))
	if partitioned {
		all = make(cards, 2+r.IntN(3))
	}
	for i := range all {
		d := lit.AMD(i)
		if r.IntN(8) > 0 {
			node := r.IntN(2)
			d.NUMANode = &node
			d.Topology.PCIe = device.PCIePath(fmt.Sprintf("0000:%d%d/0%d.0", node, r.IntN(2), r.IntN(2)))
			for range r.IntN(3) {
				d.Topology.PCIe += device.PCIePath(fmt.Sprintf("/00.0/0%d.0", r.IntN(2)))
			}
		}
		d.Topology.Hive = []string{"", "", "a", "b"}[r.IntN(4)]
		for peer := range i {
			if r.IntN(5) == 0 {
				links := device.PeerLinks{Peer: device.NewPCIAddr(0, uint32(peer+1), 0, 0), Count: 1 + r.IntN(4)}
				d.Topology.NVLinks = append(d.Topology.NVLinks, links)
			}
		}
		all[i] = d
	}
	inv := lit.Machine(nil, all...)
	if partitioned {
		split(inv, func() int { return 1 + r.IntN(4) })
	}
	for _, d := range inv.Select(func(d *device.Device) bool { return !d.Split() }) {
		d.Memory = device.Memory{Total: lit.GiB(80), Free: lit.GiB(77 + r.Uint64N(3))}
		load([]int{0, 0, 0, 0, 20}[r.IntN(5)])(d)
		if r.IntN(8) == 0 {
			isClaimed(d)
		}
	}
	return inv
}

// worthOfSets returns what a set of the members is worth: a list of figures, of which the first matters most.
func worthOfSets(c *chooser, members []*device.Device) func(set uint) []int {
	var closeness [16][16]int
	for i, a := range members {
		for j, b := range members {
			closeness[i][j] = topo.Closeness(c.inv.CardOf(a), c.inv.CardOf(b))
		}
	}
	return func(set uint) []int {
		var unclaimed, near, memory int
		for i, d := range members {
			if set>>i&1 == 0 {
				continue
			}
			if d.Claim == nil {
				unclaimed++
			}
			memory += int(c.usableGiB(d))
			for j := range i {
				near += int(set>>j&1) * closeness[i][j]
			}
		}
		return []int{unclaimed, near, memory}
	}
}

func TestChoiceEqualsBruteForce(t *testing.T) {
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 0))
		inv := randomMachine(r)
		members := inv.Select(func(d *device.Device) bool { return d.Kind.IsGPU() && !d.Split() })
		request := Request{Count: 1 + r.IntN(len(members))}
		result, err := Best(inv, request)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		var chosen uint
		for _, d := range result.Chosen {
			chosen |= 1 << slices.Index(members, d)
		}
		if bits.OnesCount(chosen) != request.Count {
			t.Fatalf("seed %d: chose %b, want %d devices", seed, chosen, request.Count)
		}
		worth := worthOfSets(newChooser(inv, request), members)
		got := worth(chosen)
		for set := range uint(1) << len(members) {
			if bits.OnesCount(set) == request.Count && slices.Compare(worth(set), got) > 0 {
				t.Fatalf("seed %d: chose %b, worth %v, but %b is worth %v", seed, chosen, got, set, worth(set))
			}
		}
	}
}

// hives is a machine of idle cards in two hives, which alternate along the bus.
func hives(count, parts int) *device.Inventory {
	var all cards
	for i := range count {
		all = append(all, lit.AMD(i, load(0), inHive(strconv.Itoa(i%2))))
	}
	inv := lit.Machine(nil, all...)
	split(inv, func() int { return parts })
	return inv
}

func TestLargeMachinesKeepToOneHive(t *testing.T) {
	for _, size := range []struct{ cards, parts, count int }{{8, 8, 32}, {8, 8, 27}, {40, 0, 20}, {40, 4, 50}} {
		inv := hives(size.cards, size.parts)
		result, err := Best(inv, Request{Count: size.count})
		if err != nil || len(result.Chosen) != size.count {
			t.Fatalf("%+v: chose %d, %v", size, len(result.Chosen), err)
		}
		c, used := newChooser(inv, Request{}), map[*device.Device]bool{}
		for _, d := range result.Chosen {
			used[c.inv.CardOf(d)] = true
			if c.inv.CardOf(d).Topology.Hive != "0" {
				t.Errorf("%+v: %s is in the other hive", size, d.ID)
			}
		}
		perCard := max(size.parts, 1)
		if fewest := (size.count + perCard - 1) / perCard; len(used) != fewest {
			t.Errorf("%+v: spread over %d cards, want %d", size, len(used), fewest)
		}
	}
}

func TestReasonsNameTheLinks(t *testing.T) {
	onNode := func(node int) lit.Change { return func(d *device.Device) { d.NUMANode = &node } }
	joined := []lit.Change{onNode(1), inHive("a")}
	inv := lit.Machine(nil, lit.AMD(1, onNode(0)), lit.AMD(2, joined...), lit.AMD(3, joined...), lit.AMD(4, joined...))
	result, _ := Best(inv, Request{Count: 2})
	var got []string
	for _, e := range result.Ranking[:4] {
		got = append(got, e.Reason)
	}
	const won = "chosen, with 80 GiB free; in the best-connected set (XGMI)"
	want := []string{won, won, "less well connected to the winners (SYS)", laterInOrder}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func BenchmarkBestConnected(b *testing.B) {
	for _, size := range []struct{ cards, parts, count int }{
		{8, 8, 32}, {8, 0, 4}, {16, 0, 8}, {16, 0, 15}, {16, 8, 100}, {72, 0, 36}, {255, 0, 128},
	} {
		inv := hives(size.cards, size.parts)
		b.Run(fmt.Sprintf("%d of %dx%d", size.count, size.cards, max(size.parts, 1)), func(b *testing.B) {
			for b.Loop() {
				if _, err := Best(inv, Request{Count: size.count}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
