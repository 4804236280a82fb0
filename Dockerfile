FROM python:3.11-slim AS build
WORKDIR /src
COPY . .
RUN python -m venv /opt/tranca && /opt/tranca/bin/pip install --no-cache-dir --constraint requirements.lock .

FROM python:3.11-slim
COPY --from=build /opt/tranca /opt/tranca
RUN useradd --system --home-dir /data --create-home tranca
USER tranca
WORKDIR /data
ENV PATH=/opt/tranca/bin:$PATH TRANCA_DATA_DIR=/data
EXPOSE 8000
CMD ["tranca", "serve", "--host", "0.0.0.0"]
