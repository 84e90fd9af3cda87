# `make image` builds the static binaries that this copies. They carry their own CA roots.
FROM scratch
COPY manager worker /usr/local/bin/
USER 65532:65532
ENTRYPOINT ["/usr/local/bin/manager"]
