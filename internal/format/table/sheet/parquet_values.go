package sheet

import (
	"cmp"
	"encoding/hex"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/loeve-fda/loeve/internal/format/table/cell"
)

// writerOf returns the function that writes a column's values as cells. The logical type is the
// one that the file declares, which parquet-go drops if it does not know it and supplies for old files.
// The zone is the clock on which its instants were shown, or nil.
func writerOf(column parquet.Type, logical any, zone *time.Location) func(*line, parquet.Value) {
	if t := column.LogicalType(); t != nil && logical == nil {
		logical = t.Value
	}
	switch t := logical.(type) {
	case *format.DateType:
		return timeWriter(24*time.Hour, time.UTC, time.DateOnly)
	case *format.TimeType:
		return timeWriter(t.Unit.Value.Duration(), time.UTC, "15:04:05.999999")
	case *format.TimestampType:
		if t.IsAdjustedToUTC {
			return timeWriter(t.Unit.Value.Duration(), cmp.Or(zone, time.UTC), time.RFC3339Nano)
		}
		unit := t.Unit.Value.Duration()
		return func(l *line, v parquet.Value) {
			l.bytes = cell.AppendLocal(l.next(), instant(v, unit).UTC().Truncate(time.Microsecond))
		}
	case *format.DecimalType:
		return func(l *line, v parquet.Value) { l.text([]byte(decimal(v, t.Scale))) }
	case *format.IntType:
		if !t.IsSigned {
			return writeUnsigned
		}
	case *format.Float16Type:
		return func(l *line, v parquet.Value) { l.number(half(v.ByteArray()[0], v.ByteArray()[1])) }
	}
	if column.Kind() == parquet.Int96 {
		return sparkTimeWriter(zone)
	}
	return writePhysical
}

// sparkTimeWriter writes nanoseconds into a Julian day, which count in UTC if the column has a zone.
func sparkTimeWriter(zone *time.Location) func(*line, parquet.Value) {
	const julian1970 = 2440588
	return func(l *line, v parquet.Value) {
		words := v.Int96()
		nanoseconds := int64(words[1])<<32 | int64(words[0])
		stamp := cell.Naive((int64(words[2])-julian1970)*cell.Day + nanoseconds/1000)
		if zone == nil {
			l.text([]byte(stamp.Time()))
		} else {
			l.bytes = stamp.Calendar().In(zone).AppendFormat(l.next(), time.RFC3339Nano)
		}
	}
}

func timeWriter(unit time.Duration, zone *time.Location, layout string) func(*line, parquet.Value) {
	return func(l *line, v parquet.Value) { l.bytes = instant(v, unit).In(zone).AppendFormat(l.next(), layout) }
}

// instant reads a count of units since 1970.
func instant(v parquet.Value, unit time.Duration) time.Time {
	count := integer(v)
	if perSecond := int64(time.Second / unit); perSecond > 0 {
		return time.Unix(count/perSecond, count%perSecond*int64(unit))
	}
	return time.Unix(count*int64(unit/time.Second), 0)
}

func integer(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func writeUnsigned(l *line, v parquet.Value) {
	if v.Kind() == parquet.Int32 {
		l.bytes = strconv.AppendUint(l.next(), uint64(v.Uint32()), 10)
	} else {
		l.bytes = strconv.AppendUint(l.next(), v.Uint64(), 10)
	}
}

// decimal writes an integer, stored in two's complement, over a power of ten.
func decimal(v parquet.Value, scale int32) string {
	unscaled := big.NewInt(integer(v))
	if v.Kind() == parquet.ByteArray || v.Kind() == parquet.FixedLenByteArray {
		stored := v.ByteArray()
		if unscaled.SetBytes(stored); len(stored) > 0 && stored[0] >= 0x80 {
			unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), 8*uint(len(stored))))
		}
	}
	return strings.TrimSuffix(unscaled.String()+"e"+strconv.Itoa(-int(scale)), "e0")
}

func writePhysical(l *line, v parquet.Value) {
	switch v.Kind() {
	case parquet.Boolean:
		l.bytes = strconv.AppendBool(l.next(), v.Boolean())
	case parquet.Int32, parquet.Int64:
		l.bytes = strconv.AppendInt(l.next(), integer(v), 10)
	case parquet.Float:
		l.number(float64(v.Float()))
	case parquet.Double:
		l.number(v.Double())
	default:
		if text := v.ByteArray(); utf8.Valid(text) && !slices.Contains(text, 0) {
			l.text(text)
		} else {
			l.bytes = hex.AppendEncode(append(l.next(), "0x"...), text)
		}
	}
}
