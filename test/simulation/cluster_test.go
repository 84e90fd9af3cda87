package simulation

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/store"
	"github.com/evenfold/evenfold/internal/tracker"
	"github.com/evenfold/evenfold/internal/worker"
)

const (
	runLimit = 30 * time.Minute
	// The modelled operator gives up on a tracker far sooner than the real one,
	// so that two are often alive at once.
	trackerPatience = 2 * time.Second
)

var silent = slog.New(slog.DiscardHandler)

type trackerPod struct {
	*process
	*tracker.Tracker
}

type workerPod struct {
	protocol.Pod
	// process is nil until the container first starts.
	process *process
	deleted bool
}

// operator models the operator and the kubelets for one run.
type operator struct {
	w        *world
	self     *process
	run      *protocol.RunFile
	settings protocol.Settings
	// room is the most worker pods that the namespace takes.
	room int

	grant    job.Grant
	progress job.Progress
	order    protocol.Order
	noRoom   bool
	tracker  *trackerPod
	pods     []*workerPod
	made     int
}

// operate takes the run to its end.
func (o *operator) operate() {
	w := o.w
	var seen protocol.Stamp
	began := time.Now()
	heard := began
	w.locked(func() {
		o.startTracker()
		o.hire(&protocol.PodDemand{Map: protocol.Demand{Pods: 1}, Reduce: protocol.Demand{Pods: 1}})
	})
	for over := false; !over; {
		var pause time.Duration
		request := &protocol.SyncRequest{Seen: seen, Settings: o.settings}
		w.locked(func() {
			pause = o.disturb()
			request.Grant, request.Order, request.NoRoom = o.grant, o.order, o.noRoom
			for _, pod := range o.pods {
				request.Pods = append(request.Pods, pod.Pod)
			}
		})
		time.Sleep(pause)
		current := o.tracker
		reply, err := send(w.alive, w, o.self, current.process, func(ctx context.Context) (*protocol.SyncReply, error) {
			return current.Sync(ctx, request)
		})
		w.locked(func() {
			switch {
			case time.Since(began) > runLimit:
				w.violate("run %s never ended: %+v", o.run.Job.Run, o.progress)
				over = true
			case err == nil:
				seen, heard = reply.Stamp, time.Now()
				over = o.act(reply)
			case current.dead || time.Since(heard) > trackerPatience:
				heard = time.Now()
				o.startTracker()
			}
		})
	}
	w.locked(o.deleteAll)
}

// act does what a reply asks for, and reports whether the run is over.
func (o *operator) act(reply *protocol.SyncReply) bool {
	before := o.grant
	o.grant = protocol.NextGrant(o.grant, reply, o.order)
	if o.grant.Plan != before.Plan {
		o.w.acknowledged = ""
		o.w.note("plan recorded", o.tracker.name)
	}
	if reply.Progress != nil && o.order != protocol.CleanUp {
		o.progress = *reply.Progress
	}
	switch {
	case o.progress.Phase == job.Succeeded:
		o.w.acknowledged = o.run.Job.Run
		return true
	case reply.Obeyed == protocol.CleanUp:
		return true
	case o.progress.Phase == job.Failed:
		o.order = protocol.CleanUp
	case reply.Obeyed == protocol.Suspend && o.order == protocol.Suspend:
		o.deleteAll()
		o.order = protocol.Proceed
		o.startTracker()
		return false
	}
	if reply.Pods != nil {
		o.hire(reply.Pods)
	}
	return false
}

// disturb lets faults strike between two syncs, and returns how long the operator is away.
func (o *operator) disturb() time.Duration {
	w, where := o.w, o.self.name
	if len(o.pods) > 0 {
		pod := o.pods[w.pick(where+" victim", len(o.pods))]
		switch {
		case pod.process == nil:
		case w.strikes("worker killed", pod.Name):
			pod.process.kill()
		case w.strikes("pod deleted", pod.Name):
			o.delete(pod)
		case w.strikes("worker stranded", pod.Name):
			w.strand(pod.process)
		}
	}
	switch {
	case w.strikes("tracker killed", where):
		o.tracker.kill()
	case w.strikes("tracker unreachable", where):
		// It keeps its workers, and so goes on with the run beside its successor.
		o.startTracker()
	case o.grant.Plan == "" && o.order == protocol.Proceed && w.strikes("suspended", where):
		o.order = protocol.Suspend
	case w.strikes("operator away", where):
		return w.upTo(where+" away", 20*time.Second)
	}
	return 0
}

