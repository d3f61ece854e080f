# Include this file, and add a job that extends .compatrix. With COMPATRIX_URL and COMPATRIX_TOKEN among the
# project's CI/CD variables it uses that server; without them, the runner's own Docker.
.compatrix:
  image: node:22-bookworm
  interruptible: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_SUBMODULE_STRATEGY: recursive
    # COMPATRIX_REPOSITORY, which the job sets, is the git address to install from, unless compatrix is on PATH.
    COMPATRIX_REF: main
    COMPATRIX_FILE: .
    COMPATRIX_BASELINE: $CI_MERGE_REQUEST_TARGET_BRANCH_NAME
    # More flags for "compatrix run", with spaces between.
    COMPATRIX_FLAGS: ''
  script:
    - |
      # Beside the checkout and not in it, or it would be sent with the source.
      tools="$CI_PROJECT_DIR.tmp/compatrix"
      rm -rf "$tools" && mkdir -p "$tools"
      if ! command -v compatrix >"$tools/path"; then
        git clone --quiet --depth=1 --branch="$COMPATRIX_REF" -- "${COMPATRIX_REPOSITORY:?set it to the git address of compatrix}" "$tools/checkout"
        "$tools/checkout/ci/install.sh"
        echo "$tools/checkout/bin/compatrix.js" >"$tools/path"
      fi
      # With no server, a job in a container needs a Redis of its own: none in another container could be reached.
      if [ -z "${COMPATRIX_URL-}" ] && [ -w /var/lib/dpkg ] && ! command -v redis-server && ! command -v valkey-server; then
        apt-get -qq update
        apt-get -qq install --yes --no-install-recommends redis-server >/dev/null
      fi
    - |
      set -f
      # shellcheck disable=SC2086
      "$(cat "$tools/path")" run $COMPATRIX_FLAGS ${COMPATRIX_BASELINE:+"--baseline=$COMPATRIX_BASELINE"} \
        --report=junit=compatrix-reports/junit.xml --report=html=compatrix-reports/table.html \
        --report=json=compatrix-reports/result.json --id-file="$tools/run-id" -- "$COMPATRIX_FILE"
  after_script:
    - |
      # A cancelled job may be killed before it can cancel its run.
      tools="$CI_PROJECT_DIR.tmp/compatrix"
      if [ "$CI_JOB_STATUS" != success ] && [ -f "$tools/run-id" ]; then
        "$(cat "$tools/path")" cancel "$(cat "$tools/run-id")"
      fi
  artifacts:
    when: always
    paths: [compatrix-reports]
    reports:
      junit: compatrix-reports/junit.xml
