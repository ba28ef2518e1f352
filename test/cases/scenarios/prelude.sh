# What every `check` can use. test/runner/scenarios.ts gives it to bash, and sets DAGLENS (the command),
# SCRATCH (a folder outside the project), DAGLENS_HOME and DAGSTER_HOME.
unset BASH_ENV

# d ARGS: `daglens`. It is stopped, with exit 124, after LIMIT seconds.
d() { timeout --foreground --kill-after 10 "${LIMIT:-180}" "$DAGLENS" "$@"; }

# serve ARGS: starts `daglens serve`, and waits until it is ready. It is ended with the check.
serve() {
  "$DAGLENS" serve "$@" >"$SCRATCH/serve.log" 2>&1 &
  SERVE=$!
  trap 'kill $SERVE 2>/dev/null; wait $SERVE 2>/dev/null' EXIT
  local deadline=$((SECONDS + ${LIMIT:-180}))
  until grep -qsx ready "$SCRATCH/serve.log"; do
    if ! kill -0 $SERVE 2>/dev/null || ((SECONDS > deadline)); then
      echo "serve did not get ready: $(tail -1 "$SCRATCH/serve.log")"
      exit 1
    fi
    sleep 0.2
  done
}

# verdict EXPECTED GOT: prints both, and ends the check as failed if they differ.
verdict() {
  echo "expected: ${1//$'\n'/ }; got: ${2//$'\n'/ }"
  [ "$1" = "$2" ] || exit 1
}

# outline: a graph's JSON on standard input, as "asset<-[deps] ... asset:check ... unknown=N".
outline() {
  python -c '
import json, sys
graph = json.load(sys.stdin)
assets = sorted("%s<-[%s]" % (a["key"], ",".join(sorted(a["deps"]))) for a in graph["assets"])
checks = sorted("%s:%s" % (c["asset"], c["name"]) for c in graph["checks"])
print(*assets, *checks, "unknown=%d" % len(graph.get("unknown", [])))'
}
