# From the project's root: docker build -f packaging/Dockerfile -t cadastre .
FROM debian:12-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates make
WORKDIR /source
COPY . .
RUN make package

FROM debian:12-slim
COPY --from=build /source/build/cadastre_*.deb /tmp/
RUN apt-get update \
    && apt-get install -y --no-install-recommends /tmp/cadastre_*.deb \
    && rm -rf /tmp/cadastre_*.deb /var/lib/apt/lists/* \
    && install -d -o 10001 -g 10001 /data
USER 10001:10001
WORKDIR /data
VOLUME /data
ENV CADASTRE_LISTEN=0.0.0.0:8081
EXPOSE 8081
ENTRYPOINT ["cadastre"]
CMD ["serve"]
