# shellcheck shell=bash
# For tests in shell: a test is a function, which fails with its first failing command. They run in a home of their own.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XAUTHORITY=${XAUTHORITY:-$HOME/.Xauthority}
export HOME=$scratch/home XDG_CACHE_HOME=$scratch/cache XDG_CONFIG_HOME=$scratch/config XDG_DATA_HOME=$scratch/data
export XDG_STATE_HOME=$scratch/state LC_ALL=C.UTF-8 LANGUAGE=
mkdir "$HOME"

SKIPPED=77

# needs PROGRAM...
needs() {
  for needed; do
    command -v "$needed" >/dev/null || { echo "$needed is not installed"; exit $SKIPPED; }
  done
}

# lists TEXT WORD...: each word is a line of the text.
lists() {
  local text=$1
  shift
  (($#))
  for word; do
    grep -qxF -- "$word" <<<"$text" || { echo "$word is not among: ${text//$'\n'/ }"; return 1; }
  done
}

# run_tests TEST...
run_tests() {
  local n=0 status n_failed=0
  echo "1..$#"
  for name; do
    n=$((n + 1))
    (set -euo pipefail; cd "$HOME"; "$name") >"$scratch/log" 2>&1
    status=$?
    case $status in
      0) echo "ok $n $name" ;;
      "$SKIPPED") echo "ok $n $name # SKIP $(tail -1 "$scratch/log")" ;;
      *) echo "not ok $n $name"; sed 's/^/# /' "$scratch/log"; n_failed=$((n_failed + 1)) ;;
    esac
  done
  ((n_failed == 0))
}
