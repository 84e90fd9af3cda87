package job

import "fmt"

// Fatal is an error that no retry can cure, so it fails the job at once.
type Fatal struct {
	// Reason is one CamelCase word for the job's conditions, such as BadRecord.
	Reason string
	Err    error
}

// Fatalf returns a *Fatal whose message is formatted as by fmt.Errorf.
func Fatalf(reason, format string, args ...any) error {
	return &Fatal{Reason: reason, Err: fmt.Errorf(format, args...)}
}

func (f *Fatal) Error() string { return f.Err.Error() }
func (f *Fatal) Unwrap() error { return f.Err }

// Reasons shared by several packages.
const (
	InvalidSpec = "InvalidSpec"
	BadRecord   = "BadRecord"
)
