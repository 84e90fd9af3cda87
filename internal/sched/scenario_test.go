package sched

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
)

const (
	splitBytes = earlyReducerBytes
	baseMemory = 512 << 20
)

// scene plays the operator and the workers to a scheduler.
type scene struct {
	*Scheduler
	t       *testing.T
	now     time.Time
	request protocol.SyncRequest
	workers []*actor
}

// actor is a worker in a pod.
type actor struct {
	scene  *scene
	report protocol.Report
	silent bool
}

func newScene(t *testing.T, maps int, reducers int32, edits ...func(*job.Spec, *protocol.Settings)) *scene {
	role := protocol.RoleSettings{Slots: 4, MemoryBytes: baseMemory, MaxMemoryBytes: 3 * baseMemory}
	s := &scene{t: t, now: time.Unix(1e9, 0)}
	s.request.Settings = protocol.Settings{Map: role, Reduce: role, MaxAttempts: 4, Speculation: true}
	run := &protocol.RunFile{Spec: job.Spec{
		Inputs: make([]job.Input, 1), Reducers: &reducers, Partitioner: job.Partitioner{Strategy: job.Hash},
	}}
	for _, edit := range edits {
		edit(&run.Spec, &s.request.Settings)
	}
	split := protocol.Split{Extents: []protocol.Extent{{Length: splitBytes}}}
	s.Scheduler = New(s.now, run, 1, s.request.Settings, Plan{Splits: slices.Repeat([]protocol.Split{split}, maps)})
	return s
}

// pod adds a running pod, with the memory that the scheduler asks for.
func (s *scene) pod(role protocol.Role, node string) *actor {
	s.now = s.now.Add(time.Millisecond)
	name := fmt.Sprint(role, len(s.workers))
	a := &actor{scene: s, report: protocol.Report{Worker: protocol.Worker{PodUID: name, Pod: name, Role: role, Process: 1}}}
	s.workers = append(s.workers, a)
	s.request.Pods = append(s.request.Pods, protocol.Pod{
		UID: name, Name: name, Role: role, Node: node, State: protocol.PodRunning, MemoryBytes: s.memory(role),
	})
	s.sync()
	return a
}

func (s *scene) sync() { s.Sync(s.now, &s.request) }

// wait lets time pass, in which busy workers keep up their heartbeats.
func (s *scene) wait(d time.Duration) {
	for end := s.now.Add(d); s.now.Before(end); {
		s.now = s.now.Add(TickInterval)
		for _, a := range s.workers {
			if !a.silent && a.report.Running() {
				a.send()
			}
		}
		s.Tick(s.now)
	}
}

// succeed replaces the scheduler with its successor.
func (s *scene) succeed() {
	snapshot, err := s.Snapshot()
	if err == nil {
		s.Scheduler, err = Restore(s.now, s.run, s.epoch+1, s.request.Settings, snapshot)
	}
	if err != nil {
		s.t.Fatal(err)
	}
	s.sync()
}

func (s *scene) expect(what string, got, want any) {
	s.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		s.t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func (s *scene) expectFailure(reason string) {
	s.t.Helper()
	s.expect("the run's failure", s.state.Reason, reason)
}

func (a *actor) send() *protocol.Instruction {
	a.report.Sequence++
	a.scene.Report(a.scene.now, &a.report)
	return a.scene.Instruct(a.scene.now, &a.report)
}

func (a *actor) idle() {
	a.report = protocol.Report{Worker: a.report.Worker, Sequence: a.report.Sequence}
}

// takes asks for work and expects the named task, or none.
func (a *actor) takes(want string) *protocol.Assignment {
	a.scene.t.Helper()
	a.idle()
	instruction := a.send()
	if instruction == nil {
		a.scene.expect(a.report.Worker.Pod+"'s task", "", want)
		return nil
	}
	task := instruction.Start.Task
	a.scene.expect(a.report.Worker.Pod+"'s task", fmt.Sprint(task.Kind, task.Index), want)
	a.report.Attempt = task.Attempt
	return instruction.Start
}

func (a *actor) ends(report func(*protocol.Report)) {
	report(&a.report)
	a.report.Sequence++
	a.scene.Report(a.scene.now, &a.report)
}

func (a *actor) finishes(counters job.Counters) {
	a.ends(func(r *protocol.Report) {
		r.Done = &protocol.Done{
			Result: protocol.Result{Counters: counters, Runs: []protocol.Run{{URI: r.Attempt, Bytes: 1}}},
			Part:   protocol.Part{Attempt: r.Attempt},
		}
	})
}

// fails reports a failure, after which the container restarts.
func (a *actor) fails(failure protocol.Failure) {
	a.ends(func(r *protocol.Report) { r.Failure, r.Leaving = &failure, true })
	a.restarts()
}

func (a *actor) restarts() {
	a.report.Worker.Process++
	a.idle()
}

// kubernetes changes what the operator knows of the pod.
func (a *actor) kubernetes(change func(*protocol.Pod)) {
	pods := a.scene.request.Pods
	change(&pods[slices.IndexFunc(pods, func(p protocol.Pod) bool { return p.UID == a.report.Worker.PodUID })])
	a.scene.sync()
}

func (a *actor) vanishes() {
	a.silent = true
	a.scene.request.Pods = slices.DeleteFunc(a.scene.request.Pods, func(p protocol.Pod) bool { return p.UID == a.report.Worker.PodUID })
	a.scene.sync()
}
