package local

import (
	"os"

	"golang.org/x/sys/unix"
)

// setDirect makes the writes to a file pass by the system's cache, or go through it again.
func setDirect(file *os.File, direct bool) error {
	flags := 0
	if direct {
		flags = unix.O_DIRECT
	}
	_, err := unix.FcntlInt(file.Fd(), unix.F_SETFL, flags)
	return err
}

// allocate gives a file its length and its place on the disk, if it can. A full disk fails the writes too.
func allocate(file *os.File, size int64) { _ = unix.Fallocate(int(file.Fd()), 0, 0, size) }
