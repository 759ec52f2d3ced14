package device

import (
	"cmp"
	"strconv"
)

// Memory is in bytes. With Unified memory, Total is what the GPU can use,
// Dedicated the firmware's carve-out and Shared the pool of system memory.
type Memory struct {
	Total *uint64 `json:"total_bytes"`
	Free  *uint64 `json:"free_bytes"`
	// Held is what the GPU's work holds of unified memory. Free does not tell, since it also depends on other programs.
	Held      *uint64 `json:"used_bytes,omitempty"`
	Unified   bool    `json:"unified"`
	Reserved  *uint64 `json:"reserved_bytes,omitempty"` // by the driver, and so neither free nor used
	Dedicated *uint64 `json:"dedicated_bytes,omitempty"`
	Shared    *uint64 `json:"shared_bytes,omitempty"`
}

// AtMost caps a size, where both it and the limit are known.
func AtMost(n, limit *uint64) *uint64 {
	if n != nil && limit != nil && *limit < *n {
		return limit
	}
	return n
}

// FormatBytes writes a size in binary units, to a tenth.
func FormatBytes(n uint64) string {
	if n < 1<<30 {
		return strconv.FormatUint(n>>20, 10) + " MiB"
	}
	return GiB(n) + " GiB"
}

// GiB writes a size as a number of GiB, rounded to a tenth.
func GiB(n uint64) string {
	const kibPerGiB = 1 << 20
	tenths := (n/1024*10 + kibPerGiB/2) / kibPerGiB
	return strconv.FormatFloat(float64(tenths)/10, 'f', -1, 64)
}

// Used is what the device's work holds, or nil if that is not known.
func (m Memory) Used() *uint64 {
	if m.Unified {
		return AtMost(m.Held, m.Total)
	}
	if m.Total == nil || m.Free == nil {
		return nil
	}
	unused := *m.Free + *cmp.Or(m.Reserved, new(uint64(0)))
	return new(*m.Total - min(unused, *m.Total))
}

// Remainder is what is left of a size, or nil if either is not known.
func Remainder(total, used *uint64) *uint64 {
	if total == nil || used == nil {
		return nil
	}
	return new(*total - min(*used, *total))
}
