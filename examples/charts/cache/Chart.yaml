apiVersion: v2
name: cache
description: A small in-memory cache, for trying Helm charts in the sandbox.
version: 1.2.0
appVersion: "7.4.1"
