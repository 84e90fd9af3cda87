//go:build !linux

package engine

// Pods run on Linux. These let the local runner build elsewhere.

func hideEnvironment() error { return nil }

func oomKills() int { return 0 }

func reapDuring(work func() error) error { return work() }
