# shellcheck shell=bash
# PostgreSQL, Redis and Kafka. $run/<name>.extra, if there is one, ends a server's configuration.

extra_config() { [[ ! -f $run/$1.extra ]] || cat "$run/$1.extra"; }

as_postgres=()
((EUID != 0)) || as_postgres=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)

postgres_create() {
  local home=$run/postgres
  "${as_postgres[@]}" test -x "$toolchain/bin/postgres" ||
    die "PostgreSQL's user cannot read $toolchain; set HOLDFAST_CACHE to a folder that all can read"
  postgres_delete
  if "${as_postgres[@]}" test -x "$run"; then
    mkdir "$home"
  else # A checkout under root's home.
    ln -s "$(mktemp -d "$cache/postgres-XXXXXX")" "$home"
  fi
  home=$(realpath "$home")
  secret database >"$home/password"
  ((EUID != 0)) || chown -R nobody "$home"
  (
    cd "$home" &&
      "${as_postgres[@]}" initdb --pgdata=new --username=holdfast --pwfile=password \
        --auth=scram-sha-256 --encoding=UTF8 --locale=C --no-instructions ${throwaway:+--no-sync} &&
      "${as_postgres[@]}" postgres --single -D new postgres <<<"CREATE DATABASE holdfast" &&
      echo "include 'stack.conf'" >>new/postgresql.conf && rm password && mv new data
  ) >>"$run/postgres.log" 2>&1 || fail_with_log postgres "could not make its data folder"
}

postgres_delete() {
  [[ ! -L $run/postgres ]] || rm -rf "$(readlink "$run/postgres")"
  rm -rf "$run/postgres"
}

postgres_start() {
  [[ -d $run/postgres/data ]] || postgres_create
  local data
  data=$(realpath "$run/postgres/data")
  cat >"$data/stack.conf" <<-END
	listen_addresses = '127.0.0.1'
	port = $(port postgres)
	unix_socket_directories = ''
	max_connections = 300
	fsync = on
	synchronous_commit = on
	shared_buffers = $([[ -n $throwaway ]] && echo 128MB || echo 1GB)
	min_wal_size = $([[ -n $throwaway ]] && echo 80MB || echo 1GB)
	max_wal_size = 4GB
	checkpoint_timeout = 15min
	$([[ -z $throwaway ]] || echo "dynamic_shared_memory_type = mmap # Deleted with the folder.")
	$(extra_config postgres)
	END
  chmod 644 "$data/stack.conf"
  # It is not running, but would take a killed server that nobody has reaped for a live one.
  [[ ! -f $data/postmaster.pid ]] || postgres_await_exit "$(head -n 1 "$data/postmaster.pid")"
  spawn postgres env --chdir=/ "${as_postgres[@]}" postgres -D "$data"
}

postgres_await_exit() {
  local deadline=$((SECONDS + 10))
  while [[ -d /proc/$1 ]] && ((SECONDS < deadline)); do sleep 0.05; done
}

postgres_ready() { pg_isready -q -h 127.0.0.1 -p "$(port postgres)" -U holdfast; }

database_url() { echo "postgresql://holdfast:$(secret database)@127.0.0.1:$(port postgres)/holdfast"; }

# Locks are short-lived, so nothing is saved.
redis_start() {
  cat >"$run/redis.conf" <<-END
	bind 127.0.0.1
	port $(port redis)
	dir "$run"
	save ""
	$(extra_config redis)
	END
  spawn redis redis-server "$run/redis.conf"
}

redis_ready() { listening "$(port redis)"; }

kafka_start() {
  [[ -d $kafka_home/empty-data ]] || "$root/scripts/toolchain"
  [[ -d $run/kafka ]] || cp -r "$kafka_home/empty-data" "$run/kafka"
  cat "$root/scripts/kafka/server.properties" - >"$run/kafka.properties" <<-END
	log.dirs=$run/kafka
	listeners=PLAINTEXT://127.0.0.1:$(port kafka),CONTROLLER://127.0.0.1:$(port kafka-controller)
	controller.quorum.voters=1@127.0.0.1:$(port kafka-controller)
	$(extra_config kafka)
	END
  spawn kafka "${kafka_java[@]}" kafka.Kafka "$run/kafka.properties"
}

# The broker opens its port as the last step of its start.
kafka_ready() { listening "$(port kafka)"; }
