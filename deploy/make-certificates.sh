#!/bin/sh
# Makes a private certificate authority, and with it Redis's certificate for the name "redis" and one IP address.
set -eu
[ $# -eq 2 ] || { echo "usage: $0 NEW_FOLDER IP_ADDRESS" >&2; exit 2; }
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
key="-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"

cat > "$work/extensions" <<END
[req]
distinguished_name = name
[name]
[authority]
basicConstraints = critical, CA:true
keyUsage = critical, keyCertSign
subjectKeyIdentifier = hash
[server]
subjectAltName = DNS:redis, IP:$2
extendedKeyUsage = serverAuth
authorityKeyIdentifier = keyid
END
openssl req -config "$work/extensions" -x509 -extensions authority $key -days 3650 -subj /CN=cityloom \
    -keyout "$work/ca.key" -out "$work/ca.crt"
openssl req -config "$work/extensions" $key -subj /CN=redis -keyout "$work/redis.key" -out "$work/request"
openssl x509 -req -in "$work/request" -CA "$work/ca.crt" -CAkey "$work/ca.key" -set_serial 1 -days 3650 \
    -extfile "$work/extensions" -extensions server -out "$work/redis.crt"

# The authority's key is thrown away, so nothing else can ever be signed with it.
mkdir "$1"
install -m 644 "$work/ca.crt" "$work/redis.crt" "$1"
install -m 600 "$work/redis.key" "$1"
