# shellcheck shell=bash
# expect WHAT EXPECTED ACTUAL: ends the script unless the two are the same.
expect() {
  if [[ $2 != "$3" ]]; then
    printf 'FAILED: %s\nexpected: %.2000s\nactual:   %.2000s\n' "$1" "$2" "$3" >&2
    exit 1
  fi
  echo "ok: $1"
}
