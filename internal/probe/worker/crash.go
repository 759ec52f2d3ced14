package worker

import (
	"context"
	"sync"
	"time"

	"devctl/internal/device"
)

// mostAtOnce bounds the processes that start one library together.
const mostAtOnce = 8

// askSeparately completes an answer that a crash cut short. Any of its unfinished devices
// may have caused that, so each is asked about in a process of its own, where a crash can
// only be that device's. The probe has then answered, as it has when a device returns an error.
func (w *Worker) askSeparately(ctx context.Context, detail device.Detail, timeout time.Duration, a answer) answer {
	// The first is about no device. It shows whether the library works at all, and gives its versions.
	slots := append([]int{noSlot}, a.unfinished()...)
	answers := make([]answer, len(slots))
	running := make(chan struct{}, mostAtOnce)
	var wg sync.WaitGroup
	for i, slot := range slots {
		running <- struct{}{}
		wg.Go(func() {
			alone := Worker{Runtime: w.Runtime, Env: w.Env}
			answers[i] = alone.exchange(ctx, request{detail, slot}, timeout)
			alone.Close()
			<-running
		})
	}
	wg.Wait()

	withoutDevices := answers[0].end
	if withoutDevices.Status != device.OK {
		return a
	}
	isExplained := true
	for i := 1; i < len(slots); i++ {
		m, wasReached := answers[i].slots[slots[i]]
		if wasReached {
			a.slots[slots[i]] = m
		}
		// A fault in a device that has not said which it is could get lost, so the probe keeps it too.
		if !wasReached || isAnonymousCulprit(m) {
			isExplained = false
		}
	}
	if isExplained {
		a.end = withoutDevices
	}
	a.end.CUDAVersion = withoutDevices.CUDAVersion
	return a
}

func isAnonymousCulprit(m message) bool { return !m.Done && m.Device.PCI == 0 && m.Device.UUID == "" }
