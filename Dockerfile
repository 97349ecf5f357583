ARG BASE=node:24-bookworm-slim

FROM ${BASE} AS build
# better-sqlite3 compiles where it cannot download a binary. The image has Node's headers.
RUN apt-get update \
 && apt-get install -y --no-install-recommends g++ make python3 \
 && rm -rf /var/lib/apt/lists/*
ENV npm_config_nodedir=/usr/local CI=true
WORKDIR /app
COPY . .
RUN npx -y pnpm@10 install --frozen-lockfile --ignore-scripts \
 && node_modules/.bin/tsup --env.TYPES no
# Again, with only what runs. pnpm would run `prepare`, which needs the build tools.
# viem brings in TypeScript, and neither that nor any source, map or object file is used at run time.
RUN rm -rf node_modules packages/*/node_modules \
 && npm pkg delete scripts.prepare \
 && npx -y pnpm@10 install --frozen-lockfile --prod --filter chain-watcher \
 && rm -rf node_modules/.pnpm/typescript@* \
 && find node_modules -type f \( -name '*.map' -o -name '*.ts' -o -name '*.[cm]ts' \) -delete \
 && cd node_modules/better-sqlite3 \
 && rm -rf deps src build/Release/obj build/Release/obj.target build/Release/*.a

FROM ${BASE}
COPY --from=build /app/package.json /app/LICENSE /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
RUN ln -s /app/dist/cli.js /usr/local/bin/chain-watcher \
 && install -d -o node -g node -m 0700 /data
ENV NODE_ENV=production DB_PATH=/data/watch.sqlite STATUS_PORT=9464
USER node
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.STATUS_PORT}/healthz`).then((r) => process.exit(r.ok ? 0 : 1), () => process.exit(1))"]
ENTRYPOINT ["chain-watcher"]
CMD ["logs"]
