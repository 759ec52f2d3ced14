//go:build unix

package sysfs

import (
	"os"
	"testing"
	"time"

	"devctl/internal/device"
	"devctl/internal/testbed"
)

func openDescriptors(t *testing.T) int {
	t.Helper()
	d := noDir.sub("/dev/fd")
	defer d.close()
	n := len(d.list("."))
	if n == 0 {
		t.Fatal("/dev/fd lists nothing")
	}
	return n
}

func TestAStragglerIsAskedAgainOnlyByAScanThatWaitsLonger(t *testing.T) {
	root := testbed.Root(t, "rx7900 stuck=mem_info_vram_used", "h100")
	before := openDescriptors(t)
	o := Options{Root: root, Detail: device.DetailRow, Timeout: time.Hour}
	for _, milliseconds := range []time.Duration{200, 200, 300, 200, 300} {
		o.StragglerTime = milliseconds * time.Millisecond
		if cards := scanGPUs(t, o); !cards[0].Health.Has(device.FaultHung) || cards[1].Health.Faulty() {
			t.Fatalf("got %s", summary(cards))
		}
	}
	if held := openDescriptors(t) - before; held != 4 {
		t.Errorf("%d descriptors are held, want two for each of two reads", held)
	}
}

func TestStuckReadIsNotRepeatedAndLeaksNothing(t *testing.T) {
	root := testbed.Root(t, "rx7900 stuck=mem_info_vram_used", "h100")
	before := openDescriptors(t)
	o := Options{Root: root, Detail: device.DetailRow, Timeout: time.Second}
	for range 200 {
		cards := scanGPUs(t, o)
		evidence, _ := cards[0].Health.Evidence(device.FaultHung)
		if evidence != "reading mem_info_vram_used did not return" || cards[1].Health.Faulty() {
			t.Fatalf("got %s (%s)", summary(cards), evidence)
		}
	}
	if held := openDescriptors(t) - before; held != 2 {
		t.Errorf("%d descriptors are held, want the root and the stuck card's directory", held)
	}

	// The driver answers at last, and from then on at once.
	file := root + "/sys/bus/pci/devices/0000:01:00.0/mem_info_vram_used"
	pipe, err := os.OpenFile(file, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	_ = os.Remove(file)
	_ = pipe.Close()
	for deadline := time.Now().Add(time.Minute); scanGPUs(t, o)[0].Health.Faulty(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the card is still called hung")
		}
	}
}
