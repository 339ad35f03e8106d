# shellcheck shell=bash
# expect WHAT EXPECTED ACTUAL: ends the script unless the two are the same.
expect() {
  if [[ $2 != "$3" ]]; then
    printf 'FAILED: %s\nexpected: %.2000s\nactual:   %.2000s\n' "$1" "$2" "$3" >&2
    exit 1
  fi
  echo "ok: $1"
}

java_release() {
  "${JAVA_HOME:+$JAVA_HOME/bin/}java" --version | sed -n '1s/^[^ ]* \([0-9]*\).*/\1/p'
}

# expect_best_mapping LOG: requires that a run with -Xlog:class+load:file=LOG mapped its files in
# the best way that this JDK has, and loaded no other subclass of Words.
expect_best_mapping() {
  local best=BufferWords
  (($(java_release) < 22)) || best=ForeignWords
  expect "and maps with $best alone" $best \
    "$(sed -n 's/.*\.offheap\.\([A-Za-z]\{1,\}Words\) source:.*/\1/p' "$1")"
}
