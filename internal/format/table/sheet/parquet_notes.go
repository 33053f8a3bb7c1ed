package sheet

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"time"

	"github.com/parquet-go/parquet-go"
)

// pandasNotes is what pandas records of a data frame beside its columns.
type pandasNotes struct {
	Index   []any `json:"index_columns"`
	Columns []struct {
		Name     string `json:"field_name"`
		Metadata struct {
			Zone string `json:"timezone"`
		} `json:"metadata"`
	} `json:"columns"`
}

func pandasNotesOf(file *parquet.File) (notes pandasNotes) {
	if text, found := file.Lookup("pandas"); found && json.Unmarshal([]byte(text), &notes) != nil {
		return pandasNotes{}
	}
	return notes
}

func (n pandasNotes) zoneOf(name string) string {
	for _, column := range n.Columns {
		if column.Name == name {
			return column.Metadata.Zone
		}
	}
	return ""
}

// arrowSchema is what pyarrow, Polars and R's arrow record: a FlatBuffers message, as in Arrow's
// Message.fbs and Schema.fbs. A damaged one panics, as parquet-go does.
type arrowSchema []byte

func arrowSchemaOf(file *parquet.File) arrowSchema {
	const prefix = "\xff\xff\xff\xff" // and then the length
	text, _ := file.Lookup("ARROW:schema")
	message, err := base64.StdEncoding.DecodeString(text)
	if err != nil || len(message) < 8 || string(message[:4]) != prefix {
		return nil
	}
	return message[8:]
}

// zoneOf returns the zone of a column of timestamps, if it has one.
func (a arrowSchema) zoneOf(column int) string {
	const header, fields, kind, details, zone = 2, 1, 2, 3, 1 // the numbers of members
	const timestamp, longestName = 10, 64
	if a == nil {
		return ""
	}
	list := a.child(a.child(a.follow(0), header), fields)
	if list == 0 || column >= a.number(list) {
		return ""
	}
	field := a.follow(list + 4 + 4*column)
	if at := a.member(field, kind); at == 0 || a[at] != timestamp {
		return ""
	}
	name := a.child(a.child(field, details), zone)
	if name == 0 {
		return ""
	}
	return string(a[name+4:][:min(a.number(name), longestName)])
}

func (a arrowSchema) number(at int) int { return int(int32(binary.LittleEndian.Uint32(a[at:]))) }

func (a arrowSchema) follow(at int) int { return at + a.number(at) }

// member returns where a table has its k-th member, or 0 if it has none or is itself absent.
func (a arrowSchema) member(table, k int) int {
	if table == 0 {
		return 0
	}
	offsets, at := a[table-a.number(table):], 4+2*k
	if at >= int(binary.LittleEndian.Uint16(offsets)) || binary.LittleEndian.Uint16(offsets[at:]) == 0 {
		return 0
	}
	return table + int(binary.LittleEndian.Uint16(offsets[at:]))
}

// child returns the table, list or text to which a member points, or 0.
func (a arrowSchema) child(table, k int) int {
	if at := a.member(table, k); at != 0 {
		return a.follow(at)
	}
	return 0
}

// zoneNamed returns the clock that has an IANA name or an offset, or else nil.
func zoneNamed(name string) *time.Location {
	if name == "" || name == "Local" {
		return nil
	}
	if fixed, err := time.Parse("-07:00", name); err == nil {
		_, offset := fixed.Zone()
		return time.FixedZone("", offset)
	}
	zone, _ := time.LoadLocation(name)
	return zone
}
