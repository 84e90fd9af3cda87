package manifest

import (
	"fmt"
	"slices"
)

// inOrder returns the jobs with each after those it depends on. An upstream job
// that is not among them is taken to have run already.
func inOrder(jobs []*Job) ([]*Job, error) {
	waiting := slices.Clone(jobs)
	isWaiting := func(upstream Metadata) bool {
		return slices.ContainsFunc(waiting, func(j *Job) bool { return j.Metadata.Name == upstream.Name })
	}
	var ordered []*Job
	for len(waiting) > 0 {
		next := slices.IndexFunc(waiting, func(j *Job) bool { return !slices.ContainsFunc(j.Spec.DependsOn, isWaiting) })
		if next < 0 {
			return nil, fmt.Errorf("%s can never start, because spec.dependsOn forms a cycle", waiting[0].Metadata.Name)
		}
		ordered = append(ordered, waiting[next])
		waiting = slices.Delete(waiting, next, next+1)
	}
	return ordered, nil
}
