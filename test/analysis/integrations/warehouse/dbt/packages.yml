packages:
  - local: ../weather
