packages:
  - packages/*
verifyDepsBeforeRun: install
allowBuilds:
  better-sqlite3: true
  esbuild: true
  "@foundry-rs/anvil": false # the binary comes in an optional dependency
