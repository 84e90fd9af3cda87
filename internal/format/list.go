package format

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/store"
)

// NoInput is the reason of a job with an input that matches nothing.
const NoInput = "NoInput"

// list returns the objects that an input names, sorted by URI.
func list(ctx context.Context, st store.Store, spec *job.Spec, input int) ([]store.Object, error) {
	uri := spec.Inputs[input].URI
	objects, err := match(ctx, st, uri)
	if err != nil {
		return nil, fmt.Errorf("inputs[%d]: %w", input, err)
	}
	objects = slices.DeleteFunc(objects, func(o store.Object) bool {
		return below(o.URI, spec.Output.URI) || below(o.URI, spec.Storage.Scratch)
	})
	if len(objects) == 0 {
		return nil, job.Fatalf(NoInput, "inputs[%d]: %s matches no file (names that start with _ or . and the job's own output are skipped)", input, uri)
	}
	return objects, nil
}

func below(uri, folder string) bool {
	rest, ok := strings.CutPrefix(uri, strings.TrimSuffix(folder, "/"))
	return ok && folder != "" && strings.HasPrefix(rest, "/")
}

// match takes uri for an object, a folder or a glob, in that order, since real
// names hold brackets too.
func match(ctx context.Context, st store.Store, uri string) ([]store.Object, error) {
	var named []store.Object
	if !strings.HasSuffix(uri, "/") {
		object, err := st.Stat(ctx, uri)
		if err == nil {
			named = append(named, object)
		} else if !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		// An empty object may only be the marker of a folder.
		if object.Size > 0 {
			return named, nil
		}
	}
	uri = strings.TrimSuffix(uri, "/")
	objects, err := listVisible(ctx, st, uri+"/", "**")
	if err != nil || len(objects) > 0 {
		return objects, err
	}
	wildcard := strings.IndexAny(uri, "*?[{")
	if len(named) > 0 || wildcard < 0 {
		return named, nil
	}
	folder := uri[:strings.LastIndexByte(uri[:wildcard], '/')+1]
	if !doublestar.ValidatePattern(uri[len(folder):]) || strings.HasSuffix(folder, "://") {
		return nil, job.Fatalf(job.InvalidSpec, "%s is neither a file, a folder nor a valid glob", uri)
	}
	return listVisible(ctx, st, folder, uri[len(folder):])
}

// listVisible returns the objects in folder that match pattern or lie below a match.
func listVisible(ctx context.Context, st store.Store, folder, pattern string) ([]store.Object, error) {
	objects, err := st.List(ctx, folder)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	orBelow := pattern + "/*/**"
	return slices.DeleteFunc(objects, func(o store.Object) bool {
		path := strings.TrimPrefix(o.URI, folder)
		matches := doublestar.MatchUnvalidated(pattern, path) || doublestar.MatchUnvalidated(orBelow, path)
		return !matches || isFolderMarker(o.URI) || isHidden(path, pattern)
	}), err
}

func isFolderMarker(uri string) bool {
	return strings.HasSuffix(uri, "/") || strings.HasSuffix(uri, "_$folder$")
}

// isHidden reports whether a name in path starts with _ or . and pattern does not ask for it.
func isHidden(path, pattern string) bool {
	for name := range strings.SplitSeq(path, "/") {
		if !strings.HasPrefix(name, "_") && !strings.HasPrefix(name, ".") {
			continue
		}
		asksFor := func(part string) bool {
			return strings.HasPrefix(part, name[:1]) && doublestar.MatchUnvalidated(part, name)
		}
		if !slices.ContainsFunc(strings.Split(pattern, "/"), asksFor) {
			return true
		}
	}
	return false
}
