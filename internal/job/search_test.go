package job

import (
	"strings"
	"testing"
	"time"

	"devctl/internal/device"
	"devctl/internal/health"
	"devctl/internal/pick"
	"devctl/internal/stack"
	lit "devctl/internal/testbed/literal"
)

const firstGPU, secondGPU device.ID = "0000:01:00.0", "0000:02:00.0"

// searchOn is a job's search on a machine whose GPUs pass the pre-start test unless fails says otherwise.
func searchOn(t *testing.T, fails func(device.ID) bool, cards ...device.Device) Search {
	inv := health.Explain(stack.Number(health.Judge(lit.Machine(nil, cards...))))
	return Search{
		Request: pick.Request{Confine: true, Exclusive: true},
		Command: []string{"train"},
		Claims:  Claims{dir: directory(t.TempDir())},
		Probe:   func(device.Wake, time.Duration) (*device.Inventory, error) { return inv, nil },
		Verify: func(c Choice) error {
			if id := c.Chosen[0].ID; fails(id) {
				return &stack.PreStartFailure{Devices: []device.ID{id}, Text: "CUDA does not start"}
			}
			return nil
		},
		Rest: func() {}, Say: func(string, []string) {}, AwaitOutput: func(time.Time) {},
	}
}

func mustFind(t *testing.T, s Search, want device.ID) {
	t.Helper()
	choice, err := s.Find()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(choice.Claim.Release)
	if got := choice.Chosen[0].ID; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEachJobGetsAnotherGPUUntilNoneIsLeft(t *testing.T) {
	s := searchOn(t, func(device.ID) bool { return false }, lit.NVIDIA(), lit.NVIDIA())
	try(t, s.Claims, firstGPU)
	mustFind(t, s, secondGPU)
	if choice, err := s.Find(); err == nil {
		t.Errorf("a third job got %s", choice.Chosen[0].ID)
	}
}

func TestAGPUThatFailsItsTestIsSkippedAndNotKept(t *testing.T) {
	s := searchOn(t, func(id device.ID) bool { return id == firstGPU }, lit.NVIDIA(), lit.NVIDIA())
	mustFind(t, s, secondGPU)
	if shows(s.Claims, firstGPU) {
		t.Error("the GPU that failed is still claimed")
	}
}

func TestAJobDoesNotFallBackToTheCPUAfterAFailedTest(t *testing.T) {
	s := searchOn(t, func(device.ID) bool { return true }, lit.NVIDIA())
	if _, err := s.Find(); err == nil || !strings.Contains(err.Error(), "CUDA does not start") {
		t.Errorf("got %v", err)
	}
}

func TestAWaitingJobRetriesAGPUThatFailedItsTest(t *testing.T) {
	tests := 0
	failsOnce := func(device.ID) bool {
		tests++
		return tests == 1
	}
	s := searchOn(t, failsOnce, lit.NVIDIA())
	s.Wait = 5 * time.Second
	earlier := try(t, s.Claims, firstGPU)
	s.Say = func(string, []string) { earlier.Release() } // once this job waits
	mustFind(t, s, firstGPU)
}
