package local

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"runtime"

	"go.etcd.io/bbolt"

	"github.com/loeve-fda/loeve/internal/store"
)

const blobSuffix = ".blob"

// writeFile syncs a blob to a new file. The file counts only once a record names it, so it needs
// no rename, and a crash leaves nothing that sweepFiles does not remove.
func (s *Store) writeFile(blob store.Blob) (name string, err error) {
	name = rand.Text() + blobSuffix
	file, err := os.OpenFile(filepath.Join(s.blobDir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return "", err
	}
	if err = writeBlob(file, blob); err == nil {
		err = file.Sync()
	}
	return name, errors.Join(err, file.Close(), syncDir(s.blobDir))
}

func (s *Store) removeFile(name string) {
	if name != "" {
		_ = os.Remove(filepath.Join(s.blobDir, name)) // or else the next start sweeps it
	}
}

// sweepFiles removes the blob files that no record names.
func (s *Store) sweepFiles(tx *bbolt.Tx) error {
	files, err := os.ReadDir(s.blobDir)
	cursor := tx.Bucket(filesBucket).Cursor()
	for _, file := range files {
		if found, _ := cursor.Seek([]byte(file.Name())); string(found) != file.Name() && filepath.Ext(file.Name()) == blobSuffix {
			s.removeFile(file.Name())
		}
	}
	return err
}

// syncDir makes the names in a folder durable. Windows cannot sync a folder, and NTFS journals them.
func syncDir(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
