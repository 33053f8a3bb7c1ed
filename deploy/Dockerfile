# From the repository's root: docker build -f deploy/Dockerfile -t loeve .
ARG GO_IMAGE=golang:1.27
FROM ${GO_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=""
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X github.com/loeve-fda/loeve/internal/version.release=${VERSION}" -o /out/server ./cmd/server \
    && mkdir /out/empty

FROM scratch
COPY --from=build /out/server /loeve-server
COPY --from=build --chown=65532:65532 /out/empty /data
COPY --from=build --chown=65532:65532 /out/empty /tmp
USER 65532:65532
# Other machines can reach this address, so the server wants LOEVE_KEYS or LOEVE_NO_AUTH=true.
ENV LOEVE_ADDR=:8080 LOEVE_DATA_DIR=/data LOEVE_LOG_FORMAT=json
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["/loeve-server"]
