// Package simulation drives the real tracker, scheduler, commit and worker loop
// in virtual time, against a modelled operator, kubelet, network and store.
package simulation
