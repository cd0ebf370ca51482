# One image for every part of the service: its command says which.
FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY src src
COPY scheduler scheduler
COPY storage storage
COPY workers workers
RUN python -m venv /opt/cityloom && /opt/cityloom/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home cityloom
COPY --from=build /opt/cityloom /opt/cityloom
ENV PATH=/opt/cityloom/bin:$PATH PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/cityloom
CMD ["cityloom", "--help"]
