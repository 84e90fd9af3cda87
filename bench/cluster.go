package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/store"
)

type clusterBench struct {
	*settings
	podEndpoint, proxyHost, emptyImage string
	latency                            time.Duration

	// name is that of the run's own namespace and bucket.
	name  string
	env   []string
	store store.Store
	// lines is the digest of the sort's input.
	lines digest
}

func clusterCommand(s *settings) *cobra.Command {
	b := &clusterBench{settings: s}
	cmd := &cobra.Command{
		Use:   "cluster",
		Short: "Time a tiny job and a sort on a cluster, against their floors",
		Long: "Time a tiny job and a sort on a cluster, against their floors. It needs kubectl and mc, the operator,\n" +
			"and KUBECONFIG, AWS_ENDPOINT_URL, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.\n" +
			"It makes a namespace and a bucket of its own, and removes them.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return b.run(cmd) },
	}
	flags := cmd.Flags()
	flags.StringVar(&b.podEndpoint, "pod-endpoint", "", "the store as pods reach it (default: AWS_ENDPOINT_URL)")
	flags.StringVar(&b.proxyHost, "proxy-host", "", "an address of this machine that pods can reach; adds the sort with a slow store")
	flags.DurationVar(&b.latency, "latency", 50*time.Millisecond, "what the slow store adds to every request")
	flags.StringVar(&b.emptyImage, "empty-image", "busybox:1.37", "an image with the program true")
	return cmd
}

// trial is one timed script.
type trial struct {
	name   string
	script string
	// floor names the trials whose medians add up to what this one is compared with.
	floor []string
	// sorts says that it must leave the sorted input in out/.
	sorts bool
}

func (b *clusterBench) run(cmd *cobra.Command) (err error) {
	ctx := cmd.Context()
	endpoint, err := b.connect()
	if err = errors.Join(err, b.prepare()); err != nil {
		return err
	}
	trials := b.trials()
	if b.proxyHost != "" {
		proxy, err := startSlowProxy(b.proxyHost, endpoint, b.latency)
		if err != nil {
			return err
		}
		defer proxy.Close()
		trials = append(trials, trial{"sort, slow store", b.jobScript("http://"+proxy.Addr().String(), "lines", textInput), []string{"sort"}, true})
	}
	defer func() {
		_, cleanUpErr := b.sh(context.WithoutCancel(ctx), `kubectl delete namespace "$NAME" --ignore-not-found; mc rb --force "bench/$NAME"`)
		err = errors.Join(err, cleanUpErr)
	}()
	if err := b.setUp(ctx); err != nil {
		return err
	}
	results := map[string]samples{}
	for range b.repeats {
		for _, t := range trials {
			cost, err := b.once(ctx, t)
			if err != nil {
				return fmt.Errorf("%s: %w", t.name, err)
			}
			results[t.name] = append(results[t.name], cost)
		}
	}
	b.print(cmd, trials, results)
	return nil
}

func (b *clusterBench) connect() (*url.URL, error) {
	storage := job.Storage{Endpoint: os.Getenv("AWS_ENDPOINT_URL")}
	if storage.Endpoint == "" || os.Getenv("KUBECONFIG") == "" {
		return nil, errors.New("KUBECONFIG and AWS_ENDPOINT_URL must name the cluster and the store to load")
	}
	secret, err := store.SecretFromEnv()
	if err != nil {
		return nil, err
	}
	if b.store, err = store.New(storage, secret); err != nil {
		return nil, err
	}
	endpoint, err := store.ParseEndpoint(storage)
	if err != nil {
		return nil, err
	}
	b.name, b.podEndpoint = "bench-"+strings.ToLower(rand.Text()[:8]), cmp.Or(b.podEndpoint, storage.Endpoint)
	alias := fmt.Sprintf("MC_HOST_bench=%s://%s:%s@%s", endpoint.Scheme, secret[store.AccessKeyID], secret[store.SecretAccessKey], endpoint.Host)
	b.env = append(os.Environ(), "NAME="+b.name, alias)
	return endpoint, nil
}

