package numbering

import (
	"slices"
	"testing"
)

var fourUUIDs = []string{"GPU-a1", "GPU-a2", "GPU-b1", "GPU-c1"}

func readers(mask string) [4]reading {
	return [4]reading{readCUDA(mask, fourUUIDs), readROCr(mask, fourUUIDs), readHIP(mask, fourUUIDs), readZE(mask, "", 4)}
}

func TestEachRuntimeReadsAMaskItsOwnWay(t *testing.T) {
	for mask, want := range map[string][4][]int{ // CUDA, ROCr, HIP, Level Zero
		"":      {nil, nil, nil, {0, 1, 2, 3}},
		"3,1":   {{3, 1}, {3, 1}, {3, 1}, {1, 3}},
		"1,7,2": {{1}, {1}, {1}, {1, 2}},
		"2,2,3": {nil, {2}, {2, 3}, {2, 3}},
		"2, 3":  {{2, 3}, {2, 3}, {2}, {2, 3}},
		"3z":    {{3}, nil, nil, {3}},
		"GPU-b": {{2}, {2}, {2}, nil},
		"GPU-a": {nil, nil, {0}, nil},
		"gpu-C": {nil, {3}, nil, nil},
	} {
		for i, got := range readers(mask) {
			if !slices.Equal(got.visible, want[i]) {
				t.Errorf("mask %q, reader %d: got %v, want %v", mask, i, got.visible, want[i])
			}
		}
	}
}

func FuzzMasks(f *testing.F) {
	for _, seed := range []string{"0,1", "GPU-a,1", "0x2,,-1", `"1"`, "0.1", "level_zero:0;!*:gpu", "99999999999999999999"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, mask string) {
		syclAdmits(mask, 1)
		for i, r := range readers(mask) {
			distinct := slices.Compact(slices.Sorted(slices.Values(r.visible)))
			if len(distinct) != len(r.visible) || len(distinct) > 0 && (distinct[0] < 0 || distinct[len(distinct)-1] > 3) {
				t.Fatalf("mask %q, reader %d: %v", mask, i, r.visible)
			}
		}
	})
}
