# Valet's two images. From the project's top folder:
#
#   docker build -f functions/Dockerfile --target worker  --build-arg VERSION=1.2.3 .
#   docker build -f functions/Dockerfile --target browser --build-arg VERSION=1.2.3 .
ARG GO_BASE=golang:1.26-trixie
ARG WORKER_BASE=gcr.io/distroless/static-debian13
ARG BROWSER_BASE=debian:trixie-slim

FROM ${GO_BASE} AS build
# Site owners read the version in Valet's User-Agents, so it must be a plain one.
ARG VERSION=0.1.0
RUN printf '%s' "$VERSION" | grep -Eqxz '[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.]+)?' \
    || { echo "VERSION is '$VERSION'; it must look like 1.2.3 or 1.2.3-rc.1" >&2; exit 1; }
WORKDIR /src
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X github.com/askvalet/valet/worker.version=$VERSION" \
        -o /out/valet ./functions/cmd/valet \
    && VALET_PDF_CACHE=/out/pdf /out/valet warm \
    && chmod -R u=rwX,go=rX /out

# Every function but the browser worker. The PDF cache is machine code, so it stays root's.
FROM ${WORKER_BASE} AS worker
COPY --from=build /out /opt/valet
ENV VALET_PDF_CACHE=/opt/valet/pdf
USER 65532:65532
ENTRYPOINT ["/opt/valet/valet"]
CMD ["serve"]

FROM ${BROWSER_BASE} AS chromium
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        ca-certificates chromium-headless-shell tini \
        fonts-liberation fonts-noto-cjk fonts-noto-color-emoji fonts-noto-core \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb \
    && groupadd --gid 65532 valet \
    && useradd --uid 65532 --gid 65532 --no-log-init --create-home valet

FROM chromium AS browser
COPY --from=build /out /opt/valet
ENV VALET_PDF_CACHE=/opt/valet/pdf HOME=/home/valet
USER 65532:65532
# Chromium leaves orphans when it dies. With -s, tini reaps them even if it is not process 1.
ENTRYPOINT ["/usr/bin/tini", "-s", "--", "/opt/valet/valet"]
CMD ["serve"]
