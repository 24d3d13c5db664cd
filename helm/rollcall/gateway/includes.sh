# shellcheck shell=sh
# Turns a list of the operator's parts into the files that nginx includes. gateway.sh sources this.

write_includes() {
  # A closed gateway loads no extra file, since one could have a server of its own.
  if [ -s missing ]; then grep -Ev '^(http|server) ' || true; else cat; fi >parts
  write_operator_lines <parts
  # shellcheck disable=SC2154 # gateway.sh sets it.
  awk -f "$here/inherited.awk" parts
  write_verification "$(awk '$1 == "ca" { print $2 }' parts)"
  write_peer_tls "$(awk '$1 == "peer" { print $2 }' parts)"
  write_closure
  for included in next-*.conf; do mv "$included" "${included#next-}"; done
}

write_operator_lines() {
  awk '
    function host(    name) { name = tolower($0); sub(/.*\//, "", name); sub(/^_[.]/, "*.", name); return name }

    BEGIN { http = "next-operator-http.conf"; printf "" >http }
    $1 == "http" { print "include " $2 ";" >http }
    $1 == "tls" { if (!first) first = $2 }
    $1 == "tls" && substr($0, length($1 $2) + 3) != ENVIRON["GATEWAY_TLS_DIR"] { hosts = hosts " " host() " " $2 ";" }
    END {
      if (hosts) print "map $ssl_server_name $rollcall_pair { hostnames; default " first ";" hosts " }" >http
      pair = hosts ? "$rollcall_pair" : first
      print (pair ? "ssl_certificate " pair "; ssl_certificate_key " pair ";" : "ssl_reject_handshake on;") >http
    }'
}

# For the locations that lead to https instances. No other pays for loading the authorities.
write_verification() { # the copy of GATEWAY_CA_FILE, if there is one
  for bundle in /etc/ssl/certs/ca-certificates.crt /etc/pki/tls/certs/ca-bundle.crt /etc/ssl/ca-bundle.pem /etc/ssl/cert.pem /dev/null; do
    [ ! -s $bundle ] || break
  done
  { cat "$bundle" && echo && cat "${1:-/dev/null}"; } >next-authorities && mv next-authorities authorities.pem
  if grep -q 'BEGIN.*CERTIFICATE' authorities.pem; then
    for module in proxy grpc; do
      echo "${module}_ssl_verify on; ${module}_ssl_verify_depth 9; ${module}_ssl_trusted_certificate authorities.pem;"
    done
  else
    refusal 502 "Bad Gateway" "The gateway has no authority to verify this service by; set GATEWAY_CA_FILE." no-authority
  fi >next-verify-tls.conf
}

# For both ends: the peers' port, and the locations that lead to a peer.
write_peer_tls() { # the copy of ROLLCALL_PEER_TLS_DIR, if there is one
  if [ -z "$1" ]; then
    echo "ssl_reject_handshake on;" >next-peer-port-tls.conf
    refusal 502 "Bad Gateway" "The gateway has no certificate for peers; set ROLLCALL_PEER_TLS_DIR." no-peer-certificate >next-to-peer-tls.conf
    return
  fi
  split_peer_files "$1" peer
  echo "ssl_reject_handshake off; ssl_certificate peer.pem; ssl_certificate_key peer.pem;
    ssl_verify_client on; ssl_verify_depth 9; ssl_client_certificate peer-ca.pem;" >next-peer-port-tls.conf
  for module in proxy grpc; do
    echo "${module}_ssl_certificate peer.pem; ${module}_ssl_certificate_key peer.pem;"
    echo "${module}_ssl_verify on; ${module}_ssl_verify_depth 9; ${module}_ssl_trusted_certificate peer-ca.pem;"
  done >next-to-peer-tls.conf
}

# A file that was left out may be the one that checks access, so without it no caller is served.
write_closure() {
  if [ -s missing ]; then
    echo "map \"\" \$rollcall_closed { default 1; }" >>next-operator-http.conf
    refusal 503 "Service Unavailable" "nginx refuses an extra file; the gateway's log says which." bad-extra-file
  else
    echo "map \"\" \$rollcall_closed { default 0; }" >>next-operator-http.conf
  fi >next-closed.conf
}

# shellcheck disable=SC2016 # It is nginx's variable.
refusal() { # status, title, detail, cause
  printf 'return %s "{\\"status\\":%s,\\"title\\":\\"%s\\",\\"detail\\":\\"%s\\",\\"cause\\":\\"%s\\",\\"requestId\\":\\"$rollcall_shown_id\\"}\\n";\n' "$1" "$@"
}
