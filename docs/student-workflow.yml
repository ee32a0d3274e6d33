# Checks a student's program at every push. Save it as .github/workflows/check.yml in the
# assignment's starter repository, and fill in the two settings.
name: Check

on: [push, workflow_dispatch]

permissions:
  contents: read

env:
  # Where the course keeps ttygrade's release archive.
  ARCHIVE: https://example.edu/cs101/ttygrade-0.2.0-x86_64-linux.tar.gz
  # A built-in name, or the path of a packed spec.
  SPEC: chutes-40

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install ttygrade
        shell: bash
        run: |
          mkdir "$RUNNER_TEMP/ttygrade"
          curl --fail --silent --show-error --location "$ARCHIVE" |
            tar --extract --gzip --strip-components=1 --directory "$RUNNER_TEMP/ttygrade"
          echo "$RUNNER_TEMP/ttygrade" >>"$GITHUB_PATH"
      - name: Check the program
        # Exit code 4 says that nothing failed, and that something waits for a marker.
        run: ttygrade check "$SPEC" . --format github || test $? -eq 4
