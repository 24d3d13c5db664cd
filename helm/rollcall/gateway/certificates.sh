# shellcheck shell=sh
# Checks certificates with no OpenSSL, which nginx's image lacks. gateway.sh sources this.

# Prints "rsa" if the first PEM block with the given label holds or names an RSA key.
key_type() { # label, file
  if grep -q "BEGIN RSA $1" "$2" ||
    awk -v label="$1" '$0 ~ "^-----END .*" label { exit } found; $0 ~ "^-----BEGIN .*" label { found = 1 }' "$2" |
    tr -d '\r' | base64 -d | od -An -v -tx1 | tr -d ' \n' | grep -q 06092a864886f70d010101; then
    echo rsa
  fi
}

# Prints why a pair cannot be used, if so.
fault_of_pair() { # a file with both halves, the pair's folder
  if [ "$2" != "$GATEWAY_TLS_DIR" ] && ! printf '%s\n' "${2##*/}" | grep -Eqix '(_[.])?[a-z0-9-]+([.][a-z0-9-]+)*'; then
    echo "its name must be a host, or _.example.com for a wildcard"
  else
    fault_of_halves "$1"
  fi
}

# nginx compares a key only with a certificate of its type.
fault_of_halves() { # a file with both
  if ! supports "server { listen unix:probe.sock ssl; ssl_certificate $1; ssl_certificate_key $1; }" </dev/null ||
    [ "$(key_type CERTIFICATE "$1")" != "$(key_type "PRIVATE KEY" "$1")" ]; then
    echo "tls.crt and tls.key must be a PEM certificate and its key, with no passphrase"
  fi
}

# nginx reads the authorities only if a published file has an https instance, so they get a test of their own.
fault_of_authorities() { # file, what to call it
  supports "server { listen unix:probe.sock; location / { proxy_pass https://unix:probe.sock; proxy_ssl_verify on; proxy_ssl_trusted_certificate $1; } }" </dev/null ||
    echo "$2 must be a file of PEM certificates"
}

# The three files for peers are one part, so that they change together. Writes NAME.pem and NAME-ca.pem.
split_peer_files() { # the part's copy, name
  (umask 077 && sed '/^authorities$/,$d' "$1" >next-pem && mv next-pem "$2.pem")
  sed '1,/^authorities$/d' "$1" >next-pem && mv next-pem "$2-ca.pem"
}

fault_of_certificates() { # a part's kind, copy and name
  case $1 in
    tls) fault_of_pair "$2" "$3" ;;
    ca) fault_of_authorities "$2" "GATEWAY_CA_FILE, an absolute path," ;;
    peer) split_peer_files "$2" probe && { fault_of_halves probe.pem | grep . || fault_of_authorities probe-ca.pem ca.crt; } ;;
  esac
}
