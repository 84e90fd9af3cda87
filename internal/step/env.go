package step

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
)

// defaultPath serves an image that sets none.
const defaultPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

var notInVariable = regexp.MustCompile(`[^A-Za-z0-9]`)

// taskEnv returns a command's environment. As in Hadoop Streaming, it holds the
// task's identity and the step's args, under new and old names. A later entry wins.
func taskEnv(t *Task, s job.Step, tempDir string) []string {
	env := set(slices.Clone(t.Host.Env), tempDir, "TMPDIR")
	env = set(env, cmp.Or(t.Host.WorkDir, ".")+":"+cmp.Or(lookUpEnv(t.Host.Env, "PATH"), defaultPath), "PATH")
	for _, name := range slices.Sorted(maps.Keys(s.Args)) {
		env = set(env, s.Args[name], notInVariable.ReplaceAllString(name, "_"))
	}
	// Scripts cut these identifiers at underscores, so each has as many as Hadoop's.
	jobID := strings.ReplaceAll(t.Host.JobID, "_", "-") + "_0001"
	isMap, kind := t.Task.Kind == protocol.Map, "r"
	if isMap {
		kind = "m"
	}
	taskID := fmt.Sprintf("%s_%s_%06d", jobID, kind, t.Task.Index)
	env = set(env, "job_"+jobID, "mapreduce_job_id", "mapred_job_id")
	env = set(env, "task_"+taskID, "mapreduce_task_id", "mapred_tip_id")
	env = set(env, "attempt_"+taskID+"_"+t.Task.Attempt, "mapreduce_task_attempt_id", "mapred_task_id")
	env = set(env, t.Task.Index, "mapreduce_task_partition", "mapred_task_partition")
	env = set(env, isMap, "mapreduce_task_ismap", "mapred_task_is_map")
	env = set(env, t.Task.Maps, "mapreduce_job_maps", "mapred_map_tasks")
	env = set(env, t.Spec.Output.URI, "mapreduce_output_fileoutputformat_outputdir", "mapred_output_dir")
	if t.Spec.Reducers != nil {
		env = set(env, *t.Spec.Reducers, "mapreduce_job_reduces", "mapred_reduce_tasks")
	}
	return env
}

func inputEnv(in *job.Input, e protocol.Extent) []string {
	env := set(nil, e.URI, "mapreduce_map_input_file", "map_input_file")
	env = set(env, e.Offset, "mapreduce_map_input_start", "map_input_start")
	env = set(env, e.Length, "mapreduce_map_input_length", "map_input_length")
	return set(env, in.Name, "evenfold_input_name")
}

func set(env []string, value any, names ...string) []string {
	for _, name := range names {
		env = append(env, fmt.Sprintf("%s=%v", name, value))
	}
	return env
}

func lookUpEnv(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}
