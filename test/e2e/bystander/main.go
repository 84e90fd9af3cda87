// Command bystander is a pod outside any job, for the fault tests.
//
//	bystander serve STORE    proxy the store on port 9000, and pose as a tracker
//	bystander ask ADDRESS    ask a tracker for a task, with the key of another run
package main

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync/atomic"

	"github.com/evenfold/evenfold/internal/protocol"
)

func main() {
	config, err := protocol.DeriveKey(nil, "another", "run").TLS()
	if err != nil {
		log.Fatal(err)
	}
	config.VerifyConnection = nil // It is for the job's pods to refuse.
	if os.Args[1] == "ask" {
		fmt.Println(ask(&http.Client{Transport: &http.Transport{TLSClientConfig: config}}, os.Args[2]))
		return
	}
	store, err := url.Parse(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	tracker := http.Server{
		Addr: fmt.Sprint(":", protocol.TrackerPort), TLSConfig: config,
		Handler: http.HandlerFunc(func(http.ResponseWriter, *http.Request) { log.Print("a worker spoke to me") }),
	}
	go func() { log.Fatal(tracker.ListenAndServeTLS("", "")) }()
	log.Fatal(http.ListenAndServe(":9000", holdCommit(httputil.NewSingleHostReverseProxy(store))))
}

// holdCommit never answers the first request that completes the second part,
// which keeps a tracker in mid-commit.
func holdCommit(store http.Handler) http.HandlerFunc {
	var held atomic.Bool
	return func(w http.ResponseWriter, r *http.Request) {
		completes := r.Method == http.MethodPost && r.URL.Query().Has("uploadId")
		if completes && strings.HasSuffix(r.URL.Path, "part-00001") && !held.Swap(true) {
			log.Print("holding the commit")
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
			return
		}
		store.ServeHTTP(w, r)
	}
}

func ask(client *http.Client, address string) string {
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(protocol.Report{Worker: protocol.Worker{Role: protocol.MapRole, Process: 1}, Sequence: 1}); err != nil {
		log.Fatal(err)
	}
	response, err := client.Post("https://"+address+"/v1/poll", "", &body)
	if err != nil {
		return "refused: " + err.Error()
	}
	defer response.Body.Close()
	return "answered: " + response.Status
}
