package job

import (
	"errors"
	"maps"
	"os"
	"slices"
	"testing"
	"time"

	"devctl/internal/device"
	"devctl/internal/pick"
)

func ownRecord(since time.Time, ids ...device.ID) record {
	_, start := lookUp(os.Getpid())
	return record{Devices: ids, Since: since, PID: os.Getpid(), Start: start, Namespace: ownNamespace()}
}

// try gives nil if the GPUs are taken.
func try(t *testing.T, claims Claims, ids ...device.ID) *Claim {
	t.Helper()
	claim, err := claims.take(ownRecord(time.Now(), ids...))
	if errors.Is(err, errTaken) {
		return nil
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(claim.Release)
	return claim
}

func shows(claims Claims, id device.ID) bool {
	inv := &device.Inventory{Devices: []device.Device{{ID: id, Kind: device.Discrete}}}
	claims.Read(inv)
	return inv.Devices[0].Claim != nil
}

func TestAClaimLastsUntilItIsReleased(t *testing.T) {
	claims := Claims{dir: directory(t.TempDir())}
	claim := try(t, claims, "a")
	if try(t, claims, "a") != nil || !shows(claims, "a") || shows(claims, "other") {
		t.Fatal("the claim does not hold just its own GPU")
	}
	claim.Release()
	if shows(claims, "a") || try(t, claims, "a") == nil {
		t.Fatal("the claim outlived its release")
	}
}

func TestAClaimTakesAllOrNone(t *testing.T) {
	claims := Claims{dir: directory(t.TempDir())}
	try(t, claims, "b")
	if try(t, claims, "a", "b") != nil {
		t.Fatal("b was taken twice")
	}
	if try(t, claims, "a") == nil {
		t.Fatal("the failed attempt kept a")
	}
}

func TestACardAndItsPartitionsExcludeEachOther(t *testing.T) {
	claims := Claims{dir: directory(t.TempDir())}
	try(t, claims, "a/1")
	if try(t, claims, "a") != nil || !shows(claims, "a") {
		t.Error("a card is free beside its claimed partition")
	}
	if shows(claims, "a/2") || try(t, claims, "a/2") == nil {
		t.Error("one partition blocks another")
	}
	try(t, claims, "b")
	if try(t, claims, "b/1") != nil || !shows(claims, "b/1") {
		t.Error("a partition of a claimed card is free")
	}
}

func TestOnlyEarlierWaitersForADeviceAreInTheWay(t *testing.T) {
	dir := directory(t.TempDir())
	wait := func(since time.Time, ids ...device.ID) *place {
		p := &place{record: ownRecord(since), dir: dir}
		if err := p.waitFor(ids, lingerTime); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(p.leave)
		return p
	}
	wouldDo := func(pick.Needs, device.ID) bool { return true }
	promised := func(p *place) []device.ID {
		ids, _ := p.behind([]device.ID{"a", "b"}, wouldDo)
		return slices.Sorted(maps.Keys(ids))
	}
	second, first := wait(time.Now().Add(time.Second), "a", "b"), wait(time.Now(), "a")
	if got := promised(second); !slices.Equal(got, []device.ID{"a"}) {
		t.Errorf("the second waiter finds %v promised", got)
	}
	if got := promised(first); len(got) != 0 {
		t.Errorf("the first waiter finds %v promised", got)
	}
	_, waiter := second.behind(second.Devices, wouldDo)
	left := second.departure(waiter)
	first.leave()
	<-left
	if got := promised(second); len(got) != 0 {
		t.Errorf("%v is promised to a waiter that has left", got)
	}
}

func FuzzRecord(f *testing.F) {
	f.Add(`{"Devices":["a"],"PID":1,"Since":"2026-01-01T00:00:00Z"}`)
	f.Add(`{"Devices":["a"],"PID":-1,"Namespace":""}`)
	f.Add(`null`)
	f.Fuzz(func(t *testing.T, text string) {
		claims := Claims{dir: directory(t.TempDir())}
		_ = os.WriteFile(claims.dir.path("left"+claimSuffix), []byte(text), 0o644)
		if shows(claims, "a") {
			t.Errorf("%q, which no process stands behind, claims a GPU", text)
		}
	})
}
