package release

import (
	"fmt"
	"strings"
	"time"
)

// Day is a date in UTC, as in the names of nightlies.
type Day struct{ start time.Time }

// MustParseDay reads a constant such as 2026-03-15.
func MustParseDay(text string) (d Day) {
	if err := d.UnmarshalText([]byte(text)); err != nil {
		panic(err)
	}
	return d
}

// Start is the day's first moment, or zero for no day.
func (d Day) Start() time.Time { return d.start }

// IsZero reports that no day is known.
func (d Day) IsZero() bool { return d.start.IsZero() }

func (d Day) String() string { return d.start.Format(time.DateOnly) }

// MarshalText implements encoding.TextMarshaler.
func (d Day) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Day) UnmarshalText(text []byte) (err error) {
	if d.start, err = time.Parse(time.DateOnly, strings.TrimSpace(string(text))); err != nil {
		return fmt.Errorf("%q is not a date: write it like 2026-03-15", text)
	}
	return nil
}
