apiVersion: v2
name: berth
description: Berth's server for a hub, or its Pull agent for a member
type: application
version: 0.5.0
appVersion: 0.5.0
kubeVersion: ">=1.30.0-0"
