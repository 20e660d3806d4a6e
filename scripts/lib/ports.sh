# shellcheck shell=bash
# Ports of a stack. Each is chosen once and kept in $run/ports/<name>. A link in the cache claims
# it, so that stacks that start at the same moment do not choose the same one.

claims=$cache/ports

listening() {
  local hex
  printf -v hex '%04X' "$1"
  grep -qsE "^ *[0-9]+: [0-9A-F]+:$hex [0-9A-F:]+ 0A " /proc/net/tcp /proc/net/tcp6
}

port() { echo "$(<"$run/ports/$1")"; }

claim_port() {
  local link=$claims/$1
  # A claim lapses with its stack, or after the minute that the stack had to start listening.
  [[ ! -L $link ]] || find "$link" \( -xtype l -o -mmin +1 \) -delete 2>/dev/null
  ln -sT "$run/ports" "$link" 2>/dev/null
}

release_ports() {
  local file
  for file in "$run"/ports/*; do
    [[ -f $file && $claims/$(<"$file") -ef $run/ports ]] && rm -f "$claims/$(<"$file")"
  done
  return 0
}

# RESERVATION_PORT for reservation-1, RESERVATION_2_PORT, REDIS_PORT, PAYMENT_METRICS_PORT...
port_variable() {
  local name=${1^^}_
  name=${name//-/_}
  echo "${name/_1_/_}PORT"
}

# assign_port NAME [PREFERRED]
assign_port() {
  local name=$1 preferred=${2:-} file=$run/ports/$1 variable chosen
  variable=$(port_variable "$name")
  if [[ -n ${!variable:-} && -z $throwaway ]]; then
    chosen=${!variable}
    if [[ ! $chosen =~ ^[1-9][0-9]{0,4}$ ]] || ((chosen > 65535)); then
      die "$variable must be a port from 1 to 65535, not '$chosen'"
    fi
    if [[ -f $file && $(<"$file") != "$chosen" ]] && running "${name%-@(metrics|controller)}"; then
      die "$name is running on port $(<"$file"); run 'make down' before you change it"
    fi
  elif [[ -f $file ]]; then
    return 0
  elif [[ -n $preferred && -z $throwaway ]] && ! listening "$preferred" && claim_port "$preferred"; then
    chosen=$preferred
  else
    # Below the ports that the kernel gives to outgoing connections.
    until chosen=$((20000 + RANDOM % 12000)) && ! listening "$chosen" && claim_port "$chosen"; do :; done
    [[ -z $preferred || -n $throwaway ]] || say "Port $preferred is taken, so $name gets $chosen."
  fi
  echo "$chosen" >"$file"
}

require_free_port() {
  local number
  number=$(port "$1")
  if listening "$number"; then
    die "port $number of $1 is in use. Stop what listens there, or choose another:" \
      "make down; make up $(port_variable "$1")=<port>"
  fi
}
