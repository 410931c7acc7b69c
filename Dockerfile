FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/shirube \
    && /opt/shirube/bin/pip install --no-cache-dir --constraint constraints.txt '.[redis]'

FROM python:3.11-slim-bookworm
# tini collects the processes that a killed worker leaves behind. The bundled pg_dump has no TLS and Debian's is older
# than most servers, so another comes from PostgreSQL's own repository.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends tini ca-certificates postgresql-common \
    && /usr/share/postgresql-common/pgdg/apt.*.sh -y \
    && apt-get install --yes --no-install-recommends postgresql-client-18 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home shirube \
    && install -d -m 0700 -o shirube -g shirube /data /ledger /models
COPY --from=build /opt/shirube /opt/shirube

ENV PATH=/opt/shirube/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    SHIRUBE_DATA_DIR=/data \
    XDG_CACHE_HOME=/models
USER 10001:10001
WORKDIR /home/shirube

# /data holds the embedded database, the generated secrets and the erasure ledger. The first start fills /models.
VOLUME ["/data", "/models"]
EXPOSE 8000

# The start period allows for the model's download.
HEALTHCHECK --interval=15s --timeout=10s --start-period=5m \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]

ENTRYPOINT ["tini", "--", "shirube"]
CMD ["serve", "--host", "0.0.0.0"]
