# The build context holds the static binary: see ../README.md.
FROM scratch
COPY inverted-index /
USER 65532
ENTRYPOINT ["/inverted-index"]
