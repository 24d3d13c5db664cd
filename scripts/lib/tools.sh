# shellcheck shell=bash
# Finds the programs that the scripts need, and installs missing ones. Sourced from the project's root.

TOOLS=$PWD/.tools
DEBIAN_KEYRING=/usr/share/keyrings/debian-archive-keyring.gpg
export PATH=$TOOLS/nginx/sbin:$TOOLS/nginx/bin:$TOOLS/etcd/bin:$TOOLS/shellcheck/bin:$PATH:/usr/sbin:/sbin

die() {
  echo "rollcall: $*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

from_conda_forge() { # program, package spec
  local conda
  for conda in micromamba mamba conda; do
    if has $conda; then
      echo "Installing $2 from conda-forge into .tools/"
      $conda create -q -y -p "$TOOLS/$1" --override-channels -c conda-forge "$2" >/dev/null && return
    fi
  done
  return 1
}

from_system() { # Debian packages, other systems' package
  local sudo=()
  if [[ $EUID != 0 ]] && has sudo; then sudo=(sudo); fi
  if has brew; then
    brew install "$2"
  elif has apt-get; then
    echo "Installing $1 with apt-get"
    # shellcheck disable=SC2086 # There can be several packages.
    ${sudo[@]+"${sudo[@]}"} apt-get update -qq &&
      ${sudo[@]+"${sudo[@]}"} env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $1 >/dev/null
  elif has dnf; then
    ${sudo[@]+"${sudo[@]}"} dnf install -y "$2"
  else
    return 1
  fi
}

need() { # program, conda-forge spec or "-", Debian packages, other systems' package
  has "$1" && return
  { [[ $2 != - ]] && from_conda_forge "$1" "$2"; } || from_system "$3" "$4" || true
  has "$1" || die "$1 is missing and could not be installed. Install it (Debian: apt-get install $3; macOS: brew install $4), or install micromamba, and try again."
}

need_runtime() {
  has java || die "java is missing. Install a JDK, version 17 or later."
  has mvn || die "mvn is missing. Install Maven."
  need etcd etcd "etcd-server etcd-client" etcd
  need nginx 'nginx>=1.28' nginx nginx
  need curl - curl curl
  need pgrep - procps procps-ng
  if [[ ${ROLLCALL_TEST_ETCD:-} == newest ]]; then use_newest_etcd; fi
}

# Puts the etcd of Debian's unstable suite first on the PATH. It is only unpacked, so the system stays as it is.
use_newest_etcd() {
  local folder=$TOOLS/newest-etcd
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder" -o "APT::Sandbox::User=$(id -un)")
  if [[ ! -x $folder/usr/bin/etcd ]]; then
    echo "Unpacking Debian's newest etcd into .tools/"
    mkdir -p "$folder/lists/partial"
    echo "deb [signed-by=$DEBIAN_KEYRING] http://deb.debian.org/debian sid main" >"$folder/sources.list"
    (cd "$folder" && rm -f ./*.deb && "${apt[@]}" update && "${apt[@]}" download etcd-client/sid etcd-server/sid &&
      dpkg -x etcd-client_*.deb . && dpkg -x etcd-server_*.deb .) ||
      die "Debian's newest etcd could not be fetched. That needs apt-get, and the package debian-archive-keyring."
  fi
  export PATH=$folder/usr/bin:$PATH
}

# Maven's own JVM mostly compiles, once, which the optimizing compiler only slows down.
maven() { MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=128m ${MAVEN_OPTS:-}" mvn -B "$@"; }

build_jars() { # Maven arguments
  echo "Building (the first build downloads its dependencies)"
  maven -q -Dquick package "$@" || die "the build failed"
}

skip() { # what is left out, and why
  [[ ${ROLLCALL_TEST_NO_SKIPS:-} != true ]] || die "ROLLCALL_TEST_NO_SKIPS forbids skipping $1"
  echo "Skipping $1"
}

run_tests() { # Maven arguments
  local skipped
  rm -rf ./*/target/surefire-reports
  maven -ntp -T2 "$@"
  skipped=$(grep -sl '<skipped' ./*/target/surefire-reports/TEST-*.xml | sed 's/.*\.\([^.]*\)\.xml/\1/' | xargs) || true
  [[ -z $skipped ]] || skip "tests in $skipped; target/surefire-reports has the reasons"
}
