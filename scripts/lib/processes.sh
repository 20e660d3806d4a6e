# shellcheck shell=bash
# The parts of a stack as background processes, each with $run/<name>.pid and .log.

# What tells a live process from a later one with the same id. Fails for one that has ended.
birth_of() {
  local stat fields
  read -r stat 2>/dev/null <"/proc/$1/stat" || return 1
  read -ra fields <<<"${stat##*) }"
  # A zombie that still has threads has not closed its ports yet.
  [[ ${fields[0]} != Z || ${fields[17]} -gt 1 ]] && echo "${fields[19]}"
}

running() {
  [[ -f $run/$1.pid && -f $run/births/$1 ]] &&
    [[ $(birth_of "$(<"$run/$1.pid")") == "$(<"$run/births/$1")" ]]
}

# spawn NAME COMMAND...: in a session of its own, where the terminal's Ctrl-C does not reach it.
spawn() {
  local name=$1
  shift
  setsid "$@" </dev/null >>"$run/$name.log" 2>&1 9>&- &
  echo $! >"$run/$name.pid"
  birth_of $! >"$run/births/$name" || echo ended >"$run/births/$name"
}

fail_with_log() {
  tail -n 20 "$run/$1.log" >&2
  die "$1 $2. The lines above end $run/$1.log; 'make reset' starts afresh."
}

await_ready() {
  local name=$1 deadline=$((SECONDS + 180))
  until "${name%-+([0-9])}_ready" "$name" 2>/dev/null; do
    running "$name" || fail_with_log "$name" "did not start"
    ((SECONDS < deadline)) || fail_with_log "$name" "is not ready after 3 minutes"
    sleep 0.1
  done
}

# The process of a part and its children: PostgreSQL's leave their parent's process group.
family_of() {
  local pid
  pid=$(<"$run/$1.pid")
  echo "$pid" "$(grep -lsx "PPid:.$pid" /proc/[0-9]*/status | cut -d/ -f3 | tr '\n' ' ')"
}

signal_part() {
  local family
  read -ra family < <(family_of "$2")
  kill "-$1" "${family[@]}" 2>/dev/null || true # A child may have ended meanwhile.
}

kill_part() {
  local family pid
  if running "$1"; then
    kill -STOP "$(<"$run/$1.pid")" 2>/dev/null || true # So that it forks no more.
    read -ra family < <(family_of "$1")
    kill -KILL "${family[@]}" 2>/dev/null || true
    for pid in "${family[@]}"; do
      while birth_of "$pid" >/dev/null; do sleep 0.02; done
    done
  fi
  rm -f "$run/$1.pid"
}

stop_parts() {
  local name signal deadline=$((SECONDS + 45))
  for name; do
    running "$name" || continue
    # On SIGTERM, PostgreSQL would wait for its clients to leave.
    [[ $name == postgres ]] && signal=INT || signal=TERM
    kill "-$signal" "$(<"$run/$name.pid")" 2>/dev/null || true
    signal_part CONT "$name"
  done
  for name; do
    while running "$name" && ((SECONDS < deadline)); do sleep 0.05; done
    ! running "$name" || say "$name did not stop in time and is killed."
    kill_part "$name"
  done
}
