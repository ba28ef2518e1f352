name: weather
version: "1.0"
models:
  weather:
    +schema: weather
