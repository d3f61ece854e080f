# The three images of docker-compose.yml: --target redis, api or worker. Build from the repository's root.
# Without a registry, "compatrix bootstrap trixie" makes compatrix/debian:trixie to start from.
ARG BASE=debian:trixie-slim

FROM ${BASE} AS debian
COPY images/install-debs.sh /usr/local/sbin/install-debs

FROM debian AS redis
RUN --mount=type=secret,id=site-ca,mode=0444 install-debs redis-server
USER nobody
ENTRYPOINT ["redis-server", "--save", "", "--maxmemory-policy", "noeviction"]

FROM debian AS node
RUN --mount=type=secret,id=site-ca,mode=0444 install-debs ca-certificates nodejs

FROM node AS bundle
# Debian's npm is hundreds of packages. Corepack comes with Node, and checks this digest.
ARG NPM=npm@10.9.4+sha512.3a7506f37e85c1ba1021baad79f0cd9724748131f321fc117c4dc3ba235ec01be7327584a41d15117c01945560aa9373220628fcc1e1dddd877a5fe9b336a900
WORKDIR /src
COPY package.json package-lock.json .npmrc ./
RUN --mount=type=secret,id=site-ca NODE_EXTRA_CA_CERTS=/run/secrets/site-ca \
  corepack $NPM ci --ignore-scripts --no-audit
COPY . .
RUN node scripts/bundle.js && corepack $NPM prune --omit=dev --offline --ignore-scripts --no-audit \
  && mkdir /package && cp -r --parents package.json node_modules bin dist images matrix/targets /package

FROM node AS worker
COPY --from=bundle /package /opt/app
RUN ln -s /opt/app/bin/compatrix.js /usr/local/bin/compatrix
ENV COMPATRIX_HOME=/data
ENTRYPOINT ["compatrix"]
# It stays root: whoever may use the engine's socket is root on its host already.
CMD ["worker"]

FROM worker AS api
RUN --mount=type=secret,id=site-ca,mode=0444 install-debs git xz-utils bzip2 zstd \
  && echo 'compatrix:x:1000:1000::/data:/usr/sbin/nologin' >>/etc/passwd && install -d -o 1000 -g 1000 -m 700 /data
USER compatrix
ENV COMPATRIX_HOST=0.0.0.0
EXPOSE 7878
HEALTHCHECK --interval=5s --start-period=1m \
  CMD ["node", "-e", "fetch('http://127.0.0.1:7878/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
CMD ["serve", "--no-worker"]
