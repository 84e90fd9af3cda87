package controllers

import (
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

func TestStarvedJobsYieldToTheOldest(t *testing.T) {
	start := time.Unix(0, 0)
	for _, short := range []shortage{shortOfQuota, shortOfNodes} {
		var r room
		older, younger := client.ObjectKey{Namespace: "a", Name: "z"}, client.ObjectKey{Namespace: "a", Name: "y"}
		r.stake(older, claim{created: start, short: short, since: start, holds: true})
		r.stake(younger, claim{created: start.Add(time.Second), short: short, since: start, holds: true})
		late := start.Add(short.patience() + time.Second)
		r.stake(younger, claim{created: start.Add(time.Second), short: short, since: late, holds: true})
		if r.mustYield(younger, start.Add(time.Second)) || !r.mustYield(younger, late) || r.mustYield(older, late) {
			t.Errorf("shortage %d: only the younger job must yield, and only after a while", short)
		}
		r.stake(client.ObjectKey{Namespace: "b", Name: "working"}, claim{holds: true})
		if r.mustYield(younger, late) != (short == shortOfQuota) {
			t.Errorf("shortage %d: a job of another namespace frees nodes, but no quota", short)
		}
		r.stake(client.ObjectKey{Namespace: "a", Name: "working"}, claim{holds: true})
		if r.mustYield(younger, late) {
			t.Errorf("shortage %d: a job yields although another will make room", short)
		}
	}
}

func TestAStarvedJobHoldsBackNewOnesForAWhile(t *testing.T) {
	var r room
	start, next := time.Unix(0, 0), client.ObjectKey{Namespace: "a", Name: "next"}
	r.stake(client.ObjectKey{Namespace: "a", Name: "starved"}, claim{short: shortOfQuota, since: start, holds: true})
	if r.mayStart(next, start) {
		t.Error("a new job may take the room")
	}
	if !r.mayStart(client.ObjectKey{Namespace: "b", Name: "next"}, start) || !r.mayStart(next, start.Add(precedence)) {
		t.Error("the starved job blocks another namespace, or its own for ever")
	}
}
