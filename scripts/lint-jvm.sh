#!/usr/bin/env bash
# Checks the JVM adapters with javac's warnings as errors, and the layout of all Java but the test data.
# With --fix, it lays the files out first. It needs a JDK and Maven.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

jdk=${JAVA_HOME:+$JAVA_HOME/bin/}
dependency=org.apache.maven.plugins:maven-dependency-plugin:3.8.1
# Maven writes into the folder that it runs in.
maven() { (cd "$1" && mvn --batch-mode --quiet "${@:2}" -DoutputDirectory=lib); }

maven "$scratch" "$dependency:copy" -Dartifact=com.google.googlejavaformat:google-java-format:1.28.0:jar:all-deps
format() { "${jdk}java" -jar "$scratch"/lib/google-java-format-*.jar "$@" adapters/jvm/*/*.java bench/*.java; }
if [[ ${1:-} == --fix ]]; then format --replace; fi
if ! format --dry-run --set-exit-if-changed; then
  echo "Run scripts/lint-jvm.sh --fix to lay out the files above." >&2
  exit 1
fi

for pom in adapters/jvm/*/pom.xml; do
  adapter=$(dirname "$pom")
  build=$scratch/$(basename "$adapter")
  mkdir "$build"
  cp "$pom" "$build"
  maven "$build" "$dependency:copy-dependencies"
  "${jdk}javac" -Xlint:all -Werror --release 17 -encoding UTF-8 -proc:none -cp "$build/lib/*" -d "$build/classes" \
    adapters/jvm/shared/*.java "$adapter"/*.java
done
