name: The hardware suite

on:
  workflow_call:
    inputs:
      backend:
        description: cuda, musa or npu; also the runner's label
        type: string
        required: true
      prepare:
        description: the command that puts the vendor's software in the environment
        type: string
        required: true

jobs:
  suite:
    runs-on: [self-hosted, "${{ inputs.backend }}"]
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
        with:
          clean: false # keeps .venv and the compile cache
      - run: |
          ${{ inputs.prepare }}
          make test-hardware BACKEND=${{ inputs.backend }}
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: results
          path: build/hardware.json
