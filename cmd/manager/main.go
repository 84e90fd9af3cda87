// Command manager is the Evenfold operator.
package main

import (
	"context"
	"errors"
	"flag"
	"log/slog"
	"net/http"
	"os"
	"strings"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/evenfold/evenfold/api/v1alpha1"
	"github.com/evenfold/evenfold/controllers"
	"github.com/evenfold/evenfold/internal/protocol"
)

var (
	name           = flag.String("name", "evenfold", "name of the leader's Lease; the operator's key is in the Secret NAME-key")
	namespace      = flag.String("namespace", "evenfold-system", "namespace of that Lease and Secret")
	watch          = flag.String("watch", "", "comma-separated namespaces whose jobs to run (default all)")
	workerImage    = flag.String("worker-image", "", "image that holds the worker binary (required)")
	metricsAddress = flag.String("metrics-address", ":8080", "address for /metrics, or 0 for none")
	probeAddress   = flag.String("probe-address", ":8081", "address for /healthz and /readyz, or 0 for none")
)

func main() {
	flag.Parse()
	logger := slog.New(slog.NewJSONHandler(os.Stderr, nil))
	ctrl.SetLogger(logr.FromSlogHandler(logger.Handler()))
	klog.SetSlogLogger(logger)
	if err := run(ctrl.SetupSignalHandler()); err != nil {
		logger.Error("the operator stopped", "err", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	if *workerImage == "" {
		return errors.New("--worker-image is required")
	}
	config, err := ctrl.GetConfig()
	if err != nil {
		return err
	}
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return err
	}
	mgr, err := ctrl.NewManager(config, ctrl.Options{
		Scheme:                        scheme,
		Cache:                         controllers.CacheOptions(strings.FieldsFunc(*watch, func(r rune) bool { return r == ',' || r == ' ' })),
		Client:                        client.Options{Cache: &client.CacheOptions{DisableFor: []client.Object{&corev1.Secret{}}}},
		Metrics:                       metricsserver.Options{BindAddress: *metricsAddress},
		HealthProbeBindAddress:        *probeAddress,
		LeaderElection:                true,
		LeaderElectionID:              *name,
		LeaderElectionNamespace:       *namespace,
		LeaderElectionReleaseOnCancel: true,
	})
	if err != nil {
		return err
	}
	key, err := controllers.LoadKey(ctx, mgr.GetClient(), client.ObjectKey{Namespace: *namespace, Name: *name + "-key"})
	if err != nil {
		return err
	}
	if err := errors.Join(
		controllers.Setup(ctx, mgr, controllers.Options{
			WorkerImage: *workerImage,
			Key:         key,
			Connect:     func(key protocol.Key) (controllers.TrackerClient, error) { return protocol.NewClient(key) },
		}),
		metrics.Registry.Register(controllers.JobsCollector{Cache: mgr.GetCache()}),
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("cache", func(request *http.Request) error {
			if !mgr.GetCache().WaitForCacheSync(request.Context()) {
				return errors.New("the cache has not synced")
			}
			return nil
		}),
	); err != nil {
		return err
	}
	return mgr.Start(ctx)
}
