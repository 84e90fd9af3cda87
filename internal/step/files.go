package step

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/store"
)

// PlaceFiles writes the job's files, executable, to dir. Those from a
// ConfigMap are left to the caller, who alone has their content.
func PlaceFiles(ctx context.Context, st store.Store, spec *job.Spec, dir string) error {
	for i, f := range spec.Files {
		if f.ConfigMap != "" {
			continue
		}
		if err := placeFile(ctx, st, f, dir); errors.Is(err, store.ErrNotFound) {
			return job.Fatalf("MissingFile", "files[%d]: %s does not exist", i, f.URI)
		} else if err != nil {
			return fmt.Errorf("files[%d]: %w", i, err)
		}
	}
	return nil
}

func placeFile(ctx context.Context, st store.Store, f job.File, dir string) error {
	if !filepath.IsLocal(f.Name) {
		return job.Fatalf(job.InvalidSpec, "name: %q leaves the working directory", f.Name)
	}
	content := io.Reader(strings.NewReader(f.Content))
	if f.URI != "" {
		object, err := st.Stat(ctx, f.URI)
		if err != nil {
			return err
		}
		body, err := st.Open(ctx, object, 0, object.Size)
		if err != nil {
			return err
		}
		defer body.Close()
		content = body
	}
	// A process forked meanwhile would hold the file open, and running it would fail as busy.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	file, err := os.OpenFile(filepath.Join(dir, f.Name), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
