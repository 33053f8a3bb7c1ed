package local

import (
	"encoding/binary"
	"hash/crc32"

	"github.com/loeve-fda/loeve/internal/store"
	"github.com/loeve-fda/loeve/internal/tree"
)

// entry is a record as it is stored, little-endian:
//
//	crc:u32 revision:u64 blobSize:u64 pending:u8 fileLength:u8 file value
//
// The CRC-32 covers all that follows it. The zero entry stands for an absent record.
type entry struct {
	revision uint64
	blobSize int64
	pending  bool
	file     string // the blob's, or empty if it is in the blobs bucket
	value    []byte
}

const entryHeader = 22

func (e entry) encode() []byte {
	b := make([]byte, entryHeader, entryHeader+len(e.file)+len(e.value))
	binary.LittleEndian.PutUint64(b[4:], e.revision)
	binary.LittleEndian.PutUint64(b[12:], uint64(e.blobSize))
	if e.pending {
		b[20] = 1
	}
	b[21] = byte(len(e.file))
	b = append(append(b, e.file...), e.value...)
	binary.LittleEndian.PutUint32(b, crc32.ChecksumIEEE(b[4:]))
	return b
}

// decodeEntry shares b, which lives only as long as its transaction.
func decodeEntry(b []byte) (entry, error) {
	if b == nil {
		return entry{}, nil
	}
	if len(b) < entryHeader || binary.LittleEndian.Uint32(b) != crc32.ChecksumIEEE(b[4:]) {
		return entry{}, tree.ErrCorrupt
	}
	valueAt := entryHeader + int(b[21])
	return entry{
		revision: binary.LittleEndian.Uint64(b[4:]),
		blobSize: int64(binary.LittleEndian.Uint64(b[12:])),
		pending:  b[20] == 1,
		file:     string(b[entryHeader:valueAt]),
		value:    b[valueAt:],
	}, nil
}

func (e entry) record(key store.Key) store.Record {
	return store.Record{Key: key, Value: append([]byte{}, e.value...), Pending: e.pending, Revision: e.revision}
}

// addTo adds the entry to an owner's usage, or with sign -1 takes it away.
func (e entry) addTo(usage store.Usage, sign int) store.Usage {
	usage.Bytes += int64(sign) * (e.blobSize + int64(len(e.value)))
	if e.pending {
		usage.Pending += sign
	}
	return usage
}

func encodeUsage(usage store.Usage) []byte {
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, uint64(usage.Bytes)), uint64(usage.Pending))
}

func decodeUsage(b []byte) store.Usage {
	if b == nil {
		return store.Usage{}
	}
	return store.Usage{Bytes: int64(binary.LittleEndian.Uint64(b)), Pending: int(binary.LittleEndian.Uint64(b[8:]))}
}
