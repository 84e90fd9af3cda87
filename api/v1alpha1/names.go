package v1alpha1

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// JobLabelValue returns the value of JobLabel for the job with this name.
func JobLabelValue(name string) string { return Shorten(name, validation.LabelValueMaxLength) }

// Shorten returns name if it has at most limit characters, and otherwise its
// start followed by a hash of the whole.
func Shorten(name string, limit int) string {
	if len(name) <= limit {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	suffix := fmt.Sprintf("-%x", sum[:4])
	return strings.TrimRight(name[:limit-len(suffix)], "-.") + suffix
}
