// Package cluster is the command line's access to jobs on Kubernetes. It does
// without client-go's typed clients, whose start-up would slow evenfold run.
package cluster

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // As in kubectl.
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/evenfold/evenfold/api/v1alpha1"
)

const jobResource = "mapreducejobs"

// Flags are kubectl's flags for choosing a cluster and a namespace.
type Flags struct {
	kubeconfig string
	overrides  clientcmd.ConfigOverrides
}

// Bind adds the flags to a command.
func (f *Flags) Bind(set *pflag.FlagSet) {
	set.StringVar(&f.kubeconfig, "kubeconfig", "", "Path to the kubeconfig file to use")
	names := clientcmd.RecommendedConfigOverrideFlags("")
	// Kubernetes has dropped basic authentication.
	names.AuthOverrideFlags.Username.LongName, names.AuthOverrideFlags.Password.LongName = "", ""
	clientcmd.BindOverrideFlags(&f.overrides, set, names)
}

// Client talks to one cluster.
type Client struct {
	// Namespace is the one that the flags or the kubeconfig select.
	Namespace string
	// explicit says that a flag named it.
	explicit   bool
	config     *rest.Config
	jobs, core *rest.RESTClient
}

// Connect returns a client for the cluster that the flags select. It makes no request.
func (f *Flags) Connect() (*Client, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = f.kubeconfig
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &f.overrides)
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no cluster is configured: set KUBECONFIG or pass --kubeconfig (for an output on this machine, write its folder as ./NAME)")
	}
	if err != nil {
		return nil, err
	}
	config.QPS = -1
	c := &Client{config: config}
	if c.Namespace, c.explicit, err = loader.Namespace(); err != nil {
		return nil, err
	}
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	if c.core, err = restClient(*config, "/api", corev1.SchemeGroupVersion); err != nil {
		return nil, err
	}
	c.jobs, err = restClient(*config, "/apis", v1alpha1.GroupVersion)
	return c, err
}

func restClient(config rest.Config, path string, version schema.GroupVersion) (*rest.RESTClient, error) {
	config.APIPath, config.GroupVersion, config.UserAgent = path, &version, "evenfold"
	return rest.RESTClientFor(&config)
}

// Job returns the job of that name.
func (c *Client) Job(ctx context.Context, name string) (*v1alpha1.MapReduceJob, error) {
	var j v1alpha1.MapReduceJob
	err := c.jobs.Get().Namespace(c.Namespace).Resource(jobResource).Name(name).Do(ctx).Into(&j)
	return &j, c.explainMissing(err, name)
}

func (c *Client) explainMissing(err error, name string) error {
	if apierrors.IsNotFound(err) {
		return fmt.Errorf("namespace %s has no MapReduceJob %s", c.Namespace, name)
	}
	return err
}

// JobNames lists the jobs of the namespace.
func (c *Client) JobNames(ctx context.Context) (names []string, _ error) {
	var list v1alpha1.MapReduceJobList
	err := c.jobs.Get().Namespace(c.Namespace).Resource(jobResource).Do(ctx).Into(&list)
	for _, j := range list.Items {
		names = append(names, j.Name)
	}
	return names, err
}

func (c *Client) pods(ctx context.Context, namespace string, labels map[string]string) ([]corev1.Pod, error) {
	var list corev1.PodList
	selector := metav1.FormatLabelSelector(&metav1.LabelSelector{MatchLabels: labels})
	err := c.core.Get().Namespace(namespace).Resource("pods").Param("labelSelector", selector).Do(ctx).Into(&list)
	return list.Items, err
}
