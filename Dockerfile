# Any image with Rust 1.95, a C compiler and a static libc will do.
ARG BUILD_IMAGE=rust:1.95-bookworm
# The binaries are static and have their zone data built in, so they need no other file.
ARG BASE_IMAGE=scratch

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY . .
# Naming the target keeps crt-static away from procedural macros, which must be dynamic libraries.
RUN target="$(rustc --print host-tuple)" \
 && RUSTFLAGS="-C target-feature=+crt-static" \
    cargo build --locked -p scaling-webhook -p kubectl-scaling --release --target "$target" \
 && cp "target/$target/release/scaling-webhook" "target/$target/release/kubectl-scaling" /

FROM ${BASE_IMAGE}
LABEL org.opencontainers.image.title="scaling-webhook" \
      org.opencontainers.image.description="Admission webhook and monitor for kube-metrics-adapter" \
      org.opencontainers.image.licenses="MIT"
# The plugin is here for its command `monitor`.
COPY --from=build /scaling-webhook /kubectl-scaling /
COPY LICENSE /LICENSE
# A number, so that the kubelet can verify runAsNonRoot.
USER 65532:65532
EXPOSE 8443 8080
ENTRYPOINT ["/scaling-webhook"]
