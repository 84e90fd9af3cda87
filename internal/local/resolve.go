package local

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/manifest"
	"github.com/evenfold/evenfold/internal/store"
)

// resolveSpec returns spec with absolute paths, and with the content of its configMap files.
func resolveSpec(spec job.Spec, options Options) (job.Spec, error) {
	spec.Inputs, spec.Files = slices.Clone(spec.Inputs), slices.Clone(spec.Files)
	for _, uri := range urisOf(&spec) {
		resolved, err := ResolveURI(*uri)
		if err != nil {
			return spec, err
		}
		*uri = resolved
	}
	for i, file := range spec.Files {
		if file.ConfigMap == "" {
			continue
		}
		content, found := options.ConfigMaps[file.ConfigMap][file.Name]
		if !found {
			data, err := os.ReadFile(filepath.Join(options.Dir, file.Name))
			if err != nil {
				return spec, job.Fatalf(job.InvalidSpec,
					"spec.files[%d]: the manifest holds no ConfigMap %s with the key %s, and no such file lies beside it: %w",
					i, file.ConfigMap, file.Name, err)
			}
			content = string(data)
		}
		spec.Files[i] = job.File{Name: file.Name, Content: content}
	}
	return spec, nil
}

// urisOf returns every URI that spec sets.
func urisOf(spec *job.Spec) []*string {
	uris := []*string{&spec.Output.URI, &spec.Storage.Scratch}
	for i := range spec.Inputs {
		uris = append(uris, &spec.Inputs[i].URI)
	}
	for i := range spec.Files {
		uris = append(uris, &spec.Files[i].URI)
	}
	return slices.DeleteFunc(uris, func(uri *string) bool { return *uri == "" })
}

// ResolveURI returns an s3:// URI as it is, and a path as an absolute one.
func ResolveURI(uri string) (string, error) {
	if store.IsS3(uri) {
		return uri, nil
	}
	path := strings.TrimPrefix(uri, "file://")
	if scheme, _, hasScheme := strings.Cut(path, "://"); hasScheme && !strings.Contains(scheme, "/") {
		return "", job.Fatalf(job.InvalidSpec, "%s is neither s3://bucket/key nor a path on this machine", uri)
	}
	if rest, underHome := strings.CutPrefix(path, "~/"); underHome {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		path = filepath.Join(home, rest)
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if path = realFolders(path); strings.HasSuffix(uri, "/") {
		return job.Folder(path), nil
	}
	return path, nil
}

// realFolders resolves the links among the folders of path that exist, so that
// an output cannot hold an input under another name. A file keeps its own name,
// whose extension says how it is compressed.
func realFolders(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realFolders(parent), filepath.Base(path))
	}
	return path
}

// OpenStore returns the store of a spec whose URIs are resolved. The usual AWS
// variables stand in for the Secret, and for an endpoint or region left out.
func OpenStore(spec *job.Spec) (store.Store, error) {
	if !slices.ContainsFunc(urisOf(spec), func(uri *string) bool { return store.IsS3(*uri) }) {
		return store.New(job.Storage{}, nil)
	}
	storage := spec.Storage
	if storage.Endpoint == "" && storage.Region == "" {
		storage.Endpoint = cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"))
		storage.Region = cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"))
	}
	if storage.Endpoint == "" && storage.Region == "" {
		return nil, job.Fatalf(job.InvalidSpec,
			"s3:// needs storage.endpoint or storage.region in a manifest, or AWS_ENDPOINT_URL or AWS_REGION in the environment")
	}
	secret, err := store.SecretFromEnv()
	if err != nil {
		return nil, err
	}
	return store.New(storage, secret)
}

// resolveEnv returns this process's environment with vars laid over it, and
// their names. A variable that a cluster would look up must be set already.
func resolveEnv(vars []manifest.EnvVar) (env, names []string, _ error) {
	env = os.Environ()
	for i, v := range vars {
		names = append(names, v.Name)
		if v.ValueFrom == nil {
			env = append(env, v.Name+"="+v.Value)
		}
		for source, reference := range v.ValueFrom {
			if _, isSet := os.LookupEnv(v.Name); !isSet && !reference.Optional {
				return nil, nil, job.Fatalf(job.InvalidSpec,
					"spec.env[%d]: a %s needs a cluster, so set %s in the environment of this command", i, source, v.Name)
			}
		}
	}
	return env, names, nil
}
