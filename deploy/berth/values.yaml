# docs/install.md explains these.
image:
  # Berth publishes no image. Build the Dockerfile, and name the result here.
  repository: berth
  # The default is the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

logLevel: info
metricsPort: 9090
podAnnotations: {}
nodeSelector: {}
tolerations: []

# On the hub, after `berth install`.
server:
  enabled: true
  replicas: 2
  port: 7420
  # Such as https://berth.example.com. Without one, only `kubectl port-forward` reaches the console.
  publicUrl: ""
  # With a publicUrl, one of these three must protect it.
  tlsSecret: ""
  behindProxy: false
  ingress:
    enabled: false
    className: ""
    tlsSecret: ""
    annotations: {}
  # Without an issuer, users sign in with a Kubernetes token.
  oidc:
    issuer: ""
    clientId: ""
    # A Secret with the key client-secret.
    secret: ""
  # For the node policies of Push members: the address at which they reach the webhook's Service.
  webhook:
    url: ""
    port: 8443
    serviceType: ClusterIP
  # More flags of `berth serve`, such as --failover-after=120.
  extraArgs: []
  resources:
    requests: { cpu: 250m, memory: 512Mi }

# On a member, after `berth join --mode pull`.
agent:
  enabled: false
  # A Secret with the key kubeconfig: the file that `berth join` wrote.
  hubSecret: berth-hub
  # What it may deliver, besides what it needs for itself. Empty, if you bind roles of your own.
  deliveryRole: cluster-admin
  webhookPort: 8443
  extraArgs: []
  resources:
    requests: { cpu: 50m, memory: 192Mi }
