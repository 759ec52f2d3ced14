package merge

import (
	"reflect"

	"devctl/internal/device"
	"devctl/internal/probe/source"
)

// fillGaps gives the device each fact that it lacks, from the reading's field of the same name and type.
// A fact that is added to both is so merged with no code of its own.
func fillGaps(d *device.Device, s *source.Reading) {
	for field, from := range reflect.ValueOf(s).Elem().Fields() {
		if from.IsZero() {
			continue
		}
		if to := reflect.ValueOf(d).Elem().FieldByName(field.Name); to.IsValid() && to.Type() == field.Type {
			fillValue(to, from)
		}
	}
}

// fillValue sets a value that is zero, and does the same for each field of a group of facts.
func fillValue(to, from reflect.Value) {
	switch {
	case from.IsZero():
		return
	case to.IsZero():
		to.Set(from)
	case to.Kind() == reflect.Struct && to.Field(0).CanSet():
		for i := range to.NumField() {
			fillValue(to.Field(i), from.Field(i))
		}
	}
}

// overlay returns the preferred group of facts, with its gaps filled from the other.
func overlay[T any](preferred, other T) T {
	fillValue(reflect.ValueOf(&preferred).Elem(), reflect.ValueOf(other))
	return preferred
}
