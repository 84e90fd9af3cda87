package main

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// startSlowProxy passes requests on to a store, each after a delay. It leaves
// the bodies to the kernel, since it shares its cores with what it measures.
func startSlowProxy(host string, store *url.URL, delay time.Duration) (net.Listener, error) {
	if store.Scheme != "http" {
		return nil, errors.New("--proxy-host needs a store that speaks plain HTTP")
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, "0"))
	if err != nil {
		return nil, err
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go relay(client, net.JoinHostPort(store.Hostname(), cmp.Or(store.Port(), "80")), delay)
		}
	}()
	return listener, nil
}

func relay(client net.Conn, address string, delay time.Duration) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	go func() {
		_, _ = io.Copy(client, server)
		_ = client.Close()
	}()
	for requests := bufio.NewReader(client); err == nil; {
		err = relayRequest(server, client, requests, delay)
	}
}

// relayRequest relies on Content-Length, which S3 demands of every body.
func relayRequest(server, client net.Conn, buffered *bufio.Reader, delay time.Duration) (err error) {
	var head []byte
	var length int64
	for line := ""; line != "\r\n"; head = append(head, line...) {
		if line, err = buffered.ReadString('\n'); err != nil {
			return err
		}
		if name, value, _ := strings.Cut(line, ":"); strings.EqualFold(name, "Content-Length") {
			length, _ = strconv.ParseInt(strings.TrimSpace(value), 10, 64)
		}
	}
	time.Sleep(delay)
	if _, err := server.Write(head); err != nil {
		return err
	}
	early, err := io.CopyN(server, buffered, min(length, int64(buffered.Buffered())))
	if err == nil {
		_, err = io.CopyN(server, client, length-early)
	}
	return err
}
