package local

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

// written returns what write leaves in a new file.
func written(t *testing.T, write func(*os.File) error) []byte {
	file, err := os.Create(filepath.Join(t.TempDir(), "blob"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := write(file); err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile(file.Name())
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func noise(size int) []byte {
	content := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(content)
	return content
}

func TestLargeBlobsAreWrittenWhole(t *testing.T) {
	for _, size := range []int{largeBlob - 1, largeBlob, largeBlob + 1, largeBlob + directPiece - 1} {
		want := noise(size)
		if got := written(t, func(file *os.File) error { return writeBlob(file, bytes.NewReader(want)) }); !bytes.Equal(got, want) {
			t.Errorf("a blob of %d bytes came back changed, with %d", size, len(got))
		}
	}
}

func TestARefusedAlignmentFallsBackToTheCache(t *testing.T) {
	want := noise(9500)
	got := written(t, func(file *os.File) error {
		if setDirect(file, true) != nil {
			t.Skip("this file system has no direct writes")
		}
		w := newDirectWriter(file, 1000)
		_, err := w.Write(want)
		return w.finish(err)
	})
	if !bytes.Equal(got, want) {
		t.Errorf("%d bytes came back changed, as %d", len(want), len(got))
	}
}

func TestAFailedPieceFailsTheBlob(t *testing.T) {
	for _, pieces := range []int{1, 4 * directPieces} {
		written(t, func(file *os.File) error {
			w := newDirectWriter(file, directAlign)
			w.offset = -directAlign // only the first piece cannot be written
			if _, err := w.Write(noise(pieces * directAlign)); w.finish(err) == nil {
				t.Errorf("%d pieces were written without an error", pieces)
			}
			return nil
		})
	}
}
