apiVersion: v2
name: holdfast
description: Sells limited things and takes the money for them.
type: application
version: 0.1.0
appVersion: 0.1.0
# The image has no shell, so its preStop hook is Kubernetes' own sleep.
kubeVersion: ">=1.30.0-0"
