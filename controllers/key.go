package controllers

import (
	"context"
	"crypto/rand"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// keyEntry is where a Secret holds the operator's key or a run's.
const keyEntry = "key"

// LoadKey returns the operator's key from the named Secret, which the first replica to start creates.
func LoadKey(ctx context.Context, c client.Client, name client.ObjectKey) ([]byte, error) {
	const keyBytes = 32
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: name.Namespace, Name: name.Name},
		Immutable:  new(true),
		Data:       map[string][]byte{keyEntry: make([]byte, keyBytes)},
	}
	_, _ = rand.Read(secret.Data[keyEntry]) // It never fails.
	err := c.Create(ctx, secret)
	if apierrors.IsAlreadyExists(err) {
		secret = &corev1.Secret{}
		err = c.Get(ctx, name, secret)
	}
	if err != nil {
		return nil, fmt.Errorf("loading the operator's key: %w", err)
	}
	if len(secret.Data[keyEntry]) < keyBytes {
		return nil, fmt.Errorf("the Secret %s must hold at least %d bytes under %q", name, keyBytes, keyEntry)
	}
	return secret.Data[keyEntry], nil
}
