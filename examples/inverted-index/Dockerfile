# CGO_ENABLED=0 GOOS=linux go build -o bin/inverted-index ./examples/inverted-index
# docker build -f examples/inverted-index/Dockerfile -t inverted-index:dev bin
FROM scratch
COPY inverted-index /
USER 65532
ENTRYPOINT ["/inverted-index"]
