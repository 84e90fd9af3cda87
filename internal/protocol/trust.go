package protocol

import (
	"crypto/ed25519"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"errors"
	"fmt"
	"math/big"
)

// Key is the secret that the operator and the pods of one run share, in hex.
type Key string

// DeriveKey returns a run's key, given the operator's own.
func DeriveKey(operatorKey []byte, uid, run string) Key {
	mac := hmac.New(sha256.New, operatorKey)
	mac.Write([]byte("evenfold run key\x00" + uid + "\x00" + run))
	return Key(hex.EncodeToString(mac.Sum(nil)))
}

// TLS returns a configuration, for client and server alike, that accepts only
// peers who hold the same key. Names prove nothing: pod addresses get reused.
func (k Key) TLS() (*tls.Config, error) {
	seed, err := hex.DecodeString(string(k))
	if err != nil || len(seed) != ed25519.SeedSize {
		return nil, fmt.Errorf("the run's key must be %d hex digits", 2*ed25519.SeedSize)
	}
	private := ed25519.NewKeyFromSeed(seed)
	public := ed25519.PublicKey(private[ed25519.SeedSize:])
	template := &x509.Certificate{SerialNumber: big.NewInt(1)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		return nil, fmt.Errorf("making the run's certificate: %w", err)
	}
	return &tls.Config{
		MinVersion:         tls.VersionTLS13,
		Certificates:       []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: private}},
		ClientAuth:         tls.RequireAnyClientCert,
		InsecureSkipVerify: true, //nolint:gosec // VerifyConnection pins the key instead.
		VerifyConnection: func(state tls.ConnectionState) error {
			if len(state.PeerCertificates) == 0 || !public.Equal(state.PeerCertificates[0].PublicKey) {
				return errors.New("the peer does not hold this run's key")
			}
			return nil
		},
	}, nil
}
