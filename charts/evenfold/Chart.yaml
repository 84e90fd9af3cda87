apiVersion: v2
name: evenfold
description: Runs MapReduce jobs as pods and keeps skewed data from stalling them
type: application
version: 0.1.0
kubeVersion: ">=1.32.0-0"
