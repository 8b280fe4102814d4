replicas: 1
maxMemory: 64mb
# Empty means that clients need none. Set it through berth.dev/values-from.
password: ""