func (o *operator) startTracker() {
	w := o.w
	if old := o.tracker; old != nil && old.ctx.Err() == nil {
		w.note("two live trackers", old.name)
		time.AfterFunc(w.upTo(old.name+" lingers", time.Minute), func() { w.locked(old.kill) })
	}
	o.made++
	p := w.newProcess(fmt.Sprintf("run%s-tracker%d", o.run.Job.Run, o.made))
	o.tracker = &trackerPod{p, tracker.New(tracker.Config{
		Run: o.run, Address: p.name, Log: silent,
		Connect: func() (store.Store, error) { return client{w, p, "tracker crash"}, nil },
	})}
	w.trackers[p.name] = o.tracker
	started := o.tracker
	w.processes.Go(func() {
		err := started.Serve(p.ctx)
		w.locked(func() {
			w.note("tracker ended", fmt.Sprint(p.name, " ", err))
			p.kill()
		})
	})
}

func (o *operator) hire(demand *protocol.PodDemand) {
	for _, pod := range slices.Clone(o.pods) {
		if slices.Contains(demand.Remove, pod.UID) {
			o.delete(pod)
		}
	}
	o.noRoom = false
	for _, role := range []protocol.Role{protocol.MapRole, protocol.ReduceRole} {
		missing := demand.Map.Pods
		if role == protocol.ReduceRole {
			missing = demand.Reduce.Pods
		}
		for _, pod := range o.pods {
			if pod.Role == role {
				missing--
			}
		}
		for ; missing > 0 && len(o.pods) < o.room; missing-- {
			o.made++
			name := fmt.Sprintf("run%s-%s%d", o.run.Job.Run, role, o.made)
			pod := &workerPod{Pod: protocol.Pod{UID: name, Name: name, Role: role, Node: fmt.Sprint("node", o.w.pick(name, 2)), State: protocol.PodStarting}}
			o.pods = append(o.pods, pod)
			delay := o.w.upTo(name, 2*time.Second)
			o.w.processes.Go(func() { o.kubelet(pod, delay) })
		}
		o.noRoom = o.noRoom || missing > 0
	}
}

func (o *operator) delete(pod *workerPod) {
	pod.deleted = true
	if pod.process != nil && !pod.process.cutOff {
		pod.process.terminate()
	}
	o.pods = slices.DeleteFunc(o.pods, func(other *workerPod) bool { return other == pod })
}

func (o *operator) deleteAll() {
	for len(o.pods) > 0 {
		o.delete(o.pods[0])
	}
	o.tracker.terminate()
}

// kubelet runs a pod's container, again at once after its first exit and then with a back-off.
func (o *operator) kubelet(pod *workerPod, delay time.Duration) {
	w := o.w
	for deleted := false; !deleted && sleep(w.alive, delay); {
		p := w.newProcess(fmt.Sprint(pod.Name, ".", pod.Exits))
		w.locked(func() { deleted, pod.process, pod.State = pod.deleted, p, protocol.PodRunning })
		if !deleted {
			o.work(pod, p)
		}
		w.locked(func() {
			p.kill()
			if deleted = pod.deleted || p.cutOff; !deleted {
				pod.State, pod.LastExit = protocol.PodDown, protocol.Exit{Code: 1}
				pod.Exits++
				delay = time.Duration(pod.Exits-1)*10*time.Second + w.upTo(p.name, time.Second)
			}
		})
	}
}

func (o *operator) work(pod *workerPod, p *process) {
	w := o.w
	st := client{w, p, "worker crash"}
	_ = worker.Run(p.ctx, worker.Config{
		Run: o.run, Store: st, Stderr: io.Discard, Log: silent,
		Self:      protocol.Worker{PodUID: pod.UID, Pod: pod.Name, Node: pod.Node, Role: pod.Role, Process: time.Now().UnixNano()},
		NewRunner: func(context.Context, io.Writer) (worker.Runner, error) { return runner{st, o.run}, nil },
		Tracker: &worker.Finder{Store: st, Scratch: o.run.Scratch(), Call: func(ctx context.Context, address string, report *protocol.Report) (*protocol.Instruction, error) {
			var to *trackerPod
			w.locked(func() { to = w.trackers[address] })
			return send(ctx, w, p, to.process, func(ctx context.Context) (*protocol.Instruction, error) { return to.Poll(ctx, report) })
		}},
	})
}
