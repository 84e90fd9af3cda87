package store_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/store"
	"github.com/evenfold/evenfold/internal/store/storetest"
)

func listWith(t *testing.T, storage job.Storage, secret store.Secret) error {
	st, err := store.New(storage, secret)
	if err == nil {
		_, err = st.List(t.Context(), storetest.Root)
	}
	return err
}

func withoutWorkloadIdentity(t *testing.T) {
	for _, name := range []string{"AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_CONTAINER_CREDENTIALS_FULL_URI", "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI"} {
		t.Setenv(name, "")
	}
}

func TestPrivateCA(t *testing.T) {
	fake := storetest.NewS3(t)
	server := httptest.NewUnstartedServer(fake)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	storage := job.Storage{Endpoint: server.URL}
	wantFatal(t, listWith(t, storage, fake.Secret), store.StoreRefused, "ca.crt")

	fake.Secret[store.CABundle] = []byte("not a certificate")
	wantFatal(t, listWith(t, storage, fake.Secret), job.InvalidSpec, "PEM")

	fake.Secret[store.CABundle] = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	must(t, listWith(t, storage, fake.Secret))
}

func TestBadSettingsAreNamedWithoutCredentials(t *testing.T) {
	withoutWorkloadIdentity(t)
	fake := storetest.NewS3(t)
	address := strings.TrimPrefix(fake.Storage.Endpoint, "http://")
	wrong := store.Secret{store.AccessKeyID: []byte("hunter2"), store.SecretAccessKey: []byte("hunter2")}
	for _, c := range []struct {
		endpoint     string
		secret       store.Secret
		reason, text string
	}{
		{"http://" + address, nil, store.AccessDenied, "no credentials"},
		{"http://" + address, store.Secret{store.SecretAccessKey: []byte("hunter2")}, store.AccessDenied, store.AccessKeyID},
		{"http://" + address, wrong, store.AccessDenied, "InvalidAccessKeyId"},
		{"https://" + address, wrong, store.StoreRefused, "plain HTTP"},
		{"http://me:hunter2@" + address, wrong, job.InvalidSpec, "storage.endpoint"},
		{"http://" + address + "/data", wrong, job.InvalidSpec, "storage.endpoint"},
		{address, wrong, job.InvalidSpec, "storage.endpoint"},
	} {
		err := listWith(t, job.Storage{Endpoint: c.endpoint}, c.secret)
		wantFatal(t, err, c.reason, c.text)
		if strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q shows a credential", err)
		}
	}
}

func TestAnonymousSignsNothing(t *testing.T) {
	fake := storetest.NewS3(t)
	signatures := make(chan string, 1)
	fake.Inject(func(r *http.Request) storetest.Fault {
		signatures <- r.Header.Get("Authorization")
		return nil
	})
	err := listWith(t, job.Storage{Endpoint: fake.Storage.Endpoint, Auth: job.Anonymous}, fake.Secret)
	wantFatal(t, err, store.AccessDenied, storetest.Root)
	if signature := <-signatures; signature != "" {
		t.Errorf("the request was signed with %s", signature)
	}
}

func TestWebIdentity(t *testing.T) {
	fake := storetest.NewS3(t)
	var requests atomic.Int64
	sts := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		refuse := func(code string) {
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprintf(w, `<ErrorResponse xmlns="https://sts.amazonaws.com/doc/2011-06-15/"><Error><Code>%s</Code><Message>%[1]s</Message></Error></ErrorResponse>`, code)
		}
		switch {
		case requests.Add(1) == 1:
			refuse("Throttling")
		case r.FormValue("WebIdentityToken") != "the-pods-token":
			refuse("InvalidIdentityToken")
		default:
			fmt.Fprintf(w, `<AssumeRoleWithWebIdentityResponse xmlns="https://sts.amazonaws.com/doc/2011-06-15/"><AssumeRoleWithWebIdentityResult><Credentials>
				<AccessKeyId>%s</AccessKeyId><SecretAccessKey>s</SecretAccessKey><Expiration>2999-01-01T00:00:00Z</Expiration>
				</Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>`, fake.Secret[store.AccessKeyID])
		}
	}))
	defer sts.Close()
	tokenFile := filepath.Join(t.TempDir(), "token")
	t.Setenv("AWS_ENDPOINT_URL_STS", sts.URL)
	t.Setenv("AWS_WEB_IDENTITY_TOKEN_FILE", tokenFile)
	must(t, os.WriteFile(tokenFile, []byte("the-pods-token"), 0o600))
	must(t, listWith(t, fake.Storage, nil))

	must(t, os.WriteFile(tokenFile, []byte("another"), 0o600))
	wantFatal(t, listWith(t, fake.Storage, nil), store.AccessDenied, "InvalidIdentityToken")
}

func TestPodIdentity(t *testing.T) {
	withoutWorkloadIdentity(t)
	fake := storetest.NewS3(t)
	agent := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "the-pods-token" {
			w.WriteHeader(http.StatusForbidden)
		}
		fmt.Fprintf(w, `{"AccessKeyId": %q, "SecretAccessKey": "s", "Token": "t", "Expiration": "2999-01-01T00:00:00Z"}`, fake.Secret[store.AccessKeyID])
	}))
	defer agent.Close()
	tokenFile := filepath.Join(t.TempDir(), "token")
	t.Setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", agent.URL)
	t.Setenv("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE", tokenFile)
	wantFatal(t, listWith(t, fake.Storage, nil), store.AccessDenied, "workload identity")

	must(t, os.WriteFile(tokenFile, []byte("the-pods-token"), 0o600))
	must(t, listWith(t, fake.Storage, nil))
}
