package format

import (
	"fmt"

	"github.com/evenfold/evenfold/internal/job"
)

// PartName returns the name, within the output folder, of a task's part.
func PartName(_ *job.Spec, index int) string {
	return fmt.Sprintf("part-%05d", index)
}
