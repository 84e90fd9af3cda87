package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/spf13/cobra"

	"github.com/evenfold/evenfold/internal/display"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/store"
)

func catCommand() *cobra.Command {
	return targetCommand("cat", "Print a whole output: its parts in order, decompressed", func(cmd *cobra.Command, t *target) error {
		success, parts, err := t.wholeOutput(cmd.Context())
		if err != nil {
			return err
		}
		if !t.isCurrent(success.Job) {
			cmd.PrintErrf("This is not the output of the job's latest run, but of run %s of %s.\n", display.Plain(success.Job.Run), display.Plain(success.Job.Name))
		}
		for _, part := range parts {
			if err := printPart(cmd.Context(), cmd.OutOrStdout(), t.store, part); err != nil {
				return err
			}
		}
		return nil
	})
}

// wholeOutput returns the versions of the parts that make one run's output.
func (t *target) wholeOutput(ctx context.Context) (*job.Success, []store.Object, error) {
	var success, again job.Success
	err := t.read(ctx, job.SuccessFile, &success)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil, fmt.Errorf("%s holds no whole output: it has no %s", t.output, job.SuccessFile)
	}
	if err != nil {
		return nil, nil, err
	}
	objects, err := t.store.List(ctx, t.output)
	if err != nil {
		return nil, nil, err
	}
	// A commit removes _SUCCESS first, so the same one on both sides of the listing vouches for it.
	if err := t.read(ctx, job.SuccessFile, &again); err != nil || again.Job != success.Job {
		return nil, nil, errors.Join(fmt.Errorf("%s is being replaced: try again", t.output), err)
	}
	parts := make([]store.Object, len(success.Parts))
	for i, part := range success.Parts {
		at, found := slices.BinarySearchFunc(objects, t.output+part.Name, func(o store.Object, uri string) int { return strings.Compare(o.URI, uri) })
		if !found || objects[at].Size != part.Bytes {
			return nil, nil, fmt.Errorf("%s%s is missing or has been changed since the job wrote it", t.output, part.Name)
		}
		parts[i] = objects[at]
	}
	return &success, parts, nil
}

func printPart(ctx context.Context, out io.Writer, st store.Store, part store.Object) error {
	if part.Size == 0 {
		return nil
	}
	body, err := st.Open(ctx, part, 0, part.Size)
	if err != nil {
		return err
	}
	defer body.Close()
	var content io.Reader = body
	switch path.Ext(part.URI) {
	case ".gz":
		content, err = gzip.NewReader(body)
	case ".zst":
		content, err = zstd.NewReader(body, zstd.WithDecoderConcurrency(1)) // With no goroutines it needs no Close.
	}
	if err == nil {
		_, err = io.Copy(out, content)
	}
	if err != nil {
		return fmt.Errorf("printing %s: %w", part.URI, err)
	}
	return nil
}
