package local

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.etcd.io/bbolt"

	"github.com/loeve-fda/loeve/internal/store"
	"github.com/loeve-fda/loeve/internal/store/storetest"
	"github.com/loeve-fda/loeve/internal/tree"
)

func mustOpen(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func TestBehaviour(t *testing.T) {
	storetest.Run(t, func(t *testing.T) (store.Store, store.Queue) { return mustOpen(t, t.TempDir()), NewQueue() })
}

var key = store.Key{Kind: store.Datasets, Owner: "a", ID: "1"}

// withOneFile returns the folder of a closed store that holds one large blob, and the blob's path.
func withOneFile(t *testing.T) (dir, blob string) {
	dir = t.TempDir()
	s := mustOpen(t, dir)
	if _, err := s.Put(t.Context(), store.Record{Key: key}, bytes.NewReader(make([]byte, 1<<20))); err != nil {
		t.Fatal(err)
	}
	s.Close()
	files, _ := filepath.Glob(filepath.Join(dir, "blobs", "*"))
	return dir, files[0]
}

func TestOpeningSweepsOnlyLeftovers(t *testing.T) {
	dir, blob := withOneFile(t)
	leftover := filepath.Join(dir, "blobs", "HALFWRITTEN.blob")
	if err := os.WriteFile(leftover, []byte("x"), 0o600); err != nil {
		t.Fatal(err)
	}
	s := mustOpen(t, dir)
	if files, _ := filepath.Glob(filepath.Join(dir, "blobs", "*")); len(files) != 1 || files[0] != blob || s.Usage()["a"].Bytes != 1<<20 {
		t.Errorf("files = %v, usage = %v", files, s.Usage())
	}
}

func TestLostRecordsDoNotCostTheBlobs(t *testing.T) {
	dir, blob := withOneFile(t)
	os.Remove(filepath.Join(dir, "records.db"))
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "restore") {
		t.Errorf("error = %v", err)
	}
	if _, err := os.Stat(blob); err != nil {
		t.Error(err)
	}
}

func TestADamagedRecordCanBePassedAndDeleted(t *testing.T) {
	dir, _ := withOneFile(t)
	s, damaged := mustOpen(t, dir), store.Key{Kind: key.Kind, Owner: key.Owner, ID: "2"}
	s.db.Update(func(tx *bbolt.Tx) error {
		return tx.Bucket(recordsBucket).Put([]byte(damaged.String()), make([]byte, 40))
	})
	var seen []string
	for record, err := range s.Scan(t.Context(), store.Key{Kind: key.Kind, Owner: key.Owner}) {
		seen = append(seen, fmt.Sprint(record.ID, errors.Is(err, tree.ErrCorrupt)))
	}
	if err := s.Delete(t.Context(), damaged); err != nil || strings.Join(seen, " ") != "2true 1false" {
		t.Errorf("saw %v: %v", seen, err)
	}
}

func TestLostBlobIsDamage(t *testing.T) {
	dir, blob := withOneFile(t)
	os.Remove(blob)
	if _, err := mustOpen(t, dir).Open(t.Context(), key); !errors.Is(err, tree.ErrCorrupt) {
		t.Errorf("error = %v", err)
	}
}
