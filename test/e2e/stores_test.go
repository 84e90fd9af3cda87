//go:build e2e

package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/util/cert"
)

// serveFiles is serve for a command that listens on a port, with the files under /files and an empty /tmp.
func (s *sandbox) serveFiles(name, image string, port int, files map[string]string, command string) {
	s.t.Helper()
	s.create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name}, StringData: files})
	s.kubectl("create", "service", "clusterip", name, "--tcp", fmt.Sprint(port))
	s.serve(name, corev1.PodSpec{
		Volumes: []corev1.Volume{
			{Name: "files", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: name}}},
			{Name: "tmp"},
		},
		Containers: []corev1.Container{{
			Image: image, Command: strings.Fields(command),
			VolumeMounts:   []corev1.VolumeMount{{Name: "files", MountPath: "/files"}, {Name: "tmp", MountPath: "/tmp"}},
			ReadinessProbe: &corev1.Probe{PeriodSeconds: 1, ProbeHandler: corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt(port)}}},
		}},
	})
}

// forward returns a local address that leads to a pod's port.
func (s *sandbox) forward(pod string, port int) (address string) {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), "kubectl", "-n", s.name, "port-forward", "--address", "127.0.0.1", pod, fmt.Sprint(":", port))
	out, err := cmd.StdoutPipe()
	must(s.t, err)
	must(s.t, cmd.Start())
	s.t.Cleanup(func() { _ = cmd.Wait() }) // It ends by being killed.
	_, err = fmt.Fscanf(out, "Forwarding from %s", &address)
	must(s.t, err)
	return address
}

func TestSeaweedFSBehindAPrivateCA(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	host := "seaweedfs." + s.name + ".svc"
	chain, key, err := cert.GenerateSelfSignedCertKey(host, nil, nil)
	must(t, err)
	s.serveFiles("seaweedfs", seaweedFSImage, 8333, map[string]string{
		"tls.crt": string(chain), "tls.key": string(key),
		"s3.json": `{"identities": [{"name": "test", "credentials": [{"accessKey": "id", "secretKey": "key"}], "actions": ["Admin"]}]}`,
	}, `weed server -dir /tmp -ip 127.0.0.1 -master.volumeSizeLimitMB 64 -volume.max 32 -volume.minFreeSpace 1MiB -master.telemetry=false
		-s3 -s3.ip.bind 0.0.0.0 -s3.config /files/s3.json -s3.cert.file /files/tls.crt -s3.key.file /files/tls.key`)

	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(chain)
	s.store, err = minio.New(s.forward("seaweedfs", 8333), &minio.Options{
		Creds: credentials.NewStaticV4("id", "key", ""), Secure: true, Region: "us-east-1",
		Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: host}},
	})
	must(t, err)
	must(t, s.store.MakeBucket(t.Context(), s.name, minio.MakeBucketOptions{}))

	for name, ca := range map[string]string{"trusting": string(chain), "doubting": ""} {
		s.create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name}, StringData: map[string]string{
			"AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "key", "ca.crt": ca,
		}})
		j := s.smallJob(name, "reducers: 6")
		j.Spec.Storage.Endpoint, j.Spec.Storage.SecretName, j.Spec.Reduce.Slots = "https://"+host+":8333", name, 1
		s.create(j)
	}
	s.smallJobSucceeds("trusting")
	s.awaitTidy("trusting", "trusting/")
	if message := s.failed("doubting").Message; !strings.Contains(message, "certificate") {
		t.Errorf("without the CA, the message is %q", message)
	}
}

// The pods get what EKS Pod Identity injects. A stand-in for its agent hands out the test store's keys.
func TestWorkloadIdentity(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.serveFiles("agent", shellImage, 8080, map[string]string{"credentials": fmt.Sprintf(
		`{"AccessKeyId": %q, "SecretAccessKey": %q, "Expiration": "2999-01-01T00:00:00Z"}`, env("AWS_ACCESS_KEY_ID"), env("AWS_SECRET_ACCESS_KEY"),
	)}, "httpd -f -p 8080 -h /files")
	j := s.smallJob("j", `
env:
  - {name: AWS_CONTAINER_CREDENTIALS_FULL_URI, value: "http://agent.`+s.name+`.svc:8080/credentials"}
  - {name: AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE, value: /identity/token}
pod:
  volumes: [{name: identity, projected: {sources: [{serviceAccountToken: {audience: agent, path: token}}]}}]
  volumeMounts: [{name: identity, mountPath: /identity}]`)
	j.Spec.Storage.SecretName = ""
	s.create(j)
	s.smallJobSucceeds("j")
}
