package step

import (
	"fmt"
	"runtime/debug"
	"strings"
)

// Recover, when deferred, turns a panic into an error that holds its stack.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		stack := string(debug.Stack())
		// A status has little room, so start at the frame that panicked.
		if _, below, ok := strings.Cut(stack, "\npanic("); ok {
			stack = strings.SplitN(below, "\n", 3)[2]
		}
		*err = fmt.Errorf("panic: %v\n%s", cause, stack)
	}
}
