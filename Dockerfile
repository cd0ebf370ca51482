# One image for every part of the service: its command says which.
FROM node:22-slim AS web
WORKDIR /source/web
COPY web/package.json web/package-lock.json web/.npmrc ./
RUN npm ci --no-audit --no-fund --ignore-scripts
COPY web ./
RUN npm run build

# This stage has no npm, so setup.py packs the bundle that it finds.
FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml setup.py constraints.txt README.md ./
COPY scripts/build_web.py scripts/steps.py scripts/
COPY src src
COPY --from=web /source/src/cityloom/service/console/static src/cityloom/service/console/static
COPY scheduler scheduler
COPY storage storage
COPY workers workers
RUN python -m venv /opt/cityloom && /opt/cityloom/bin/pip install --no-cache-dir --constraint constraints.txt '.[parquet,raster,usd]'
# The image's user could not keep the compiled library.
RUN /opt/cityloom/bin/cityloom goals > /dev/null

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home cityloom
COPY --from=build /opt/cityloom /opt/cityloom
ENV PATH=/opt/cityloom/bin:$PATH PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/cityloom
CMD ["cityloom", "--help"]
