# One image for `berth serve` and `berth agent`: docker build -t berth:0.5.0 .
FROM node:20-bookworm-slim AS build
WORKDIR /berth
COPY . .
RUN npm ci && npm run build && npm pack --pack-destination /tmp \
 && mkdir /app && tar -xzf /tmp/berth-console-*.tgz -C /app --strip-components=1 \
 && cp package-lock.json /app
# Berth's own download of Helm, which checks it against the maker's checksum.
RUN cp "$(npx tsx scripts/helm-path.ts)" /usr/local/bin/helm
WORKDIR /app
RUN npm ci --omit=dev --ignore-scripts

FROM node:20-bookworm-slim
# Helm needs the system's authorities when a chart's schema refers to an HTTPS address.
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /usr/local/bin/helm /usr/local/bin/helm
COPY --from=build /app /app
ENV HOME=/tmp NODE_ENV=production
USER 1000:1000
EXPOSE 7420 9090
ENTRYPOINT ["node", "/app/dist/berth.js"]
CMD ["--help"]
