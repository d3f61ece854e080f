# Copy to .github/workflows/, and put the repository that holds compatrix in place of OWNER/compatrix.
name: compatibility
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  matrix:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with: { submodules: recursive, persist-credentials: false }
      - uses: actions/setup-node@v5
        # Otherwise it looks for the package manager that the project's own package.json names.
        with: { node-version: 22, package-manager-cache: false }
      - uses: OWNER/compatrix@main
        id: compatrix
        with:
          # A fork's pull request gets no secrets, and so runs on the runner itself.
          url: ${{ secrets.COMPATRIX_URL }}
          token: ${{ secrets.COMPATRIX_TOKEN }}
          baseline: ${{ github.base_ref }}
          supersede: ${{ github.event_name == 'pull_request' }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.compatrix.outputs.run-id }}
        with:
          name: compatibility
          path: ${{ steps.compatrix.outputs.reports }}
