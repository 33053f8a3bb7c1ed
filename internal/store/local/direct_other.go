//go:build !linux

package local

import (
	"errors"
	"os"
)

func setDirect(*os.File, bool) error { return errors.ErrUnsupported }

func allocate(*os.File, int64) {}
