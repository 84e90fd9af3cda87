package main

import (
	"testing"

	"github.com/evenfold/evenfold/mr/mrtest"
)

func TestIndex(t *testing.T) {
	got := mrtest.Job{
		Funcs: funcs,
		Spec:  "{mapper: {function: postings}, reducer: {function: list}}",
		Input: map[string]string{"a": "To be,\nto do", "b": "Do!"},
	}.Run(t)
	if want := "be\ta:1\ndo\ta:1 b:1\nto\ta:2\n"; got.Output != want {
		t.Errorf("the index is %q, want %q", got.Output, want)
	}
}
