//go:build !linux

package store

import "os"

func machineMemory() int64 { return 0 }

func uncache(*os.File, int64, int64) {}
