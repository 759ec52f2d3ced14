package dxgi

import (
	"sync"
	"unsafe"

	"devctl/internal/probe/dl"
)

var openPDH = sync.OnceValues(func() (dl.Lib, error) { return dl.Open("pdh.dll") })

// query reads some performance counters, for all their instances. It lasts as long as the worker.
type query struct {
	pdh      dl.Lib
	handle   uintptr
	counters map[string]uintptr // by path, without those that this Windows lacks
}

func newQuery(paths ...string) *query {
	pdh, err := openPDH()
	var handle uintptr
	if err != nil || pdh.Call("PdhOpenQueryW", nil, 0, &handle) != success {
		return &query{}
	}
	q := &query{pdh, handle, map[string]uintptr{}}
	for _, path := range paths {
		var counter uintptr
		if pdh.Call("PdhAddEnglishCounterW", handle, wide(path), 0, &counter) == success {
			q.counters[path] = counter
		}
	}
	return q
}

// collect returns each counter's values by instance. A rate has none at first.
func (q *query) collect() map[string][]sample {
	if len(q.counters) == 0 || q.pdh.Call("PdhCollectQueryData", q.handle) != success {
		return nil
	}
	values := map[string][]sample{}
	for path, counter := range q.counters {
		values[path] = q.samples(counter)
	}
	return values
}

func (q *query) samples(counter uintptr) (samples []sample) {
	const function = "PdhGetFormattedCounterArrayW"
	var size, count uint32
	if uint32(q.pdh.Call(function, counter, formatLarge, &size, &count, nil)) != moreData {
		return nil
	}
	// The names follow the items in the same buffer.
	items := make([]counterItem, uintptr(size)/unsafe.Sizeof(counterItem{})+1)
	var pins dl.Pins
	defer pins.Release()
	if q.pdh.Call(function, counter, formatLarge, &size, &count, pins.Pointer(items)) != success {
		return nil
	}
	for _, item := range items[:min(int(count), len(items))] {
		isValid := (item.Value.Status == validData || item.Value.Status == newData) && item.Value.Value >= 0
		if s, isGPUs := parseInstance(text(dl.ArrayAt[uint16](item.Name))); isGPUs && isValid {
			s.value = uint64(item.Value.Value)
			samples = append(samples, s)
		}
	}
	return samples
}