func (b *clusterBench) setUp(ctx context.Context) error {
	lines, err := b.input("lines")
	if err != nil {
		return err
	}
	tiny, err := b.input("words-tiny")
	if err != nil {
		return err
	}
	if b.lines, err = digestOf(ctx, b.store, lines, "", false); err != nil {
		return err
	}
	b.env = append(b.env, "LINES_DIR="+lines, "TINY_DIR="+tiny)
	_, err = b.sh(ctx, `
		kubectl create namespace "$NAME"
		printf '%s=%s\n' AWS_ACCESS_KEY_ID "$AWS_ACCESS_KEY_ID" AWS_SECRET_ACCESS_KEY "$AWS_SECRET_ACCESS_KEY" |
			kubectl -n "$NAME" create secret generic s3 --from-env-file /dev/stdin
		mc mb "bench/$NAME"
		mc cp -q -r "$LINES_DIR/" "bench/$NAME/lines/"
		mc cp -q -r "$TINY_DIR/" "bench/$NAME/tiny/"`)
	return err
}

func (b *clusterBench) trials() []trial {
	const empty, read, write = "empty Job", "mc read", "mc write"
	emptyJob := fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {name: timed},
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: empty, image: %q, command: ["true"]}]}}}}`, b.emptyImage)
	return []trial{
		{name: empty, script: applyAndWait("job", emptyJob)},
		{name: "tiny job", script: b.jobScript(b.podEndpoint, "tiny", countWords), floor: []string{empty}},
		{name: read, script: `cd "$LINES_DIR"; files=(*); mc cat "${files[@]/#/bench/$NAME/lines/}" >/dev/null`},
		{name: write, script: `mc cp -q -r "$LINES_DIR/" "bench/$NAME/out/"`},
		{name: "sort", script: b.jobScript(b.podEndpoint, "lines", textInput), floor: []string{empty, read, write, read, write}, sorts: true},
	}
}

func (b *clusterBench) jobScript(endpoint, input, spec string) string {
	spec = strings.ReplaceAll(spec, "$IN", "s3://"+b.name+"/"+input+"/") +
		fmt.Sprintf("\nstorage: {endpoint: %q, secretName: s3}\noutput: {uri: 's3://%s/out/'}", endpoint, b.name)
	if b.slots > 0 {
		spec += fmt.Sprintf("\nmap: {slots: %d}\nreduce: {slots: %[1]d}", b.slots)
	}
	return applyAndWait("mrj", manifestText("timed", spec))
}

func applyAndWait(kind, manifest string) string {
	return fmt.Sprintf("kubectl -n \"$NAME\" apply -f - <<'END'\n%s\nEND\n"+
		`kubectl -n "$NAME" wait --for condition=Complete %s/timed --timeout 10m || { kubectl -n "$NAME" describe %[2]s/timed; exit 1; }`, manifest, kind)
}

func (b *clusterBench) once(ctx context.Context, t trial) (sample, error) {
	cost, err := b.sh(ctx, t.script)
	if err != nil {
		return cost, err
	}
	out := "s3://" + b.name + "/out/"
	if t.sorts {
		result, err := digestOf(ctx, b.store, out, "part-", false)
		if err != nil {
			return cost, err
		}
		if !result.sameLines(b.lines) || !result.sorted {
			return cost, errors.New("the output is not the input in order")
		}
	}
	// The next trial starts on an idle cluster.
	_, err = b.sh(ctx, `kubectl -n "$NAME" delete job,mrj --all --cascade=foreground; kubectl -n "$NAME" delete pods --all; sync; sleep 2`)
	return cost, errors.Join(err, b.store.Clear(ctx, out))
}

func (b *clusterBench) sh(ctx context.Context, script string) (sample, error) {
	cmd := exec.CommandContext(ctx, "bash", "-euo", "pipefail", "-c", script)
	cmd.Env = b.env
	return measure(cmd)
}

func (b *clusterBench) print(cmd *cobra.Command, trials []trial, results map[string]samples) {
	columns := []int{16, 8, 16, 5, 58}
	fmt.Fprintf(cmd.OutOrStdout(), "%d MB, seed %d, %d runs each. Jobs are timed from kubectl apply to the end of kubectl wait.\n\n", b.megabytes, b.seed, b.repeats)
	printHeader(cmd, columns, "Trial", "Median", "Range", "Ratio", "To")
	for _, t := range trials {
		comparison := []string{"", ""}
		if t.floor != nil {
			var floor float64
			for _, name := range t.floor {
				floor += results[name].median()
			}
			comparison = []string{fmt.Sprintf("%.2f", results[t.name].median()/floor), strings.Join(t.floor, " + ")}
		}
		printRow(cmd, columns, slices.Concat([]string{t.name}, results[t.name].cells(), comparison)...)
	}
}
