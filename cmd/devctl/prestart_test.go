//go:build linux

package main

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"devctl/internal/device"
	"devctl/internal/saved"
)

func TestOnRandomMachinesAJobSeesExactlyItsFreeGPUs(t *testing.T) {
	cards := []string{
		"h100", "h100", "rtx4090", "rtx3090", "h100 nocuda=1", "h100 procs=1", "h100 ecc=2", "h100 cuDeviceGet=999",
		"h100 not_passed=1", "h100 nvmlDeviceGetHandleByIndex_v2=15", "b580", "b580 id=8086:56a0 family=1", "b580 procs=1",
	}
	masks := []string{"", "", "", "CUDA_VISIBLE_DEVICES=2,0,1", "CUDA_VISIBLE_DEVICES=1", "ZE_AFFINITY_MASK=1,2"}
	for seed := range uint64(30) {
		r := rand.New(rand.NewPCG(seed, 19))
		spec := []string{"host container=1"}
		for range 2 + r.IntN(5) {
			spec = append(spec, fmt.Sprint(cards[r.IntN(len(cards))], " mem=16000 free=", 9000+r.IntN(7000)))
		}
		count, mask := 1+r.IntN(2), masks[r.IntN(len(masks))]
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s := shareWithDrivers(t, spec...)
			job := s.command("best", "-n", fmt.Sprint(count), "--", program, "list", "--probe", "all", "-o", "json")
			var said strings.Builder
			job.Env, job.Stderr = append(job.Env, strings.Fields(mask)...), &said
			out, _ := job.Output()
			t.Logf("%q under %q: %s", spec, mask, &said)
			if !strings.Contains(said.String(), "running on") {
				if !regexp.MustCompile("no .*GPU is free|the job needs").MatchString(said.String()) {
					t.Error("the job neither ran nor was refused")
				}
				return
			}
			inv, err := saved.ReadOne(strings.NewReader(string(out)))
			if err != nil {
				t.Fatal(err)
			}
			claimed := inv.Select(func(d *device.Device) bool { return d.Claim != nil })
			if len(claimed) != count || slices.ContainsFunc(claimed, (*device.Device).IsInUse) {
				t.Fatalf("the job has claimed %v", device.IDs(claimed))
			}
			shown := inv.Select(func(d *device.Device) bool { return d.Reported(claimed[0].ComputeRuntime()) })
			if !slices.Equal(shown, claimed) {
				t.Errorf("the job sees %v, and has claimed %v", device.IDs(shown), device.IDs(claimed))
			}
		})
	}
}
