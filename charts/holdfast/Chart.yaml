apiVersion: v2
name: holdfast
description: A reservation and payment backend for tickets, time slots, parking and coupons.
type: application
version: 0.1.0
appVersion: 0.1.0
# The image has no shell, so its preStop hook is Kubernetes' own sleep.
kubeVersion: ">=1.30.0-0"
